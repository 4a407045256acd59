schema: 1
agent: gemini
agent_version: 0.72.0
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
  program: gemini
  state: idle
  title: "◇  Ready (shop)                                                                 "
  command: node
