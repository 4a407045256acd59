schema: 1
agent: claude
agent_version: 2.1.358
measured: 2026-12-29
capture: styled
pane:
  cols: 80
  rows: 24
provenance: measured
description: The rewind list, whose last option has no description.
expect:
  state: NO_BOX
  options:
  - n: 1
    label: 'message 7'
    selected: false
  - n: 2
    label: 'lab:slow'
    selected: false
  - n: 3
    label: 'lab:perm-write'
    selected: false
  - n: 4
    label: '(current)'
    selected: true
watch:
  program: claude
  state: blocked
  title: Shop cart work
  command: claude
