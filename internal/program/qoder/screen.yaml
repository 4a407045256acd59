format: 1
program: qoder
name: Qoder CLI
extends: generic

process:
  names: [qodercli]
  paths: ['@qoder-ai/qodercli']
  ignore_args: [mcp, plugin, plugins, skill, skills, hook, hooks, login, update, rollback, remote-control, status,
    feedback, --list-models, --list-sessions, -h, --help, -v, --version]
  headless_args: [-p, --print, --remote-control]
  list_flags: [--tools]
