format: 1
program: gptme
name: gptme
extends: generic

process:
  names: [gptme]
  headless_args: [-n, --non-interactive]
