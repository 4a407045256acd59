schema: 1
agent: codex
agent_version: 0.177.4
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
  program: codex
  state: idle
  title: Shop work | shop
  command: codex
