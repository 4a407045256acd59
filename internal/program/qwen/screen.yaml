# A fork of Gemini CLI, with another box and its history indented by two.
format: 1
program: qwen
name: Qwen Code
recorded: [0.24.4]
extends: gemini
priority: 75

process:
  names: [qwen]
  paths: ['@qwen-code/qwen-code/', /share/qwen-code/]
  ignore_args: [mcp, extension, extensions, hook, hooks, auth, serve, board, channel, sandbox, sessions, update, -l,
    --list-extensions, -h, --help, -v, --version]
  headless_args: [-p, --prompt, --acp, --experimental-acp, review, --input-format=stream-json]
  switches: [-c, -d, -s, -y, --continue, --debug, --sandbox, --yolo, --bare, --safe-mode, --insecure,
    --screen-reader]
  list_flags: [-e, --extensions, --include-directories, --add-dir, --allowed-tools, --allowed-mcp-server-names,
    --core-tools, --exclude-tools, --fallback-model, --disabled-slash-commands]

version: ['>_ Qwen Code \(v(\d+(?:\.\d+)+)']

identify:
  - name: version_header
    confidence: 1
    region: screen
    match: '│ >_ Qwen Code \(v'
    reason: The banner names the program
  - name: footer
    confidence: 0.95
    region: footer
    match: '^  ➜ |\(shift \+ tab to cycle|Ctrl\+Q to queue'
    reason: Its footer under a live box
  - name: dialog_words
    confidence: 0.95
    region: dialog
    match: 'Qwen|qwen|^ +\S* *Waiting for user confirmation|› 1\. Keep loop detection'
    reason: A dialog in its words
  - name: title
    confidence: 0.9
    region: title
    match: '^(?:\S )?Qwen - '
    reason: Its name in the title

layout:
  scrollbar: "█│"
  boxes:
    - {name: shaded, disabled: true}
    - {name: shaded_without_footer, disabled: true}
    - {name: ruled, disabled: true}
    - name: rules
      top: '^──'
      prompt: '^[>*!](?: |$)'
      body: '^(?:  |$)'
      bottom: '^──'
      footer: '^ '
      footer_lines: 20
  suggestions: true
  entry: '^ {0,2}\S'
  # A rule is not passed over: above one lies what an earlier frame left behind when the pane was resized.
  skip: '^(?:ℹ This request failed|[▄▀]{4})'
  status: '^  (?:\.{1,3}(?: |$)|[⠁-⣿] )'
  dialog:
    top: '^ {0,3}[╭┌]─|^  \? '
    history: '^(?:  [◆●✓✕>] |\S+@\S+:.*[$#])'
    cursor: "›❯●"

patterns:
  - {name: title_ready, disabled: true}
  - {name: title_working, match: '^◐ ', unless: []}
  - {name: title_action_required, match: '^✳ ', unless: []}
  - name: spinner
    match: '\A  [.⠁-⣿]'
  - name: steer_hint
    state: working
    weight: 90
    region: footer
    match: 'Enter to steer|Ctrl\+Q to queue'
    reason: The footer names keys that only work during a turn
  - name: starting
    state: working
    weight: 95
    screen: NO_BOX
    detail: Starting
    region: last_line
    match: '^  \S+ +Initializing'
    unless: [{region: box, match: '^'}]
    reason: It has not drawn its box yet
  - name: review
    region: options
    match: '\A\W*1\. Submit answers'
    question: ['(?s)(Your answers:.*)']
  - name: question
    region: dialog
    match: '\A\s*\? AskUserQuestion|\d\. (?:\[.\] )?Type something\.\.\.'
  - name: approval
    subject:
      - '^\s*\? +(?:Edit|WriteFile) +(?:Writing to )?([^\s:]+)'
      - '(?s)\A.*?\n\n(.*?)\n\n\s*Allow execution'
      - '^\s*\? +\S+ +(.*)'
  - name: waiting_for_confirmation
    state: blocked
    weight: 95
    dialog: menu
    region: last_line
    match: 'Waiting for user conf'
    reason: It says that it waits for the user

keys:
  proved: 0.24.4
  message:
    command: '\A(?:(?:exit|quit|:w?q!?)\z|\?btw)'
    pasted: '\[Pasted Content \d+ chars\](?: #\d+)?'
  dialogs:
    - name: several_choices
      match: '\A\W*\[.\] 1\. '
      choose: cursor
      toggle: Space
      done: [Enter]
      dismiss: Escape
      text: {option: &free_text '^Type something\.\.\.$', last: true, refuse: true}
    - name: writing
      region: options
      match: '^\W*\d+\. (?:> |Type something\.\.\.)'
      text: {option: *free_text}
