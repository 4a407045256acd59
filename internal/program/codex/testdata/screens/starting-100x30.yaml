schema: 1
agent: codex
agent_version: 0.177.3
measured: 2026-12-29
capture: styled
pane:
  cols: 100
  rows: 30
provenance: measured
description: The box before the session has begun. The trust dialog took its place.
expect:
  state: BUSY
  dialog: none
  box_text: ''
watch:
  program: codex
  state: working
  title: devbox
  command: node
