format: 1
program: copilot
name: GitHub Copilot CLI
recorded: [1.0.102]
extends: common
priority: 110 # above Claude Code, whose box it shares

process:
  names: [copilot]
  paths: ['@github/copilot/', '@github/copilot-linux', '@github/copilot-darwin']
  # From app on, the subcommands are those of AWS Copilot, which has the same name.
  ignore_args: [help, login, update, version, plugin, config, sessions, memories, mcp, skill, instruction, lsp,
    sandbox, completion, app, env, svc, job, task, deploy, pipeline, --server, --headless, --stdio, -h, --help, -v,
    --version]
  headless_args: [-p, --prompt, --acp]
  switches: [-s, --silent, --yolo, --allow-all, --allow-all-tools, --allow-all-paths, --allow-all-urls, --continue,
    --experimental, --no-auto-update, --no-color, --banner]
  list_flags: [--allow-tool, --deny-tool, --available-tools, --excluded-tools, --secret-env-vars, --allow-url,
    --deny-url]

version: ['^\W*Copilot v(\d+(?:\.\d+)+)']

identify:
  - name: version_header
    confidence: 1
    region: screen
    match: '^\W*Copilot v[\d.]+ uses AI'
    reason: The banner names the program
  - name: footer
    confidence: 0.95
    region: footer
    match: 'open sidebar|Interactive ·|Manual Approval|esc esc|@ files · # issues'
    reason: Its footer under a live box
  - name: shaded_box
    confidence: 0.95
    region: edges
    match: '\A╻▄'
    reason: The top of its shaded box
  - name: tabs_over_dialog
    confidence: 0.95
    region: dialog
    match: '^'
    and: [{region: screen, match: &tabs '^ \[Current\]  Sessions'}]
    reason: Its row of tabs above a dialog
  - name: box_under_question
    confidence: 0.95
    region: box
    match: '^'
    and: [{region: tail, match: &question_keys '^ ↑/↓ select .* decline'}]
    reason: Its box under the keys of its question
  - name: tabs
    confidence: 0.9
    region: screen
    match: *tabs
    reason: Its row of tabs
  - name: title
    confidence: 0.9
    region: title
    match: 'GitHub Copilot$'
    reason: Its name in the title

layout:
  scrollbar: "┃"
  box_has_focus: '← use sidebar'
  boxes:
    - name: rules
      top: '^──'
      prompt: '^[❯>!](?: |$)'
      body: '^(?:  |$)'
      bottom: '^──'
      footer: '^[^─╭│╰]' # a status line of the user's starts in the first column
      footer_lines: 14
      not: &shell_prompt '^\S+@\S+.*[$#%]$'
    - name: shaded # in a terminal that tells its background colour
      top: '^╻▄'
      prompt: '^┃(?: |$)'
      body: '^┃(?: |$)'
      bottom: '^╹▀'
      footer: '^[^─╭│╰]'
      footer_lines: 14
      not: *shell_prompt
  suggestions: true
  placeholder: '^(?:Type @ to mention|Enter @ to mention|Describe a task)'
  entry: '^ \S'
  status: '^ [○◎◉∙] '
  skip: '^ (?:[~/]|▀▀)' # the folder just above the box, and the end of a shaded prompt
  dialog:
    top: '^(?:╭─|──)'
    history: '^(?: [●✗$] |\S+@\S+:.*[$#])'

patterns:
  - name: box
    state: idle
    weight: 50
    tentative: true
    region: box
    match: '^'
    reason: The input box ends the screen
  - name: mode_footer
    state: idle
    weight: 50
    region: footer
    match: 'open sidebar|Interactive|/ commands|@ files'
    reason: The footer shows the mode instead of the work

  - name: working_footer
    state: working
    weight: 90
    region: footer
    match: '^ [○◎◉●∙] \pL|esc esc|esc (?:interrupt|cancel)'
    reason: The footer has a spinner or the key to interrupt
  - name: status_line
    state: working
    weight: 90
    region: status
    match: '(?i)esc to cancel'
    reason: The status line names the key to interrupt

  - name: question
    state: blocked
    weight: 110
    dialog: question
    region: dialog
    match: '\A\s*Copilot needs information|Other \(type your answer\)'
    # Each page of a form has the same message, so its tabs belong to the question.
    question: ['(?s)information\.\n(.*\n *[^\n]*\[[^\]\n]+\].*)', 'information\.\n((?:.+\n)*.+)']
    reason: The agent's own question
  - name: approval
    state: blocked
    weight: 99
    dialog: permission
    region: options
    match: 'tell Copilot what to do'
    subject: &subject ['(?s)─╮\n(?:.*─╮\n)?(.*?)\n\s*╰', '^\s*Do you want to (?:create|edit|update)\s+((?s:.*))\?']
    reason: The options of an approval
  - {name: proceed_prompt, subject: *subject}
  - name: answer_field
    state: blocked
    weight: 110
    screen: PERMISSION
    detail: Question
    region: tail
    match: *question_keys
    and: [{region: box, match: '^'}]
    reason: The box is the field of a question above it
  - name: keys_after_spinner
    state: blocked
    weight: 85
    dialog: menu
    region: last_line
    match: '↑/↓ to navigate'
    unless: [{region: box, match: '^'}]
    reason: A picker that is still loading names its keys

  - name: failed_request
    state: error
    weight: 90
    region: last_entry
    match: '\A ✗ (?:\d{3}\b|(?i:authentication|execution failed|failed to|could not|error|request|model|you.ve|sorry|.*(?:rate.limit|quota|\bAPI\b|HTTP \d)))'
    unless: [{region: last_entry, match: '\A ✗ (?:Shell|Edit|Read|Create|Search|List)\b'}]
    reason: The last entry is a failed request, not a failed tool

keys:
  proved: 1.0.102
  message:
    submit: Enter
    clear: C-u
    pause: 200ms
    command: '\A(?:[&$]|(?:exit|quit)\z)'
    unfinished: '(?:\\|(?:\A|\s)[@#/]\S*)\z'
    pasted: '\[Paste #\d+ - \d+ lines\]'
    holds:
      - name: shell_mode
        region: box
        match: '\A!'
        reason: its box is in shell mode
  settle: 500ms
  dialogs:
    - name: approval
      kinds: [permission]
      region: options
      contains: (Esc to stop)
      choose: digit
      dismiss: Escape
      text: {option: 'tell Copilot what to do', last: true}
    - name: several_choices
      kinds: [question]
      region: hints
      contains: space toggle
      choose: cursor
      toggle: Space
      done: [Enter]
      dismiss: Escape
      text: &free_text {option: '^Other \(type your answer', refuse: true} # its field opens in the place of the box
    - name: question
      kinds: [question]
      choose: cursor
      dismiss: Escape
      text: *free_text
    - name: trust
      kinds: [trust]
      choose: cursor
