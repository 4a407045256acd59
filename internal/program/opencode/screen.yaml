format: 1
program: opencode
name: opencode
recorded: [1.19.5, 2.2.5]
extends: common
priority: 70

process:
  names: [opencode, opencode2]
  paths: [/opencode-ai/, '@opencode/cli']
  ignore_args: [serve, web, service, api, mcp, auth, providers, agent, models, upgrade, update, uninstall, export,
    import, stats, debug, session, plugin, plug, db, completion, reload, pair, x, --service, -h, --help, -v,
    --version]
  headless_args: [run, acp]
  switches: [-c, --continue, --fork, --auto, --mini, --pure, --mdns, --standalone, --print-logs, --no-replay]
  list_flags: [--cors]

version: ['^  [~/].* {3}(\d+\.\d+\.\d+)$']
session_name: ['^OC \| (.+)']

identify:
  - name: box
    confidence: 0.95
    region: box
    contains: ┃
    reason: Its box, with a bar at the left
  - name: dialog_words
    confidence: 0.9
    region: dialog
    match: '△ Permission required|enter (?:submit|confirm|toggle) +esc dismiss'
    reason: A dialog in its words
  - name: title
    confidence: 0.9
    region: title
    match: '^(?:OpenCode$|OC \| )'
    reason: Its name in the title

layout:
  scrollbar: "█▀▄"
  boxes:
    - name: bar
      top: '^(?:$|\s*[^┃\s]|\s*┃ \S)'
      prompt: '^\s*┃(?:  |$)'
      body: '^\s*┃(?:  |$)'
      bottom: '^\s*╹'
      footer: '^ '
      footer_lines: 8
      info_line: true
  placeholder: '^(?:Ask anything(?:…|\.\.\.)(?: ".*)?|Run a command(?:…|\.\.\.).*)$'
  skip: '^\s+▣ |^ {5}\S+ · .* · \d[\dhm. ]*m?s(?: ·|$)' # the line that closes a turn
  dialog:
    top: '^$'
    history: '^     ▣ '
    hint: '⇆|↑↓|esc dismiss|enter (?:submit|confirm|toggle)'
    buttons: ' (Allow once|Allow always|Always allow|Reject|Confirm|Cancel)\b'
    filled: true

patterns:
  - name: box
    state: idle
    weight: 60
    tentative: true
    region: box
    match: '^'
    reason: The input box ends the screen; only its footer tells whether a turn runs
  - name: commands_hint
    state: idle
    weight: 30
    region: footer
    match: 'ctrl\+p commands'
    reason: The footer offers the commands

  - name: retrying
    state: working
    weight: 95
    detail: Retrying
    region: footer
    contains: '[retrying'
    reason: A request failed and will be sent again
  - name: esc_interrupt
    state: working
    weight: 90
    region: footer
    match: 'esc (?:again to )?interrupt'
    reason: The footer names the key to interrupt
  - name: progress_bar
    state: working
    weight: 80
    region: footer
    match: '^\s*(?:[⬝■]{3}|\[⋯\])'
    reason: The footer has the bar that moves, or the mark that stands for it without animations

  - name: permission
    state: blocked
    weight: 110
    dialog: permission
    region: dialog
    match: '\A\s*△ '
    question: ['△ (.*)']
    subject:
      - '^\s*\$ ((?s:.*))'
      - '△.*\n\s*\S (?:Edit |Read |WebFetch |Write )?(.*)'
    reason: The heading of an approval
  - name: review
    state: blocked
    weight: 110
    dialog: review
    region: dialog
    match: '^\s*Review$'
    and: [{region: hints, contains: enter submit}]
    question: ['^\s*(Review$(?s:.*))']
    reason: The answers wait to be submitted
  - name: question
    state: blocked
    weight: 105
    dialog: question
    region: hints
    match: 'dismiss|enter (?:submit|toggle)'
    reason: The agent's own question
  - name: floating_dialog
    state: blocked
    weight: 90
    dialog: menu
    region: dialog
    match: '\S.*  esc(?:/enter)?(?: |$)'
    reason: A panel over the screen, with esc in its corner
  - name: floating_heading
    state: blocked
    weight: 90
    dialog: menu
    region: screen
    match: '\pL.*\S {4,}esc(?:/enter)?(?: {4}|$)'
    style: [bold, unstyled]
    reason: A heading with esc at its right

  - name: red_bar
    state: error
    weight: 90
    region: last_entry
    match: '\A\s*┃'
    style: [red]
    reason: The last entry has the red bar of an error
  - name: red_error
    state: error
    weight: 90
    region: last_entry
    match: '\A {5}Error: '
    style: [red]
    reason: The last entry is an error, as version 2 draws it

keys:
  proved: 1.19.5
  message:
    submit: Enter
    clear: C-u
    pause: 200ms
    command: '\A(?:exit|quit|:q)\z'
    unfinished: '(?:\A|\s)[@/]\S*\z'
    pasted: '\[Pasted ~\d+ lines?\]'
    holds:
      - name: shell_mode
        region: footer
        contains: exit shell mode
        reason: its box is in shell mode
  yes: ['Submit answers']
  settle: 500ms
  dialogs:
    - name: approval
      kinds: [permission]
      choose: cursor
      next: Right
      previous: Left
      dismiss: Escape
    - name: writing
      kinds: [question]
      region: options
      match: 'Type your own answer\n.*\S'
      choose: cursor
      writing: true
    - name: several_choices
      kinds: [question]
      region: options
      match: '\A\W*1\. \[.\] '
      choose: cursor
      toggle: Enter
      done: [Tab]
      dismiss: Escape
      text: {option: &free_text '^Type your own answer$', refuse: true}
    - name: question
      kinds: [question]
      choose: cursor
      dismiss: Escape
      text: {option: *free_text, open: Enter}
    - name: review
      kinds: [review]
      choose: cursor
      lone_option: Submit answers
      dismiss: Escape
