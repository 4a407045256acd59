schema: 1
agent: pi
agent_version: 1.11.0
capture: styled
provenance: measured
pane: {cols: 120, rows: 40}
expect:
  state: BUSY
  dialog: none
watch:
  program: pi
  state: working
