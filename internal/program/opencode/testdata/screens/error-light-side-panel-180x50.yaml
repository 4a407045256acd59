schema: 1
agent: opencode
agent_version: 1.19.5
measured: "2026-12-31"
capture: styled
pane:
  cols: 180
  rows: 50
provenance: measured
expect:
  state: IDLE
watch:
  program: opencode
  state: error
  title: OC | Understood.
  command: opencode
