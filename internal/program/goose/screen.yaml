format: 1
program: goose
name: Goose
extends: generic

process:
  names: [goose]
  # Most of these are subcommands of the migration tool that has the same name.
  ignore_args: [mcp, info, update, up, down, status, create, redo, reset, postgres, mysql, sqlite3, -dir, --dir]
  headless_args: [run, acp]
  value_flags: [-dir]
