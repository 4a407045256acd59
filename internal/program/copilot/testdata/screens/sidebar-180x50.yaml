schema: 1
agent: copilot
agent_version: 1.0.102
measured: "2026-12-31"
capture: styled
pane:
  cols: 180
  rows: 50
provenance: measured
expect:
  state: IDLE
  box_text: ""
watch:
  program: copilot
  state: idle
  title: "Say something long enough - GitHub Copilot"
  command: node
