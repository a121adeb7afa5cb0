name: Create an environment and reopen it
start: /environments
secrets:
  password: { env: SAMPLE_PASSWORD }
steps:
  - Sign in as admin with the password
  - Create an environment called Lighthouse in the Asia Pacific region
  - Open Lighthouse
outcomes:
  - { text: Lighthouse, in: { css: h1 }, after: reload }
  - { field: Region, equals: Asia Pacific }
  - { request: { method: POST, path: /api/environments, status: 2xx, times: 1 } }
