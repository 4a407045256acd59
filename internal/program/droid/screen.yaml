format: 1
program: droid
name: Factory Droid
extends: generic

process:
  names: [droid]
  paths: ['@factory/cli']
  ignore_args: [daemon]
  headless_args: [exec]
