format: 1
program: iflow
name: iFlow CLI
extends: generic

process:
  names: [iflow]
  paths: ['@iflow-ai/iflow-cli/']
  headless_args: [-p, --print, --prompt]
