version: 1
name: Rename an environment
tags: [smoke, admin]
start: /environments
login: admin
viewport: { width: 800, height: 600 }
locale: de-DE
policy:
  origins: [https://pay.example.com]
  allowed_actions: [navigate, read, click, type]
  approval_required: [delete]
  read_requests: [/graphql]
  safe_to_repeat: true
  max_steps: 40
  timeout: 90s
inputs:
  new_name: Harbour ${run.id}
secrets:
  password: { env: ADMIN_PASSWORD }
  code: { totp: { file: seed.txt }, origins: [https://id.example.com] }
files:
  logo: logo.png
setup:
  - Sign in as admin with the password
steps:
  - Open the environment "Dock"
  - { read: the Address field, into: address }
  - { do: Close the banner, if_visible: What's new, expect: [{ no_text: What's new }] }
  - Rename it to ${new_name} and save
outcomes:
  - { text: "${new_name}", in: { css: h1 }, after: reload }
  - { no_text: { matches: 'Error \d+' }, in: { region: Details } }
  - { url: /environments/ }
  - { title: Harbour }
  - { field: Address, equals: "${address}" }
  - { count: { css: tbody tr }, equals: 3 }
  - { request: { method: PATCH, path: /api/environments/*, status: 2xx, times: 1 } }
  - { download: { name: "*.csv", contains: Harbour } }
  - { http: { url: /api/environments/1, status: 200, json: /port, equals: 8080 } }
  - { name: Its neighbour is untouched, after: { open: /environments }, unchanged: { row: Staging } }
teardown:
  - Rename it to Dock and save
