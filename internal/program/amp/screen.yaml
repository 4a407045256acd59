format: 1
program: amp
name: Amp
extends: generic

process:
  names: [amp]
  paths: ['@sourcegraph/amp/', '@ampcode/cli/']
  ignore_args: [version, login, logout, orb, portal, net, runner, clone, files, top, tools, plugins, skill,
    permissions]
  headless_args: [-x, --execute]
