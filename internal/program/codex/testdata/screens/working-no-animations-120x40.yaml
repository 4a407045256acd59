schema: 1
agent: codex
agent_version: 0.177.3
capture: styled
provenance: measured
pane: {cols: 120, rows: 40}
expect:
  state: BUSY
  dialog: none
watch:
  program: codex
  state: working
