name: Dismiss a finding
start: /findings
secrets:
  token: { env: SUREFOOT_TOKEN }
steps:
  - Enter the token
  - Click "Open the dashboard"
  - Click the "Dismiss" button
outcomes:
  - { text: No open findings, after: reload }
  - { text: Uncaught exception, after: { open: /findings?dismissed=true } }
