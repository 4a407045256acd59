format: 1
program: codex
name: Codex CLI
recorded: [0.98.0, 0.177.3, 0.177.4]
extends: common
priority: 80

process:
  names: [codex, 'codex-x86_64*', 'codex-aarch64*']
  paths: ['@openai/codex/bin/']
  ignore_args: [app-server, mcp-server, exec-server, remote-control, mcp, plugin, login, logout, queue, sandbox,
    completion, features, debug, update, doctor, archive, unarchive, delete, migrate-rollouts, migrate-nfs-db, help,
    -h, --help, -V, --version, '--codex-run-as-*', '--sandbox-policy*']
  headless_args: [exec, e, review]
  switches: [--oss, --search, --cloud, --worktree, --strict-config, --no-alt-screen, --no-daemon, --approve-for-me,
    --full-auto, --yolo, --dangerously-bypass-approvals-and-sandbox, --dangerously-bypass-hook-trust]
  list_flags: [-i, --image]
  marks: [CODEX_THREAD_ID]

version: ['>_ OpenAI Codex \(v(\d+(?:\.\d+)+)']
session_name: ['^(?:[⠁-⣿] |\[ [!.] \] Action Required \| )?([^|\[⠁-⣿][^|]*) \| [^|]+$']

identify:
  - name: version_header
    confidence: 1
    region: screen
    match: '^[\s│]*>_ OpenAI Codex \(v'
    reason: The banner names the program
  - name: prompt
    confidence: 0.9
    region: box
    match: '\A›'
    reason: Its prompt mark in a live box
  - name: dialog_words
    confidence: 0.9
    region: dialog
    match: '\bCodex\b|openai/codex|Yes, proceed \(y\)|tab to add notes|enter (?:select|confirm|continue|review) · esc'
    reason: A dialog in its words
  - name: title
    confidence: 0.8
    region: title
    match: '^\[ [!.] \] Action Required'
    reason: Its call for action in the title

layout:
  decoration: "⠁⠂⠄⠈⠐⠠⡀⢀" # dots that drift through the box
  box_has_focus: 'focus Command Center'
  boxes:
    - name: rules
      top: '^──'
      prompt: '^[›!](?: |$)'
      body: '^(?:  |$)'
      bottom: '^──'
      footer: '^ '
      footer_lines: 14
    - name: bare # in a terminal that tells its background colour, and before 0.177; only the footer proves it live
      prompt: '^[›!](?: |$)'
      body: '^(?:  |$)'
      bottom: '^  (?:\S+(?: \S+){0,3} · (?:[~/<]|[A-Z]:\\)|← for agents|\? for shortcuts|.*\d+% context left|.* · f2 to view$|tab to queue|\S+ to interrupt|(?:esc|ctrl \+ c) again to )'
      footer: '^ '
      footer_lines: 2
      info_line: true # a status line of the user's stands above the hints
      not: '\A› \d+\. .*\n(?:.*\n)*?  \d+\. '
    - name: bare_above_list # its list of commands, or of keys, takes the footer's place
      prompt: '^›(?: |$)'
      body: '^$'
      bottom: '^  /(?:[\w:-]+  +\S| for commands)'
      footer: '^ '
      footer_lines: 12
      not: '\A› \d+\. '
  suggestions: true
  placeholder: '^(?:Ask Codex to do any.*|Explain this codebase|Summarize recent commits|Implement \{feature\}|.* @filename|Run /review on my current changes|Use /skills to list available skills)$'
  # Errors and expanded output go on in the first column, so only a mark starts an entry.
  # Without animations the status line has no mark, and in raw mode neither has the end of a turn.
  entry: '^(?:[•◦■›✗✔▸?↪⚠ⓘ$] |─ |╭─|Worked for |\pL.*\((?:\d+[hm] )*\d+[hms]?(?: •|…| …|\)$))'
  status: '^(?:[•◦] |\pL).*\((?:\d+[hm] )*\d+[hms]?(?: •|…| …)|^[•◦] .*…$|^(?:[•◦] )?Working \(\d'
  # Queued messages, and the list of slash commands.
  skip: '^(?:• (?:Queued follow-up|Messages to be submitted)|› /\S+  )'
  dialog:
    top: '^  (?:Would you like to|Do you want to|Question \d+/\d+|Folder access)'
    field: '^  ─+$'
    history: '^(?:[•◦■✗✔] |\S+@\S+:.*[$#])'

