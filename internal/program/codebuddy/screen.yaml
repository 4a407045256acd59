format: 1
program: codebuddy
name: CodeBuddy Code
extends: generic

process:
  names: [codebuddy]
  paths: ['@tencent-ai/codebuddy-code/']
  headless_args: [-p, --print, --prompt]
