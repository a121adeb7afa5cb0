name: Find out which check gave a failed run its verdict
start: /runs
secrets:
  token: { env: SUREFOOT_TOKEN }
steps:
  - Enter the token
  - Click "Open the dashboard"
  - Click the "Failed" link
  - Open "2 Scenarios"
  - Open "Publish a note"
outcomes:
  - { text: "The agent claimed success, and a check overruled it.", in: { region: Verdict } }
  - { text: Published, in: { region: Verdict } }
  - { text: "scenarios/b.yaml:6", in: { region: Verdict } }
  - { count: { css: .screen img }, equals: 1 }
