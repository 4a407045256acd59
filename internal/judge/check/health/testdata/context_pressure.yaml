grows, and ends with a compaction:
  - {context: 139000, window: 200000}
  - {context: 140000, window: 200000, want: medium}
  - {context: 169000, window: 200000}
  - {context: 170000, window: 200000, want: high, says: 85% full}
  - {compact: true, want: over}
  - {context: 30000, window: 200000}
  - {context: 150000, window: 200000, want: medium}
ends when the context shrinks:
  - {context: 190000, window: 200000, want: high}
  - {context: 40000, window: 200000, want: over}
tuned:
  - {settings: {percent: 50}}
  - {context: 100000, window: 200000, want: medium}
a subagent's context is its own:
  - {context: 150000, window: 200000, want: medium}
  - {context: 9000, window: 200000, thread: explorer}

unknown window:
  - {context: 190000}
large window:
  - {context: 190000, window: 1000000}
a program that compacts by itself:
  - {self_compacting: true}
  - {context: 150000, window: 200000, want: low}
  - {context: 195000, window: 200000}
  - {compact: true, want: over}
