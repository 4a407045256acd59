format: 1
program: kimi
name: Kimi Code CLI
recorded: [2.1.0]
extends: generic

process:
  names: [kimi, kimi-code, kimi-cli, Kimi Code]
  paths: ['@moonshot-ai/kimi-code/']
  ignore_args: [export, provider, session, web, server, rc, remote, login, doctor, vis, install-desktop, upgrade,
    update, -h, --help, -V, --version]
  headless_args: [-p, --print, --prompt, acp]
