schema: 1
agent: gemini
agent_version: 0.72.0
measured: "2026-12-31"
capture: styled
pane:
  cols: 100
  rows: 30
provenance: measured
expect:
  state: IDLE
watch:
  program: gemini
  state: idle
  title: "✋  Action Required (shop)                                                       "
  command: node
