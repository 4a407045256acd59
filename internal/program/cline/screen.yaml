format: 1
program: cline
name: Cline CLI
recorded: [3.0.76]
extends: common
priority: 110 # above Claude Code, whose box it shares

process:
  names: [cline]
  paths: [/node_modules/cline/, '@cline/cli']
  ignore_args: [auth, config, hub, mcp, update, doctor, history, plugin, skill, connect, hook, schedule, version,
    kanban, --cline-hub-daemon, --update, --kanban, -h, --help, -V, --version]
  headless_args: [--json, --acp]
  switches: [-i, -p, -v, -y, -z, --tui, --plan, --verbose, --yolo, --zen, --worktree]
  value_flags: [-s, --system]

identify:
  - name: footer
    confidence: 0.95
    region: last_line
    match: 'Auto-approve all|\(Shift\+Tab\)$'
    and: [{region: screen, match: '[○●] Plan [○●] Act|Auto-approve all'}]
    reason: Its footer ends the screen
  - name: modes
    confidence: 0.95
    region: footer
    match: '[○●] Plan [○●] Act'
    reason: Its two modes under a live box
  - name: title
    confidence: 0.8
    region: title
    match: '^Cline$'
    reason: Its name in the title

layout:
  scrollbar: "█▄▀"
  boxes:
    - name: rules
      top: '^\s*──'
      prompt: '^\s*❯(?: |$)'
      body: '^(?:  |$)'
      bottom: '^\s*──'
      footer: '^ '
      footer_lines: 16
      # The box is centred on the start page, so its indent does not tell it from a quoted one.
      not: '\n (?:Cline (?:needs|is asking)|[*⠁-⣿] )'
  placeholder: '^(?:What can I do for you\?|Ask anything\.\.\.|Plan something\.\.\.)$'
  entry: '^ \S'
  dialog:
    top: '^ Cline (?:needs permission|is asking)'
    history: '^ [*⠁-⣿] '
    cursor: "❯>"
    buttons: '\[[a-z]\] (\w+)'
    filled: true

patterns:
  - name: box
    state: idle
    weight: 50
    tentative: true
    region: box
    match: '^'
    reason: The input box ends the screen, as it also does during a turn
  - name: finished_entry
    state: idle
    weight: 50
    tentative: true
    region: last_entry
    match: '\A \* '
    reason: The last entry has a star in place of the spinner

  - name: spinner
    state: working
    weight: 90
    region: history
    match: '^ [⠁-⣿] '
    reason: An entry starts with a spinner

  - name: permission
    state: blocked
    weight: 110
    dialog: permission
    region: options
    match: '\[y\] Approve'
    subject: ['^\s*\$ ((?s:.*))', 'tool call\?\n.*\n+((?s:.*))']
    reason: The buttons of an approval
  - name: question
    state: blocked
    weight: 110
    dialog: question
    region: dialog
    match: '\A Cline is asking|Type a response\.\.\.'
    reason: The agent's own question
  - name: floating_dialog
    state: blocked
    weight: 90
    dialog: menu
    region: dialog
    match: '^'
    and: [{region: box, match: '^'}]
    reason: A panel lies over the screen
  - name: floating_hint
    state: blocked
    weight: 90
    dialog: menu
    region: screen
    match: ' {5}.*(?:Esc|any other key) to close|Type to search, ↑'
    style: [unstyled]
    reason: The hint of a panel over the screen

  - name: failed_request
    state: error
    weight: 90
    region: last_entry
    match: '\A \* Error: '
    style: [red, unstyled]
    reason: The last entry is an error

keys:
  proved: 3.0.76
  message:
    submit: Enter
    clear: C-u
    pause: 200ms
    unfinished: '(?:\A|\s)[@/]\S*\z'
    pasted: '\[.* Pasted \+\d+ lines\]'
  settle: 500ms
  dialogs:
    - name: approval
      kinds: [permission]
      choose: letter
      letters: [{option: '^Approve$', key: y}, {option: '^Deny$', key: n}]
    - name: question
      kinds: [question]
      choose: cursor
      text: {option: '^Type a response', last: true, refuse: true} # its field ignores a paste
