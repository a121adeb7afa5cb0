# yaml-language-server: $schema=../schemas/scenario.schema.json
# Make this one yours, then: surefoot run scenarios
name: Search finds a product
start: /
inputs:
  query: blue mug
# secrets:
#   password: { env: APP_PASSWORD }

# The route, in plain language.
steps:
  - Search for ${query}

# The verdict. Only these checks can pass the Scenario.
outcomes:
  - text: Blue mug
  - no_text: No results
