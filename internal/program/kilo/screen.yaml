format: 1
program: kilo
name: Kilo Code CLI
recorded: [7.7.9]
extends: opencode

process:
  names: [kilo, kilocode]
  paths: ['@kilocode/cli']
  ignore_args: [serve, web, mcp, auth, models, upgrade, export, import, stats, debug, x, -h, --help, -v, --version]
  headless_args: [run, acp]
  switches: [-c, --continue, --print-logs]

priority: 71 # above opencode, whose box it shares

session_name: ['^Kilo(?: CLI)? \| (.+)']

identify:
  - name: title
    confidence: 0.95
    region: box
    match: '^'
    and: [{region: title, match: '^Kilo'}]
    reason: Its name in the title, with a live box
