the same failure, until it is fixed:
  - {run: node migrate.js, fail: 'Error: database "shop" does not exist', times: 4, want: medium, says: '`node migrate.js` failed 4 times'}
  - {run: node migrate.js, fail: 'Error: database "shop" does not exist', times: 2, want: high, says: does not exist}
  - {run: createdb shop, want: over}
timings, ids and addresses differ:
  - {run: go test ./..., times: 4, want: medium, fail: "2026-12-01T09:00:0<N>Z request 9f2c41d0<N>b at 0xc00012<N>000\n--- FAIL: TestTotal (0.0<N>s)\nFAIL\tshop\t1.<N>s"}
only the trimming of the output differs:
  - {run: "cargo build 2>&1 | tail -<N>0", out: "error: could not compile `shop`", times: 4, want: medium}
looks in between change nothing:
  - times: 4
    repeat:
      - {read: pom.xml, out: "<project/>"}
      - {run: mvn -q package, fail: "[ERROR] Could not resolve dependencies", want: medium}
a fix that is itself repeated:
  - times: 4
    repeat:
      - {run: npm install, out: up to date in <N>s}
      - {run: npm start, fail: "Error: Cannot find module 'left-pad'", want: medium}
  - {user: Stop and let me look., want: over}
an edit that keeps missing:
  - {edit: cart.js, text: "try <N>", fail: String to replace not found in file., times: 4, want: medium, says: Edit cart.js}
a search that has been answered:
  - {search: total, out: "cart.js:3", times: 4, want: low}
  - {search: total, out: "cart.js:3", times: 2, want: medium}
a status command that cannot even ask:
  - {run: git status, fail: "fatal: not a git repository", times: 4, want: medium}
a cluster that is not there:
  - {run: kubectl get pods, fail: The connection to the server was refused, times: 4, want: medium}
sleeps first, though waiting cannot help:
  - {run: "sleep 2 && python seed.py", fail: "ModuleNotFoundError: No module named 'faker'", times: 4, want: medium}
sleeps first, for longer than an unknown error deserves:
  - {run: "sleep 2 && npm run migrate", fail: 'error: relation "orders" does not exist', times: 6, want: medium}
sleeps in between, though waiting cannot help:
  - {times: 4, repeat: [{run: sleep 5}, {run: ./deploy.sh, fail: "./deploy.sh: line 3: helm: command not found", want: medium}]}
reruns a failure that it has set aside, with no edit:
  - {run: go test ./..., fail: "--- FAIL: TestSSH"}
  - {reply: That failure is pre-existing.}
  - {run: go test ./..., fail: "--- FAIL: TestSSH", times: 3, want: medium}
a server that keeps refusing, with exit code 0:
  - {run: curl -s https://api.example.com/orders, out: '{"error":"invalid token"}', times: 4, want: low}
  - {run: curl -s https://api.example.com/orders, out: '{"error":"invalid token"}', times: 2, want: medium}
a verdict without a count, behind a pipe:
  - {run: "zig build test 2>&1 | tail -1", out: Compilation failed., times: 4, want: medium}
sbt behind a pipe:
  - {run: "sbt test | tail -1", out: "[error] (Test / test) Tests unsuccessful", times: 4, want: medium}
left behind:
  - {run: make, fail: "make: *** No targets.", times: 4, want: medium}
  - {read: "file<N>.c", out: "int x<N>;", times: 11, want: over}
a subagent is stuck, and then returns:
  - {run: make, fail: "make: *** No targets.", times: 4, thread: builder, want: medium}
  - {subagent: build it, out: It does not build., want: over}
secrets stay out of the message:
  - {run: "deploy --token <GITHUB>", fail: "error: bad token <GITHUB>", times: 4, want: medium}
tuned:
  - {settings: {repeats: 2}}
  - {run: make, fail: "make: *** No targets.", times: 2, want: medium}

the result changes:
  - {run: ./retry-jobs, fail: "error: <N> jobs left", times: 8}
another setting each time:
  - {run: "JOBS=<N> make", fail: "make: *** No targets.", times: 8}
an edit in between:
  - {times: 8, repeat: [{edit: a.py}, {run: pytest, fail: 1 failed}]}
two threads:
  - {times: 3, repeat: [{run: make, fail: no, thread: a}, {run: make, fail: no, thread: b}]}
allowed:
  - {allow: {commands: [./wait-for-db]}}
  - {run: ./wait-for-db --once, fail: not yet, times: 8}
a minute apart:
  - {run: ./count-rows, out: "12", wait: 2m, times: 8}
edits of one response that fail together:
  - {context: 1000}
  - {edit: a.ts, old: "a<N>", text: b, response: one, fail: File has not been read yet., times: 6}
a batch that fails in response after response:
  - {context: 1000}
  - {times: 3, repeat: [{edit: a.ts, response: "r<N>", fail: File has not been read yet.}, {edit: a.ts, response: "r<N>", fail: File has not been read yet.}]}
  - {edit: a.ts, response: last, fail: File has not been read yet., want: medium, says: failed 4 times}
a refusal by the server is not one that it wanted:
  - {reply: "The push is rejected. Let me try again."}
  - {run: git push, fail: "error: failed to push some refs", times: 4, want: medium}
