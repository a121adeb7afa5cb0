name: Archive one environment and no other
start: /environments
secrets:
  password: { env: SAMPLE_PASSWORD }
steps:
  - Sign in as admin with the password
  - Archive the Dock environment
  - Confirm when asked
outcomes:
  - { text: Archived, in: { row: Dock }, after: reload }
  - { name: Its neighbour is untouched, unchanged: { row: Staging } }
