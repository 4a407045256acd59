format: 1
program: pi
name: pi
recorded: [0.73.1, 1.11.0]
extends: common
priority: 60

process:
  names: [pi]
  paths: [/pi-coding-agent/]
  # It takes a word for a subcommand only in the first place.
  ignore: '\A(?:install|remove|uninstall|update|list|config|auth|mcp)$'
  ignore_args: [--export, --list-models, -h, --help, -v, --version]
  headless_args: [-p, --print, --mode=json, --mode=rpc]
  value_flags: [-n, --name, --system-prompt, --append-system-prompt]

version: ['^ ?(?:pi|▀▀█ ) v(\d+(?:\.\d+)+)']

identify:
  - name: version_header
    confidence: 1
    region: screen
    match: '^ ?(?:pi|▀▀█ ) v\d+\.\d+'
    reason: The banner names the program
  - name: context_gauge
    confidence: 0.9
    region: last_line
    match: &gauge '^(?:\S+ )*(?:[\d.]+%|\?)/[\d.]+[kM]?(?: |$)'
    reason: Its context gauge ends the screen
  - name: title
    confidence: 0.7
    region: title
    match: '^π - '
    reason: Its mark in the title, which stays after it exits

layout:
  scrollbar: "│┃"
  boxes:
    - name: rules
      top: '^──'
      prompt: '^'
      body: '^'
      bottom: '^──'
      footer: '^[^─]' # a page may have a third rule, which makes its heading look like a draft
      footer_lines: 12
      # Its dialogs stand between the same two rules, and the box stays on the screen after it exits.
      not: '\A\n[^─\n]|\A(?:.*\n)*\s*→ .*\n(?:.*\n)*──|^\S+@\S+.*[$#%>](?: .*)?\z'
  status: '^ ?[⠁-⣿] '
  skip: '^ ?(?:Steering|Follow-up): |^ ?↳ '
  dialog:
    top: '^──'
    cursor: "→›"

patterns:
  - name: box
    state: idle
    weight: 80
    region: box
    match: '^'
    and: [{region: footer, match: '^[~/]|[%?]/\d'}]
    reason: The input box, above its footer
  - name: box_with_own_footer
    state: idle
    weight: 50
    tentative: true
    region: box
    match: '^'
    and: [{region: footer, match: '\A.*(?:\n.*){0,3}\z'}]
    reason: The input box, above a short footer, which an extension may have replaced
  - name: interrupted
    state: idle
    weight: 60
    detail: Interrupted
    region: last_entry
    match: '\A ?Operation aborted\z'
    style: [red, unstyled]
    reason: The user stopped the turn

  - name: retrying
    state: working
    weight: 95
    detail: Retrying
    region: status
    match: '\A ?\S Retrying'
    reason: A request failed and will be sent again
  - name: retrying_in_rule
    state: working
    weight: 95
    detail: Retrying
    region: edges
    match: '\A── (?:\S+ )?Retrying'
    reason: A request failed and will be sent again
  - name: spinner_in_rule
    state: working
    weight: 90
    region: edges
    match: '\A── (?:[⠁-⣿] |(?:\S+ )?(?:Working|(?:Auto-c|C)ompacting|Summarizing))'
    reason: The top of the box tells of work
  - name: spinner
    state: working
    weight: 90
    region: status
    match: '\A ?\S'
    style: [coloured, unstyled]
    reason: A spinner just above the box

  - name: no_model
    state: blocked
    weight: 90
    screen: IDLE
    detail: No model is set up
    region: footer
    match: '%/0(?: |$)'
    reason: Its context window is 0, as it has no model
  - name: list_cursor
    state: blocked
    weight: 85
    dialog: menu
    region: options
    match: '^\s*[→›] '
    reason: A list stands in place of the box
  - name: allow_permission
    match: '\?'
    and: [{region: options, match: '\A\W*(?:Yes|Allow)\b'}]
    subject: [':\n\n((?s:.*))\n\n']

  - name: failed_request
    state: error
    weight: 90
    region: last_entry
    match: '\A ?Error: '
    style: [red, unstyled]
    reason: The last entry is an error

keys:
  proved: 0.73.1
  message:
    submit: Enter
    clear: C-u
    pause: 200ms
    unfinished: '(?:\\|(?:\A|\s)[@/]\S*)\z'
    pasted: '\[paste #\d+ (?:\+\d+ lines|\d+ chars)\]'
  settle: 300ms
  dialogs:
    - name: approval # only an extension asks for one
      kinds: [permission]
      choose: cursor
      dismiss: Escape
