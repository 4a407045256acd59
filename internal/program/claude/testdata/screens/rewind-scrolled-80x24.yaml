schema: 1
agent: claude
agent_version: 2.1.358
measured: 2026-12-29
capture: styled
pane:
  cols: 80
  rows: 24
provenance: measured
description: The rewind list, with counts of the options out of sight.
expect:
  state: NO_BOX
  options:
  - n: 1
    label: 'message 2'
    selected: false
  - n: 2
    label: 'message 3'
    selected: false
  - n: 3
    label: 'message 4'
    selected: false
  - n: 4
    label: 'message 5'
    selected: true
watch:
  program: claude
  state: blocked
  title: Shop cart work
  command: claude
