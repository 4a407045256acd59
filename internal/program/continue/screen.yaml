format: 1
program: continue
name: Continue CLI
recorded: [1.5.47]
extends: generic

process:
  names: [cn]
  paths: ['@continuedev/cli/']
  ignore_args: [checks, -h, --help, -v, --version]
  headless_args: [-p, --print, review]
  value_flags: [--prompt, --rule]

layout:
  boxes:
    - name: frame
      prompt: '^│ [●$] ?▋?'
      trim: '▋? *│$'
  entry: '^ ?\S'

patterns:
  - name: empty_box # its box is known, so a draft in it is no page that asks for a key
    unless: []
  - name: busy_hint
    match: '^ \S{3}  .*\( ?\d.* to interrupt'
  - {name: spinner, disabled: true}
  - name: approval_options
    subject: ['Will run: ((?:.+\n)*.+)', '\A\s*\w+\(((?:.+\n)*.+)\)$']
  - name: failed_request
    state: error
    weight: 70
    region: last_entry
    match: '\AError: '
    reason: The last entry is an error, in the column that no reply uses
