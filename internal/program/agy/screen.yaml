format: 1
program: agy
name: Antigravity CLI
extends: common
priority: 70

process:
  names: [agy]
  ignore_args: [update, install, plugin, help, --version]
  headless_args: [-p, --print, --prompt]

version: ['^\W*Antigravity CLI (\d+(?:\.\d+)+)']

identify:
  - name: version_header
    confidence: 1
    region: screen
    match: '^[\s▄▀]*Antigravity CLI \d'
    reason: The banner names the program
  - name: footer
    confidence: 0.9
    region: last_line
    match: '^(?:\? for shortcuts|esc to cancel) {2,}\S|^ {8,}Gemini .* · \w+$'
    reason: Its footer, with the hint in the first column
  - name: dialog_words
    confidence: 0.9
    region: dialog
    match: 'Antigravity CLI|↑/↓ Navigate · (?:enter|tab) [A-Z]'
    reason: A dialog in its words

layout:
  boxes:
    - name: rules
      top: '^──'
      prompt: '^[>!](?: |$)'
      body: '^(?:  |$)'
      bottom: '^──'
      footer_lines: 30
      not: '^> \d+\. |^\S+@\S+:.*[$#]'
  suggestions: true
  entry: '^\S'
  status: '^[⠁-⣿] '
  dialog:
    top: '^──'
    cursor: ">"

patterns:
  - name: box
    state: idle
    weight: 60
    region: box
    match: '^'
    reason: The input box ends the screen
  - name: shortcuts_hint
    state: idle
    weight: 40
    region: footer
    match: '^\? for shortcuts'
    reason: The footer offers help instead of the key to interrupt

  - name: esc_under_box
    state: working
    weight: 90
    region: footer
    match: '^esc to cancel'
    reason: Under a live box, this key interrupts the turn
  - name: spinner
    state: working
    weight: 70
    region: status
    match: '^'
    reason: A spinner just above the box

  - name: question
    state: blocked
    weight: 110
    dialog: question
    region: dialog
    match: '\AQuestion \d+/\d+:|\d\. Write-in'
    question: ['^Question \d+/\d+: ((?s:.*))']
    reason: The agent's own question
  - name: approval
    state: blocked
    weight: 99
    dialog: permission
    region: options
    match: '\A\W*1\. Yes, (?:run|allow|accept)'
    subject: ['Requesting permission for:\n((?:.+\n)*.+)', '^([/~].*)']
    reason: The options of an approval
  - name: menu_under_box
    weight: 200
    screen: UNKNOWN
    match: '↑/↓|^> \S|(?i:esc (?:to )?(?:close|go back|exit))'
    reason: A menu or a panel has opened under the box

  - name: failed_request
    state: error
    weight: 90
    region: last_entry
    match: '\A(?:⚠ +|✗ +)?(?:Error:|Agent execution terminated)|\A⚠ .*(?i:quota|error|limit)'
    reason: The last entry is an error
