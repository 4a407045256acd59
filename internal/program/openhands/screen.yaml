format: 1
program: openhands
name: OpenHands CLI
extends: generic

process:
  names: [openhands]
  headless_args: [--headless]
