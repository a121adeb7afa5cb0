name: Start a run from the dashboard
start: /
secrets:
  token: { env: SUREFOOT_TOKEN }
steps:
  - Enter the token
  - Click "Open the dashboard"
  - Click "New run"
  - Click "None"
  - Tick "Save a note"
  - do: Click "Start run"
    expect: [{ url: /runs/r }]
outcomes:
  - { request: { method: POST, path: /api/v1/runs, status: 2xx, times: 1 } }
  - { text: Save a note, in: { css: h1 }, after: reload }
  - { count: { css: .row }, equals: 1 }
