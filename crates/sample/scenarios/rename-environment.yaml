name: Rename an environment
start: /environments
inputs:
  new_name: Harbour
secrets:
  password: { env: SAMPLE_PASSWORD }
steps:
  - Sign in as admin with the password
  - Open the environment "Dock"
  - { read: the Address field, into: address }
  - Rename it to ${new_name} and save
outcomes:
  - { name: The new name survives a reload, text: "${new_name}", in: { css: h1 }, after: reload }
  - { field: Address, equals: "${address}" }
  - { request: { method: PATCH, path: /api/environments/*, status: 2xx, times: 1 } }
  - { name: Its neighbour is untouched, after: { open: /environments }, text: Active, in: { row: Staging } }
