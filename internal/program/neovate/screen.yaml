format: 1
program: neovate
name: Neovate Code
extends: generic

process:
  names: [neovate]
  paths: ['@neovate/code/']
  headless_args: [-q, --quiet]
