format: 1
program: vibe
name: Mistral Vibe
extends: generic

process:
  names: [vibe, Vibe CLI]
  headless_args: [-p, --print, --prompt]