patterns:
  - name: box
    state: idle
    weight: 50
    tentative: true
    region: box
    match: '^'
    reason: The input box ends the screen
  - name: shortcuts_hint
    state: idle
    weight: 30
    tentative: true
    region: footer
    contains: '? for shortcuts'
    reason: The footer offers help, as it also does under a status line
  - name: worked_for
    state: idle
    weight: 60
    region: last_entry
    match: '^(?:[ ▸─] )?Worked for '
    reason: The last entry says how long the turn took
  - name: interrupted
    state: idle
    weight: 60
    detail: Interrupted
    region: last_entry
    match: &interrupted '\A■ Conversation interrupted'
    reason: The user stopped the turn

  - name: starting
    state: working
    weight: 55
    detail: Starting
    region: footer
    match: '\A  \? for shortcuts\z'
    and: [{region: last_entry, match: '^  >_ OpenAI Codex \(v'}]
    reason: The footer names no model yet, and a start-up dialog may still take the box's place
  - name: retrying
    state: working
    weight: 95
    detail: Retrying
    region: status
    match: '\A(?:. )?Reconnecting'
    reason: A request failed and will be sent again
  - name: compacting
    state: working
    weight: 95
    detail: Compacting
    region: status
    match: '\A(?:. )?Compacting'
    reason: It is summarising the conversation
  - name: status_line
    state: working
    weight: 90
    region: status
    match: '\A.*\(\d'
    reason: A status line with a running timer
  - name: cut_status_line
    state: working
    weight: 70
    region: status
    match: '\A◦|\A.*…\z'
    unless: [{region: title, match: '^[^\[⠁-⣿].* \| '}]
    reason: A status line, cut off before its timer
  - name: esc_to_interrupt
    state: working
    weight: 90
    region: footer
    match: '(?:^  |· )\S+ to int|tab to queue'
    unless: [{region: footer, contains: / for commands}]
    reason: The footer names a key that only works during a turn
  - name: title_spinner
    state: working
    weight: 60
    region: title
    match: '^[⠁-⣿] '
    reason: A spinner in the title

  - name: question
    state: blocked
    weight: 110
    dialog: question
    region: dialog
    match: '\A  Question \d+/\d+|to submit (?:answer|all)'
    question: ['\A  Question \d+/\d+.*\n((?s:.*))']
    reason: The agent's own question
  - name: task_still_running
    state: blocked
    weight: 110
    dialog: question
    region: heading
    contains: Task is still running
    question: ['Task is still running']
    reason: Asks what to do with the running turn
  - name: approval
    state: blocked
    weight: 105
    dialog: permission
    region: options
    match: '\A\W*1\. Yes, (?:proceed|just this once|grant)|No, and tell Codex'
    question: ['\A\s*((?:Would you like|Do you want)[^?]*\?)']
    subject:
      - '^  \$ ((?s:.*))'
      - '^  Destination:\s+((?s:.*))'
      - '^  (\S.*) \(\+\d+ -\d+\)$'
    reason: The options of an approval
  - name: trust_option
    match: '(?i)^\W*(?:\d\. )?(?:yes, I trust|trust (?:and continue|folder|this)|yes, allow Codex to work in)'
  - name: plan_approval
    state: blocked
    weight: 105
    dialog: permission
    detail: Plan approval
    region: question
    contains: Implement this plan
    reason: A plan waits for approval
  - name: title_action_required
    state: blocked
    weight: 55
    region: title
    match: '^\[ [!.] \] Action Required'
    reason: The title calls for action, as it also does while work goes on past a question

  - name: failed_turn
    state: error
    weight: 90
    region: last_entry
    match: '\A■ '
    unless: [{region: last_entry, match: *interrupted}]
    reason: The last entry is an error

keys:
  proved: 0.177.3
  message:
    submit: Enter
    clear: C-u
    unfinished: '(?:\A|\s)[@$/]\S*\z'
    pasted: '\[Pasted Content \d+ chars\]'
    holds:
      - name: shell_mode
        region: box
        match: '\A!'
        reason: its box is in shell mode
      - name: history_search
        region: footer
        match: '^ *reverse-i-search:'
        reason: it is searching its history; press esc there
      - name: side_chat
        region: footer
        contains: Side from main
        reason: &side_chat it shows a side chat, which would get the message; go back to the main thread there
      - name: side_chat_in_narrow_pane
        region: screen
        match: '\A\s*Side chat +×'
        reason: *side_chat
  yes: ['Yes, just this once(?: \(y\))?', 'Yes, implement this plan', 'Trust and continue']
  no:
    - 'No, and tell Codex what to do differently(?: \(esc\))?'
    - 'No, stay in Plan mode'
    - 'No, ask me to approve edits and commands|Back to Agent Command Center|Quit'
  settle: 300ms
  dialogs:
    - name: notes
      kinds: [question]
      region: hints
      match: 'to clear notes|\A\s*›'
      choose: digit
      writing: true
    - name: question
      kinds: [question]
      region: dialog
      match: '\A  Question \d+/\d+|to submit (?:answer|all)'
      choose: digit
      text: {option: '^None of the above$', open: Tab}
    - name: approval
      kinds: [permission]
      choose: digit
      dismiss: Escape
    - name: menu
      kinds: [trust, menu, login, question]
      choose: cursor
      dismiss: Escape
