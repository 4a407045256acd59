schema: 1
agent: copilot
agent_version: 1.0.102
measured: "2026-12-31"
capture: styled
pane:
  cols: 56
  rows: 26
provenance: measured
expect:
  state: BUSY
  box_text: ""
watch:
  program: copilot
  state: working
  title: "Look at the cart closely - GitHub Copilot"
  command: node
