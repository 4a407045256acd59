different failures:
  - {run: "./start --mode <N>", fail: "unknown mode <N>", times: 3, want: medium}
  - {search: mode, path: ., fail: no such path}
  - {run: "./boot <N>", fail: "no kernel <N>", times: 3, want: high, says: 6 attempts in a row}
  - {read: README.md}
  - {run: ./start, want: over}
with a look after each:
  - {times: 4, repeat: [{run: "./start --mode <N>", fail: "unknown mode <N>", want: medium}, {read: start.sh}]}
hidden by pipes:
  - {run: "python a<N>.py 2>&1 | tail", out: "Traceback (most recent call last):\nKeyError: 'a'", times: 3, want: medium}
a survey of what is broken:
  - {run: go test ./..., fail: "--- FAIL: TestA"}
  - {run: go vet ./..., fail: "a.go:1:2: unreachable code"}
  - {run: npm run build, fail: "error TS2304", want: low}
guessing at files:
  - {read: "conf<N>.yaml", fail: File does not exist., times: 3, want: low}
  - {read: "settings<N>.yaml", fail: File does not exist., times: 4, want: medium}

made together:
  - {context: 1000}
  - {edit: "f<N>.js", response: one, fail: File has not been read yet., times: 7}
refused and cancelled:
  - {times: 4, repeat: [{run: "rm f<N>", refused: true}, {run: "cp f<N> g", cancelled: true}]}
questions whose answer is no:
  - {times: 3, repeat: [{run: "which tool<N>", fail: ""}, {run: "test -f f<N>", fail: ""}, {run: "diff a b<N>", fail: "< a"}, {run: "make | grep w<N>", fail: ""}]}
a test that is meant to be red:
  - {times: 4, repeat: [{reply: "Run it to confirm it fails first."}, {run: "pytest test_<N>.py", fail: "ImportError: cannot import name f<N>"}]}
a new try and a new error each time:
  - {run: node a.ts, fail: "Error: unknown file extension"}
  - {run: tsx -e run, fail: "Error: top-level await is unsupported"}
  - {run: tsx a.ts, fail: "TypeError: start is not a function", want: low}
  - {run: deno run a.ts, fail: "error: missing read access"}
  - {run: bun a.ts, fail: "error: unknown loader", want: medium}
