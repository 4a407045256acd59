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
  state: IDLE
  box_text: fix the rounding
watch:
  program: copilot
  state: idle
  title: GitHub Copilot
  command: node
