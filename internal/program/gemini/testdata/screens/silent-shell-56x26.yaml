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
  state: BUSY
  box_text: ""
watch:
  program: gemini
  state: working
  title: devbox
  command: node
