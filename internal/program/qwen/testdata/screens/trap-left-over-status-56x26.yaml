schema: 1
agent: qwen
agent_version: 0.24.4
measured: "2026-12-31"
capture: styled
pane:
  cols: 56
  rows: 26
provenance: measured
expect:
  state: IDLE
  box_text: ""
watch:
  program: qwen
  state: idle
  title: "Qwen - shop"
  command: node
