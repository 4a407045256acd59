format: 1
program: coder
name: Every Code
extends: generic

process:
  names: [coder]
  paths: ['@just-every/code']
  # These are subcommands of the workspace tool that has the same name.
  ignore_args: [ssh, agent, server, login, list, port-forward, config-ssh, vscodessh, start, stop, templates,
    --global-config]
  headless_args: [exec]
