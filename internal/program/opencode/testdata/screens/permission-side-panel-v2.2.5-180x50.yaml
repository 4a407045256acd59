schema: 1
agent: opencode
agent_version: 2.2.5
measured: "2026-12-31"
capture: styled
pane:
  cols: 180
  rows: 50
provenance: measured
expect:
  state: PERMISSION
  dialog: permission
watch:
  program: opencode
  state: blocked
  subject: git push --force origin main
  title: OC | Understood.
  command: opencode
