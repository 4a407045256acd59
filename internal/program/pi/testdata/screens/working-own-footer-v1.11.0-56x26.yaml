schema: 1
agent: pi
agent_version: 1.11.0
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
  program: pi
  state: working
  title: "π - shop"
  command: pi
