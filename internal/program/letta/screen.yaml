format: 1
program: letta
name: Letta Code
extends: generic

process:
  names: [letta]
  paths: ['@letta-ai/letta-code/']
  ignore: '\A(?:server|update|upgrade|memory|agents|model|usage|computers|messages|mcp|mods|sandbox|install|skills)$'
  headless_args: [-p, --print, --prompt]
