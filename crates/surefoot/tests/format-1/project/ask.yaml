name: Save with leave
start: /
policy: { approval_required: [submit] }
steps: [Click Save]
outcomes: [text: Stored]
