format: 1
program: cursor
name: Cursor CLI
extends: common
priority: 70

process:
  # It is also installed as "agent", a name too common to go by; the path tells.
  names: [cursor-agent]
  paths: [/cursor-agent/]
  ignore_args: [worker, worker-server, login, logout, status, update, mcp, --version]
  headless_args: [-p, --print, acp]

version: ['^  v(\d{4}\.\d+\.\d+\S*)$']

identify:
  - name: header
    confidence: 1
    region: screen
    match: '^  Cursor Agent$'
    reason: The banner names the program
  - name: prompt
    confidence: 0.9
    region: box
    match: 'Add a follow-up|Plan, search, build|ctrl\+c to stop'
    reason: Its placeholder in a live box
  - name: dialog_words
    confidence: 0.9
    region: dialog
    match: 'Cursor Agent|Run \(once\)|Run Everything|Workspace Trust Required'
    reason: A dialog in its words

layout:
  boxes:
    - name: arrow
      top: '^(?:$|\s*[▄┌╭])'
      prompt: '^ [ │] ?→(?: |$)'
      body: '^ [ │]  +\S'
      bottom: '^(?:$|\s*[▀└╰])'
      trim: ' {2,}ctrl\+c to stop.*| *│$'
      footer: '^(?:  |$)'
      footer_lines: 14
      not: '\A.*\((?:y|tab|esc[^)]*)\)$|\(esc or n\)|↑/↓'
  suggestions: true
  placeholder: '^(?:Add a follow-up|Plan, search, build anything)'
  status: '^ {1,2}[⠀-⣿⬡⬢]'
  dialog:
    top: '^\s*(?:──|╭─|┌─)'
    history: '^  Cursor Agent$'
    cursor: "→▶"

patterns:
  - name: box
    state: idle
    weight: 70
    tentative: true
    region: box
    match: '^'
    and: [{region: footer, match: '\S'}]
    reason: The input box, above its footer

  - name: stop_hint
    state: working
    weight: 90
    region: box
    match: 'ctrl\+c to stop'
    reason: The box names the key to interrupt
  - name: spinner
    state: working
    weight: 70
    region: status
    match: '\A [⠀-⣿]|\A\s*[⬡⬢] \w+ing\b'
    reason: A spinner just above the box

  - name: approval
    state: blocked
    weight: 99
    dialog: permission
    region: options
    match: '\(y\)$|\(esc or n\)'
    subject: ['^\s*\$ +((?:.+\n)*?.+?)(?: in \S+)?\n\n']
    reason: Options that are answered with letters
  - name: sign_in_prompt
    state: blocked
    weight: 96
    dialog: login
    region: tail
    match: '(?i)press any key to (?:log|sign) in|signing in'
    unless: [{region: box, match: '^'}]
    reason: Waits for the user to sign in

  - name: failed_request
    state: error
    weight: 90
    region: last_entry
    match: '\A\s*Error: '
    style: [red]
    reason: The last entry is an error
