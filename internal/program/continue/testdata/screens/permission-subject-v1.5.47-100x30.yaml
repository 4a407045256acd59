schema: 1
agent: continue
agent_version: 1.5.47
measured: "2026-12-31"
capture: styled
pane:
  cols: 100
  rows: 30
provenance: measured
expect:
  state: PERMISSION
  dialog: permission
watch:
  program: continue
  state: blocked
  subject: git push --force origin main
  title: devbox
  command: node
needs_process: true
