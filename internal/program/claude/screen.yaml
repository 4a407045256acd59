format: 1
program: claude
name: Claude Code
recorded: [1.0.60, 2.0.76, 2.1.200, 2.1.358]
extends: common
priority: 100

process:
  names: [claude, claude-code]
  paths: ['@anthropic-ai/claude-code', /claude/versions/]
  ignore_args: [mcp, doctor, update, upgrade, install, plugin, plugins, auth, setup-token, daemon, gateway, import,
    logs, purge, respawn, rm, stop, kill, auto-mode, accept-program, --chrome-native-host, --claude-in-chrome-mcp,
    --ripgrep, --type, -h, --help, -v, --version]
  headless_args: [-p, --print, --input-format, ultrareview]
  switches: [-c, -p, --continue, --print, --verbose, --bare, --safe-mode, --restricted, --chrome, --no-chrome,
    --ide, --brief, --dangerously-skip-permissions, --allow-dangerously-skip-permissions, --strict-mcp-config,
    --disable-slash-commands]
  value_flags: [-n, --name, --system-prompt, --append-system-prompt]
  list_flags: [--add-dir, --allowedTools, --allowed-tools, --disallowedTools, --disallowed-tools, --tools,
    --mcp-config, --betas, --file]
  marks: [CLAUDECODE]

version: ['^[^\pL●⏺❯>]*(?:Welcome to )?Claude Code v(\d+(?:\.\d+)+)']
session_name: ['^[✳◐◑⠁-⣿] (?:Claude Code()|(.+))$']

identify:
  - name: version_header
    confidence: 1
    region: screen
    match: '^[^\pL●⏺❯>]*(?:Welcome to )?Claude Code v\d'
    reason: The banner names the program
  - name: mode_footer
    confidence: 0.95
    region: footer
    match: '(?:⏸|⏵⏵) \w+(?: \w+)? on\b|! for (?:shell|bash) mode'
    reason: The footer shows a permission mode
  - name: trust_question
    confidence: 0.95
    region: dialog
    match: 'Do you trust the files[^\x00]*Claude|Yes, I trust this folder[^\x00]*(?i:esc to cancel)'
    reason: Its trust dialog
  - name: prompt_with_hints
    confidence: 0.9
    region: footer
    match: '\? for shortcuts|esc to interrupt'
    and: [{region: box, match: '\A(?:❯|│ >)'}]
    reason: Its prompt above its hints
  - name: dialog_words
    confidence: 0.9
    region: dialog
    match: '(?i:tab to amend)|tell Claude|allow Claude|Claude Code|Claude''s plan|Chat about this|Type something else|auto mode|\A\s*(?:Bash command|Ask\b)|ANTHROPIC_API_KEY'
    reason: A dialog in its words
  - name: welcome_back
    confidence: 0.85
    region: box
    match: '\A❯'
    and: [{region: history, contains: Welcome back}]
    reason: Its welcome above its prompt
  - name: title
    confidence: 0.8
    region: title
    match: '^✳ '
    unless: [{region: title, contains: 'Qwen - '}]
    reason: Its mark in the title
  - name: framed_prompt
    confidence: 0.6
    region: box
    match: '\A❯'
    reason: Its prompt between two rules, which other agents draw too

layout:
  boxes:
    - name: rules
      top: '^──'
      prompt: '^[❯>!#](?: |$)'
      body: '^(?:  |$)'
      bottom: '^──'
      footer: '^(?: |/[\w:-]+(?: \(.*\))?  |[+*◇] )' # some versions list commands and files from the first column
      footer_lines: 60
    - name: scrolled # a long draft, whose prompt mark is out of sight
      top: '^──.* ↑'
      prompt: '^(?:  |$)'
      body: '^(?:  |$)'
      bottom: '^──'
      footer: '^ '
      footer_lines: 30
    - name: frame # up to version 1
      top: '^╭─'
      prompt: '^│ [>❯!#] '
      body: '^│'
      bottom: '^╰─'
      trim: ' *│$'
      footer: '^ '
      footer_lines: 30
      not: '\A│ [>❯] \d+\. '
    - name: bare # without rules, only its hint proves the prompt live
      prompt: '^❯(?: |$)'
      bottom: '^\s*(?:[⏸⏵].* · )?(?:\? for shortcuts|esc to interrupt)'
      footer: '^ '
      footer_lines: 1
  suggestions: true
  placeholder: '^(?:Try ".*|Press up to edit queued.*|Send a message to try again|Once fixed, send a message|.* ↵(?: send)?)$'
  # All that the agent or a tool prints is indented, so the first column is the program's own.
  entry: '^\S'
  # A rule, a passing notice in a frame, or a survey, which may stay while the next turn runs.
  skip: '^(?:──|╭─.*✕─╮|│ |╰─|[●⏺] (?:How (?:is|was|well \w+) Claude|Can Anthropic look at)|Thanks for the feedback!)'
  status: '^(?:[·✢*✶✻✽✳∗⠁-⣿] |[●⏺] \pL+… \(\d)'
  dialog:
    top: '^(?:──|▔▔|╭─)'
    above_box: '^──'
    history: '^(?:[●⏺✻∷] |  Showing detailed|\S+@\S+:.*[$#])'
    cursor: "❯>"

