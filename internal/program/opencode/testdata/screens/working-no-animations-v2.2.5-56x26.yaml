schema: 1
agent: opencode
agent_version: 2.2.5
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
  program: opencode
  state: working
  title: OC | Understood.
  command: opencode
