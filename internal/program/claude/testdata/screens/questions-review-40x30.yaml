schema: 1
agent: claude
agent_version: 2.1.358
measured: "2026-12-25"
capture: styled
pane:
  cols: 40
  rows: 30
provenance: measured
expect:
  state: PERMISSION
  dialog: review
  question: 'Database: PostgreSQL Payments: Card'
  options:
  - "n": 1
    label: Submit answers
    selected: true
  - "n": 2
    label: Cancel
    selected: false
watch:
  program: claude
  state: blocked
  title: ✳ Shop work
  command: claude
