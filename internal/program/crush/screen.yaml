format: 1
program: crush
name: Crush
recorded: [0.46.1]
extends: generic

process:
  names: [crush]
  paths: ['@charmland/crush/']
  headless_args: [run]

layout:
  boxes:
    - name: margin # no frame: each further line of the draft starts with colons
      prompt: '^   >(?: |$)'
      body: '^ :::(?: |$)|^$'
      bottom: '^ {1,2}[^\s:]'
      footer: '^ '
      footer_lines: 6
  dialog:
    buttons: '  (Allow for Session|Allow|Deny)\b'

patterns:
  - name: empty_box
    and: [{region: box, match: '\A   > Ready'}]
    unless: [{region: draft, match: '\S'}, {region: history, contains: ╭─}]
  - name: busy_footer
    match: '^ esc (?:press again to )?(?:cancel|clear queue)'
  - name: floating_dialog
    state: blocked
    weight: 100
    dialog: menu
    region: screen
    match: '│ +\pL[^│]* ╱╱╱+[^│]*│'
    question: ['(\pL[^│╱]*) ╱╱╱']
    reason: A framed dialog with a hatched heading
  - name: floating_permission
    state: blocked
    weight: 100
    dialog: permission
    region: screen
    match: '│ +Permission Required ╱'
    question: ['Permission Required']
    reason: The heading of an approval
  - name: failed_request
    state: error
    weight: 70
    region: footer
    match: '^ +ERROR  '
    and: [{region: box, match: '\A   > Ready'}]
    reason: An error stands in place of the keys
