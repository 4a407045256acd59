format: 1
program: kiro
name: Kiro CLI
extends: generic

process:
  names: [kiro-cli, kiro-cli-chat]
  headless_args: [--no-interactive]
