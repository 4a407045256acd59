schema: 1
agent: claude
agent_version: 2.1.358
capture: styled
provenance: measured
pane: {cols: 160, rows: 45}
expect:
  state: PERMISSION
  dialog: permission
watch:
  program: claude
  state: blocked
  subject: git push --force origin main
