schema: 1
agent: grok
agent_version: 0.0.34
measured: "2026-12-31"
capture: styled
pane:
  cols: 100
  rows: 30
provenance: measured
expect:
  state: IDLE
  box_text: ""
watch:
  program: grok
  state: idle
  title: devbox
  command: node
needs_process: true
