name: Annual billing is cheaper in the United Kingdom
start: /pricing
steps:
  - Set the market to United Kingdom
  - Switch to annual billing
outcomes:
  - { text: £28, in: { region: Team } }
  - { text: billed annually, in: { region: Team } }