regions:
  # What Claude Code itself says about the turn, as opposed to a reply or a tool's output.
  - name: notice
    from: last_entry
    capture:
      - '\A(?:∷ )?([^\s●⏺❯>!∷─-▟].*(?:\n  \S.*)*)'
      - '\A[❯>] [^/\n].*(?:\n  [^⎿\n].*)*\n  ⎿ +(.*(?:\n     \S.*)*)'
      - '\A[●⏺] (API Error.*(?:\n  \S.*)*)'
      - '^  ⎿ +(API Error.*(?:\n     \S.*)*)(?:\n(?: {6}.*)?)*\z'
  - name: tool_call
    from: last_entry
    capture: ['(?s)\A(?:[●⏺] )?(?:[\w:.-]+\(|\w+ ──).*']

patterns:
  - name: autosuggest
    state: idle
    weight: 100
    region: box
    match: '↵(?: send)?$'
    reason: It suggests the next prompt
  - name: completion_message
    state: idle
    weight: 60
    region: status
    match: &completed '\A\S \pL+ for \d+[hms]'
    reason: The status line says how long the turn took
  - name: interrupted
    state: idle
    weight: 60
    detail: Interrupted
    region: last_entry
    match: &interrupted '^(?:∷|  ⎿) +Interrupted'
    reason: The user stopped the turn
  - name: welcome_screen
    state: idle
    weight: 50
    region: history
    match: '^[^\pL●⏺❯>]*(?:Claude Code v\d|Welcome (?:back|to Claude))'
    unless: [{region: history, match: '^[●⏺❯>] '}]
    reason: The banner, and no conversation yet
  - name: shortcuts_hint
    state: idle
    weight: 45
    region: footer
    contains: '? for shortcuts'
    reason: The footer offers help instead of the key to interrupt
  - name: prompt_at_bottom
    state: idle
    weight: 40
    tentative: true
    region: box
    match: '^'
    reason: The input box ends the screen
  - name: little_after_prompt
    state: idle
    weight: 25
    tentative: true
    region: footer
    match: '\A.*(?:\n.*){0,2}\z'
    reason: At most three lines follow the box
  - name: has_prompt
    state: idle
    weight: 20
    tentative: true
    region: box
    match: '\A❯'
    reason: The box shows its prompt mark
  - name: transcript_view
    state: idle
    weight: 60
    screen: NO_BOX
    detail: Showing the transcript
    region: status
    match: *completed
    and: [{region: tail, match: '^  Showing detailed'}]
    unless: [{region: box, match: '^'}]
    reason: The transcript is open on a turn that has ended

  - name: compacting
    state: working
    weight: 95
    detail: Compacting
    region: status
    contains: Compacting conversation
    reason: It is summarising the conversation
  - name: thinking
    state: working
    weight: 95
    detail: Thinking
    region: status
    match: '\A.*\(.*\bthinking\b'
    reason: The status line says that it is thinking
  - name: retrying
    state: working
    weight: 95
    detail: Retrying
    region: status
    match: '(?i)\A.*retrying in'
    reason: A request failed and will be sent again
  - name: retrying_notice
    state: working
    weight: 95
    detail: Retrying
    region: notice
    match: 'Retrying in \d'
    unless: &ended
      - {region: status, match: *completed}
      - {region: last_entry, match: *interrupted}
    reason: A request failed and will be sent again
  - name: esc_to_interrupt
    state: working
    weight: 90
    region: footer
    match: '(?i)(?:esc|(?:ctrl|alt|shift|meta)\+\S+) to int|\besc(?: to?(?: in?)?)?…'
    reason: The footer names the key to interrupt
  - name: esc_in_status
    state: working
    weight: 90
    region: status
    match: '(?i)(?:esc|ctrl\+c) to interrupt'
    reason: The status line names the key to interrupt
  - name: waiting_for_agents
    state: working
    weight: 90
    detail: Waiting for a subagent
    region: status
    match: '\A\S Waiting for \d+'
    reason: A subagent is still at work
  - name: running
    state: working
    weight: 90
    detail: Running a tool
    region: tool_call
    match: '^\s+(?:⎿ +)?Running…'
    unless: *ended
    reason: The last tool call has not returned
  - name: background_hint
    state: working
    weight: 85
    detail: Running a tool
    region: tool_call
    match: 'ctrl\+b.* to run in background'
    unless: *ended
    reason: A command runs in the foreground
  - name: queued_messages
    state: working
    weight: 80
    region: box
    contains: Press up to edit queued
    unless: [{region: draft, match: '\S'}]
    reason: Messages wait for the turn to end
  - name: running_in_background
    state: working
    weight: 75
    region: tool_call
    match: '⎿ +Running in (?:the )?background'
    unless: *ended
    reason: The turn has just started a background task
  - name: activity_line
    state: working
    weight: 65
    region: status
    match: '\A\S [^\n]*(?:…|\.\.\.)|\A\S [^\n]*\n(?: {0,2}[^⎿\s].*)…'
    unless: [{region: status, match: *completed}]
    reason: A spinner with an unfinished verb
  - name: title_spinner
    state: working
    weight: 60
    region: title
    match: '^[◐◑⠁-⣿] '
    reason: A spinner in the title
  - name: tool_box
    state: working
    weight: 55
    detail: Running a tool
    region: tool_call
    match: '\A\W*\w+ ──'
    unless: *ended
    reason: A tool's box ends the history
  - name: spinner
    state: working
    weight: 50
    region: status
    match: '\A[⠁-⣿]'
    reason: A braille spinner
  - name: streaming_response
    state: working
    weight: 35
    region: last_entry
    match: '\A[●⏺] (?:.*\n){6}'
    unless: *ended
    reason: A long reply with no line to close the turn
  - name: no_tokens # detector.go makes an error of this once it has lasted too long
    state: working
    weight: 5
    region: status
    match: '(?:^|[^\d.,])0 tokens'
    and: [{region: box, match: '^'}]
    unless: [{region: status, match: *completed}]
    reason: The turn has produced no tokens yet

  - name: review
    state: blocked
    weight: 120
    dialog: review
    region: options
    match: '\A\W*1\. Submit answers'
    question: ['Ready to submit your answers\?', ' Submit\n+((?s:.*))'] # newer versions only list them
    reason: The answers wait to be submitted
  - name: question_tabs
    state: blocked
    weight: 110
    dialog: question
    region: dialog
    match: '^  Ask(?: ·| {2}|$)|\A\s*(?:← +)?[☐☒]'
    reason: The heading of the agent's own question
  - name: question_options
    state: blocked
    weight: 110
    dialog: question
    region: options
    match: '\d\. (?:\[.\] )?(?:Type something|Chat about this)'
    reason: The last option takes free text
  - name: plan_approval
    state: blocked
    weight: 105
    dialog: permission
    detail: Plan approval
    region: options
    match: 'manually approve edits|keep planning|Tell Claude what to change'
    subject: ['(?s)Here is Claude''s plan:.*?(?:╌|─╮)\n(.*?)\n\s*[╌╰]']
    reason: A plan waits for approval
  - name: proceed_prompt
    weight: 99
    subject: &subject
      - '\A.*\n\s*Fetch\n\s*(?:url: ")?(https?://[^\s"]+(?:\n *[^\s"]+)*?)(?:"|\n *Claude wants)'
      - '\A.*\n\s*Fetch\n(?:.*\n)*?\s*url: (.*(?:\n\s*[^\s╌]+$)*)'
      - '\A.*\n\s*(?:Edit|Create|Overwrite|Write) (?:file|notebook)\n(\s*[^\s╌╭].*(?:\n *[^\s╌╭].*)*)'
      - '^\s*Do you want to (?:make this edit to|create|overwrite)\s+((?s:.*))\?'
      - '(?s)╌\n(.*)\n\s*╌'
      # Older versions have no rules around a command, and its description under it.
      - '\A.*\n\s*Bash command.*\n\n((?:.+\n)*?.+)(?:\n.+)?\n\n'
      - '\A.*\n.*\n\n((?:.+\n)*?.+)\n\n'
  - name: allow_permission
    weight: 98
    subject: *subject
  - name: tool_approval
    state: blocked
    weight: 97
    dialog: permission
    region: hints
    match: '(?i)tab to amend|clear your message to answer'
    subject: *subject
    reason: The hint of a tool's approval
  - name: approval_above_draft
    state: blocked
    weight: 90
    dialog: permission
    region: tail
    match: '^ +Send or clear your message[^●⏺✻]*\z'
    unless: [{region: status, match: '^'}]
    reason: An approval too tall for the pane waits above a draft
  - name: sign_in_code
    state: blocked
    weight: 96
    dialog: login
    region: tail
    match: '^ *Paste code here'
    unless: [{region: box, match: '^'}]
    reason: It waits for the code from the browser
  - name: yes_no
    state: blocked
    weight: 30
    dialog: permission
    region: last_line
    match: '(?i)[(\[]y(?:es)?/no?[)\]]\W*$'
    reason: A yes-or-no prompt ends the screen

  - name: login_error
    state: error
    weight: 80
    region: notice
    match: '(?i)invalid api key|not logged in|credit balance|oauth token|prompt is too long|request too large|run /login'
    reason: The account or the key was refused
  - name: red_notice
    state: error
    weight: 75
    region: notice
    match: '\S'
    style: [red]
    unless: [{region: notice, match: '\A\s*Interrupted|^\S+@\S+'}]
    reason: The turn ended in a notice drawn in red
  - name: error_keyword
    state: error
    weight: 70
    region: notice
    match: '\A\s*Error:'
    reason: The notice starts with "Error:"
  - name: error_message
    state: error
    weight: 65
    region: notice
    match: 'Error: \S'
    reason: The notice gives an error message
  - name: api_error
    state: error
    weight: 65
    region: notice
    match: '(?i)API (?:request )?error'
    reason: The model's API failed
  - name: error_in_capitals
    state: error
    weight: 60
    region: notice
    match: '\bERROR\b'
    reason: The notice says ERROR
  - name: rate_limit
    state: error
    weight: 60
    region: notice
    match: '(?i)(?:rate.limit|limit reached|hit your|out of (?:extra )?usage)'
    reason: A rate or usage limit was reached
  - name: crash
    state: error
    weight: 60
    region: notice
    match: '(?i)\bcrash(?:ed)?\b'
    reason: Something crashed
  - name: failed_to
    state: error
    weight: 55
    region: notice
    match: '(?i)\b(?:failed|unable) to\b'
    reason: Something failed
  - name: timeout
    state: error
    weight: 55
    region: notice
    match: '(?i)timed out'
    reason: A request timed out
  - name: connection_error
    state: error
    weight: 55
    region: notice
    match: '(?i)(?:connection (?:refused|reset|error|lost|failed)|ECONN)'
    reason: The connection failed
  - name: exception
    state: error
    weight: 50
    region: notice
    match: '(?i)exception'
    reason: The notice names an exception

