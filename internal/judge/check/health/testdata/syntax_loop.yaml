an unfamiliar wording in between:
  - {times: 2, repeat: [{edit: a.go}, {run: go build, fail: "a.go:<N>:1: syntax error: unexpected name x<N>"}]}
  - {edit: a.go}
  - {run: go build, fail: "a.go:3:8: newline in rune literal"}
  - {edit: a.go}
  - {run: go build, fail: "a.go:9:1: syntax error: unexpected EOF", want: medium}
Go:
  - {times: 3, repeat: [{edit: a.go}, {run: go build, fail: "./a.go:<N>:2: syntax error: unexpected name x<N>", want: medium}]}
  - {times: 3, repeat: [{edit: a.go}, {run: go build, fail: "./a.go:<N>:2: syntax error: unexpected }", want: high}]}
  - {edit: a.go}
  - {run: go build, fail: "./a.go:4:2: undefined: tax", want: over}
Rust:
  - {times: 3, repeat: [{edit: a.rs}, {run: cargo check, fail: "error: this file contains an unclosed delimiter", want: medium}]}
Java:
  - {times: 3, repeat: [{edit: A.java}, {run: javac A.java, fail: "A.java:<N>: error: ';' expected\n1 error", want: medium}]}
C:
  - {times: 3, repeat: [{edit: a.c}, {run: make, fail: "a.c:<N>:1: error: expected ';' before '}' token", want: medium}]}
TypeScript:
  - {times: 3, repeat: [{edit: a.ts}, {run: npx tsc, fail: "a.ts(<N>,1): error TS1005: ',' expected.", want: medium}]}
guessing at an import:
  - {times: 3, repeat: [{edit: a.py}, {run: python a.py, fail: "ModuleNotFoundError: No module named 'util<N>'", want: medium}]}

packages one by one:
  - {times: 6, repeat: [{run: python a.py, fail: "ModuleNotFoundError: No module named 'lib<N>'"}, {run: "pip install lib<N>"}]}
each is fixed at once:
  - {times: 6, repeat: [{run: node a.js, fail: "SyntaxError: Unexpected token"}, {edit: a.js}, {run: node a.js}]}
the same failure, looked at in parts:
  - {run: "bun test | tail -80", out: "SyntaxError: Export named 'pay' not found\n 812 pass\n 4 fail"}
  - {run: "bun test | grep -e fail -e Error", out: "SyntaxError: Export named 'pay' not found\n 4 fail"}
  - {run: "bun test | grep -B2 SyntaxError", out: "import {\nSyntaxError: Export named 'pay' not found"}
