schema: 1
agent: claude
agent_version: 2.1.358
measured: "2026-12-31"
capture: styled
pane:
  cols: 56
  rows: 26
provenance: measured
expect:
  state: IDLE
watch:
  program: claude
  state: error
  title: ✳ Shop work
  command: claude
