format: 1
program: gemini
name: Gemini CLI
recorded: [0.20.0, 0.72.0]
extends: common
priority: 70

process:
  names: [gemini]
  paths: ['@google/gemini-cli/', /share/gemini-cli/]
  ignore_args: [mcp, extension, extensions, skill, skills, hook, hooks, gemma, models, -l, --list-extensions,
    --list-models, --list-sessions, --delete-session, -h, --help, -v, --version]
  headless_args: [-p, --prompt, --acp, --experimental-acp]
  switches: [-d, -s, -y, --debug, --sandbox, --yolo, --skip-trust, --screen-reader]
  list_flags: [-e, --extensions, --include-directories, --allowed-tools, --allowed-mcp-server-names, --policy,
    --admin-policy]

version: ['^\W*Gemini CLI v(\d+(?:\.\d+)+)']

identify:
  - name: version_header
    confidence: 1
    region: screen
    match: '^[\s▝▜▄]*Gemini CLI v\d'
    reason: The banner names the program
  - name: footer
    confidence: 0.95
    region: footer
    match: 'workspace \(/dir|no sandbox|Shift\+Tab to (?:accept edits|plan|manual)|shell mode enabled'
    reason: Its footer under a live box
  - name: dialog_words
    confidence: 0.9
    region: dialog
    match: 'Gemini CLI|Allow for this session|Answer Questions|^\s*● 1\. '
    reason: A dialog in its words, or with its cursor
  - name: title
    confidence: 0.85
    region: title
    match: '^(?:◇ +Ready|✦ +Working|✋ +Action Required)'
    reason: Its state in the title

layout:
  scrollbar: "█▀▄"
  boxes:
    - name: shaded
      header: '^──'
      top: '^(?:▄▄|$)'
      prompt: '^ [>*!](?: |$)'
      body: '^(?:   |$)'
      bottom: '^(?:▀▀| [^\s>*!]| {2}\S)'
      footer: '^ '
      footer_lines: 16
    - name: shaded_without_footer
      header: '^──'
      top: '^$'
      prompt: '^ [>*!](?: |$)'
      body: '^(?:   |$)'
    - name: ruled # without a background colour
      header: '^──'
      top: '^──'
      prompt: '^ [>*!](?: |$)'
      body: '^(?:   |$)'
      bottom: '^──'
      footer: '^ '
      footer_lines: 16
    - name: frame # older versions, and terminals without a known background
      top: '^(?:╭─|──)'
      prompt: '^[│ ] ?[>*!](?: |$)'
      body: '^(?:│|   |$)'
      bottom: '^(?:╰─|──)'
      trim: ' *│$'
      footer_lines: 14
      footer: '^[^╭│✦$]'
      not: '^\S+@\S+.*[$#%]$' # a shell's prompt, under a box that was left behind
  placeholder: '^(?:Type your message(?: or.*)?|Type your shell command|Press .\w+. for (?:INSERT|NORMAL) mode.*)$'
  entry: '^ ?[^\s│╰]'
  status: '^ [^\s>]|^[⠁-⣿] |^\(esc to cancel'
  not_work: 'Executing Hook' # it stays for seconds after the turn
  # Remarks that follow an error, and the chrome of older versions.
  skip: '^(?:ℹ This request failed|[▄▀─]{4}| ?Using:? | ?(?:- )?\d+ (?:\S+ files?|MCP|skills?)\b| ?(?:accepting edits|YOLO mode|shell mode))'
  dialog:
    top: '^ {0,3}[╭┌]─'
    history: '^(?:[✦ℹ✕] | > |\S+@\S+:.*[$#])'
    cursor: "●"

