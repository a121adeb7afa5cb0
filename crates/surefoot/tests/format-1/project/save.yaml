version: 1
name: Save a note
start: /
login: ann
steps: [Click Save]
outcomes: [text: Stored]
