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
  state: BUSY
  box_text: ""
watch:
  program: codex
  state: working
  title: Shop work | shop
  command: codex
