schema: 1
agent: codex
agent_version: 0.177.4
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
  program: codex
  state: idle
  title: shop
  command: codex