patterns:
  - name: box
    state: idle
    weight: 70
    region: box
    match: '^'
    reason: The input box ends the screen
  - name: title_ready
    state: idle
    weight: 30
    region: title
    match: '^◇'
    reason: The title says Ready, as it also does under some dialogs
  - name: interrupted
    state: idle
    weight: 60
    detail: Interrupted
    region: last_entry
    match: '\A\s*[ℹ●]\S? +Request cancelled\.(?:\s+\? for shortcuts)?\z'
    reason: The user stopped the turn

  - name: retrying
    state: working
    weight: 95
    detail: Retrying
    region: status
    match: '\(Attempt \d|Retrying'
    reason: A request failed and will be sent again
  - name: esc_to_cancel_turn
    state: working
    weight: 90
    region: status
    match: '\(esc\b|esc to cancel'
    reason: The status line names the key to interrupt
  - name: spinner
    state: working
    weight: 70
    region: status
    match: '\A ?[⠁-⣿] '
    unless: [{region: status, contains: Executing Hook}]
    reason: A spinner in the status line
  - name: status_row
    state: working
    weight: 90
    region: row_above
    match: '\A {0,2}\S.*\(esc to cancel'
    reason: The row above the box names the key to interrupt, also where the spinner is turned off
  - name: silent_shell
    state: working
    weight: 50
    detail: Running a command that may wait for input
    region: row_above
    match: '\A ! Shell awaiting input'
    reason: A command still runs, and has printed nothing for a while
  # The title is not always set back when a turn ends. Then the box is live, and the row above it has no status.
  - name: title_working
    state: working
    weight: 60
    region: title
    match: '^✦'
    unless: &box [{region: box, match: '^'}]
    reason: The title says Working
  - name: title_working_over_status
    state: working
    weight: 60
    region: title
    match: '^✦'
    and: &status_row [{region: row_above, match: '\A {0,2}\S'}]
    reason: The title says Working, and a status stands above the box

  - name: review
    state: blocked
    weight: 120
    dialog: review
    region: hints
    contains: to edit answers
    question: ['(?s)(Review your answers:.*)']
    reason: The answers wait to be submitted
  - name: question
    state: blocked
    weight: 110
    dialog: question
    region: heading
    contains: Answer Questions
    reason: The agent's own question
  - name: loop_detected
    state: blocked
    weight: 110
    dialog: question
    region: options
    contains: Keep loop detection
    question: ['A potential loop was detected']
    reason: Asks what to do about a loop
  - name: approval
    state: blocked
    weight: 105
    dialog: permission
    region: options
    match: '\A\W*1\. (?:Yes, a|A)llow once|No, suggest changes'
    subject:
      - '^\s*\? +(?:Edit|WriteFile) +(?:Writing to )?([^\s:]+)'
      - '(?s).*╮\n(.*)\n\s*╰'
      - '(?s)\? +Shell .*?\n\n(.*?)\n\n\s*Allow execution' # older versions draw no frame around the command
      - '^\s*\? +\S+ +(.*)'
    reason: The options of an approval
  - name: plan_approval
    state: blocked
    weight: 105
    dialog: permission
    detail: Plan approval
    region: options
    match: 'Yes, (?:automatically|manually) accept edits'
    reason: A plan waits for approval
  - name: title_action_required
    state: blocked
    weight: 55
    region: title
    match: '^✋'
    unless: *box
    reason: The title calls for action
  - name: title_action_over_status
    state: blocked
    weight: 55
    region: title
    match: '^✋'
    and: *status_row
    reason: The title calls for action while a status stands above the box, as when a command waits for input

  - name: api_error
    state: error
    weight: 90
    region: last_entry
    match: '\A\s*✕ '
    reason: The last entry is an error

keys:
  proved: 0.72.0
  message:
    submit: Enter
    clear: C-u
    pause: 600ms # an Enter that follows a paste closely is taken for part of it
    command: '\A(?:exit|quit)\z'
    unfinished: '(?:\\|(?:\A|\s)[@/]\S*)\z'
    pasted: '\[Pasted Text: \d+ (?:lines|chars)(?: #\d+)?\]'
    holds:
      - name: shell_mode
        region: box
        match: '\A[│ ]*!'
        reason: its box is in shell mode
  yes: ['Submit answers', 'Trust folder \(.*\)']
  no: ['No, suggest changes(?: \(esc\))?', 'Don.t trust(?: \(esc\))?']
  settle: 500ms
  dialogs:
    - name: several_choices # the list scrolls on the way to its last row, which hands in the ticks
      kinds: [question]
      region: options
      match: '\A\W*\d+\. \[.\] '
      choose: none
    - name: writing
      kinds: [question]
      region: hints
      contains: Enter to submit
      choose: cursor
      dismiss: Escape
      text: {option: &free_text '^Enter a custom value$', last: true}
    - name: question
      kinds: [question]
      choose: digit
      dismiss: Escape
      text: {option: *free_text}
    - name: review
      kinds: [review]
      choose: cursor
      lone_option: Submit answers
      dismiss: Escape
    - name: approval
      kinds: [permission]
      region: options
      match: '\A\W*1\. (?:Yes, a|A)llow once'
      choose: digit
      dismiss: Escape
    - name: trust
      kinds: [trust]
      choose: cursor
