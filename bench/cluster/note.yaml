name: Save a note
start: /
inputs:
  title: Note ${run.id}
steps:
  - Type ${title} into Title
  - Click Save
outcomes:
  - text: Stored ${title}
  - request: { method: POST, path: /notes, status: 2xx, times: 1 }
