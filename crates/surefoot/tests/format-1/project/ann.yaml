name: Sign in
start: /
steps: [Click Sign in]
outcomes: [text: Welcome]
