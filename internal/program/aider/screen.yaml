format: 1
program: aider
name: Aider
extends: generic

process:
  names: [aider]
  paths: [/aider/main.py]
  headless_args: [-m, --message, --msg, -f, --message-file]
