format: 1
program: auggie
name: Auggie
extends: generic

process:
  names: [auggie]
  paths: ['@augmentcode/auggie/']
  ignore_args: [login, logout, token, model, account, upgrade, mcp, tools, --mcp, -h, --help, -v, --version]
  headless_args: [-p, --print, --acp]
  value_flags: [-i, --instruction]
  list_flags: [--image, --file]
