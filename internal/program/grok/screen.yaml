format: 1
program: grok
name: Grok CLI
recorded: [0.0.34]
extends: generic

process:
  names: [grok]
  paths: [/grok-cli/]
  headless_args: [-p, --print, --prompt]

patterns:
  - name: empty_box # its box is known, so a draft in it is no page that asks for a key
    unless: []
  - name: busy_hint
    match: '^  \S \pL+\.\.\. \(\d'
  - name: proceed_prompt
    subject: ['⎿ Command: (.*(?:\n {6}\S.*)*)']
  - name: failed_request
    state: error
    weight: 70
    region: last_entry
    match: '\A  ⏺ Sorry, I encountered an error'
    reason: The last entry is an error
