schema: 1
agent: codex
agent_version: 0.177.3
capture: styled
provenance: measured
pane: {cols: 120, rows: 40}
expect:
  state: IDLE
  dialog: none
  box_text: ""
watch:
  program: codex
  state: idle
