schema: 1
agent: claude
agent_version: 2.1.200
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
  program: claude
  state: idle
  title: ✳ Shop work
  command: claude
