format: 1
program: openclaw
name: OpenClaw
extends: generic

process:
  names: [openclaw, openclaw-tui, moltbot]
  ignore_args: [gateway, daemon, doctor, status, logs, node]
  headless_args: [agent]