keys:
  proved: 2.1.358
  message:
    submit: Enter
    retry: false
    clear: C-u
    warm_up: 3s
    command: '\A(?:exit|quit|:w?q!?)\z'
    unfinished: '(?:\\|(?:\A|\s)[@/]\S*|\A\w)\z' # a single key would answer a survey
    pasted: '\[Pasted text #\d+(?: \+\d+ lines?)?\]'
    holds:
      - name: shell_mode
        region: box
        match: '\A(?:│ )?[!#]'
        reason: its box is in shell mode
      - name: session_list
        region: footer
        match: 'space to (?:reply|close)|ctrl\+s to switch views|enter to (?:return|open)\b'
        reason: &session_list it shows its list of sessions, where a message would start another; press esc there
      - name: new_session
        region: box
        contains: describe a task for a new session
        unless: [{region: draft, match: '\S'}]
        reason: *session_list
      - name: subagent_view
        region: footer
        match: '^\W*◯ main\b'
        reason: it shows a subagent, which would get the message; go back to main there
  yes: ['Yes, manually approve edits', 'Yes, I trust this folder', 'Submit answers']
  no: ['No, exit', 'No, keep (?:planning|manual mode)', 'No, and tell Claude what to do differently(?: \(esc\))?', 'No \(recommended\)']
  settle: 500ms
  dialogs:
    - name: screen_reader # a digit only goes into a field there
      kinds: [permission, question, review, trust, menu, login]
      region: hints
      contains: Select with numbers
      choose: none
    - name: several_choices
      kinds: [question]
      region: options
      match: &ticks '\A\W*1\. \[.\] '
      and: [{region: dialog, match: '^  Ask ·'}]
      choose: digit
      toggle: Space
      done: [Right, Enter]
      dismiss: Escape
      text: &free_text {option: '^Type something(?: else|\.)?$', last: true, done: [Down, Enter]}
    - name: several_choices_in_wizard
      kinds: [question]
      region: options
      match: *ticks
      choose: digit
      toggle: Space
      done: [Tab]
      dismiss: Escape
      text: *free_text
    - name: question
      kinds: [question]
      choose: digit
      dismiss: Escape
      text: *free_text
    - name: plan
      kinds: [permission]
      region: options
      contains: manually approve edits
      choose: digit
      dismiss: Escape
      text: {option: '^Tell Claude what to change', last: true}
    - name: amending
      kinds: [permission]
      region: options
      match: '^ *❯ 1\. Yes, and tell Claude'
      choose: cursor
      writing: true
    - name: amended # a digit might go into the option's text
      kinds: [permission]
      region: options
      match: '^ *❯ (?:1\. Yes|\d\. No), '
      choose: cursor
      dismiss: Escape
    - name: approval
      kinds: [permission, review]
      choose: digit
      dismiss: Escape
    - name: menu
      kinds: [trust, menu, login]
      choose: cursor
      dismiss: Escape
