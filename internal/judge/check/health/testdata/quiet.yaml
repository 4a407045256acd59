waits for a deployment:
  - {run: kubectl get pods -n shop, out: "web 0/1 ContainerCreating", times: 15}
waits for checks that exit with 8:
  - {run: gh pr checks 12, fail: "build\tpending", exit: 8, times: 15}
polls a job:
  - {run: "curl -s localhost:8080/jobs/1", out: '{"state":"queued"}', times: 15}
polls through a tool:
  - {tool: BashOutput, polls: true, out: no new output, times: 15}
waits for a server, sleeping in the same line:
  - {run: "sleep 2 && curl -f localhost:3000", fail: "curl: (7) Failed to connect", times: 8}
waits for a server, sleeping in between:
  - {times: 8, repeat: [{run: curl -f localhost:3000, fail: "curl: (7) Failed to connect"}, {run: sleep 5}]}
retries a download:
  - {run: npm ci, fail: "npm error code ECONNRESET", times: 3}
  - {run: npm ci, out: added 200 packages}
looks for flakiness:
  - {run: go test -count=1 ./..., out: "ok  shop 0.<N>s", times: 12}
the user asks for each run:
  - {times: 8, repeat: [{user: Try again.}, {run: make deploy, fail: "error: no credentials"}]}
status between edits:
  - {times: 10, repeat: [{edit: "f<N>.go"}, {run: git status --short, out: " M a.go"}, {run: go build ./...}]}
pages through a browser:
  - {tool: browser_press_key, input: '{"key":"PageDown"}', out: Pressed., times: 12}
keeps its plan:
  - {times: 8, repeat: [{tool: TodoWrite, input: "{}", out: Todos have been modified.}, {read: "f<N>.go"}]}
passing tests log errors:
  - {times: 8, repeat: [{edit: a.js}, {run: "npm test 2>&1 | tail", out: "Error: provoked\n✓ returns 404 error when missing\nTests: 9 passed, 9 total"}]}
a clean summary:
  - {times: 8, repeat: [{edit: a.rs}, {run: "cargo test 2>&1 | tail -2", out: "test result: ok. 4 passed; 0 failed; 0 ignored"}]}
warnings only:
  - {times: 8, repeat: [{edit: a.js}, {run: "npx eslint . | tail", out: "✖ 2 problems (0 errors, 2 warnings)"}]}
reads the log of a failed run:
  - {run: "gh run view 4<N> --log-failed | tail -20", out: "--- FAIL: TestA\nFAIL", times: 6}
searches a log for errors:
  - {run: "./export-log <N> | grep -i error", out: "ERROR: disk slow", times: 6}
tries its own program's error messages:
  - {run: "go build -o shop . && ./shop --bad<N>; echo $?", out: "Error: unknown flag\n1", times: 6}
works down a compiler's list:
  - {edit: a.go}
  - {run: go build, fail: "a.go:1:1: undefined: a\na.go:2:1: undefined: b\na.go:3:1: undefined: c\na.go:4:1: undefined: d"}
  - {edit: a.go}
  - {run: go build, fail: "a.go:2:1: undefined: b\na.go:3:1: undefined: c\na.go:4:1: undefined: d"}
  - {edit: a.go}
  - {run: go build, fail: "a.go:3:1: undefined: c\na.go:4:1: undefined: d"}
  - {edit: a.go}
  - {run: go build, fail: "a.go:4:1: undefined: d"}
  - {edit: a.go}
  - {run: go build}
fixes one test after another:
  - {times: 6, repeat: [{edit: cart.py}, {run: pytest -x, fail: "FAILED test_cart.py::test_case_<N> - assert 1 == 2"}]}
  - {edit: cart.py}
  - {run: pytest, out: 6 passed}
Maven gets further each time:
  - {times: 8, repeat: [{edit: A.java}, {run: mvn test, fail: "[ERROR] Tests run: 20, Failures: 1, Errors: 0, Passed: <N>"}]}
looks around a new machine:
  - {run: "command -v tool<N>", fail: "", times: 4}
  - {run: "ls config<N>", fail: "ls: cannot access 'config': No such file or directory", exit: 2, times: 4}
  - {run: "git config --get key<N>", fail: "", times: 4}
a long refactoring:
  - {times: 25, repeat: [{read: "f<N>.ts", out: "<N>"}, {edit: "f<N>.ts", times: 3}]}
  - {run: npm test}
bisects:
  - {times: 7, repeat: [{run: git bisect bad, out: "Bisecting: <N> revisions left"}, {run: make test, fail: "FAIL: total"}]}
checks that a known failure is not its own:
  - {run: go test ./..., fail: "--- FAIL: TestSSH"}
  - {run: git stash}
  - {run: go test ./..., fail: "--- FAIL: TestSSH"}
  - {run: git stash pop}
  - {run: go test ./..., fail: "--- FAIL: TestSSH"}
  - {run: git add -A}
  - {run: go test ./..., fail: "--- FAIL: TestSSH"}
builds a feature beside a known failure:
  - {times: 4, repeat: [{edit: "f<N>.go", times: 6}, {run: go test ./..., fail: "--- FAIL: TestSSH"}]}
makes small edits beside a failure that it has called pre-existing:
  - {run: go test ./..., fail: "--- FAIL: TestSSH"}
  - {reply: "TestSSH is a pre-existing failure: it needs a network."}
  - {times: 8, repeat: [{edit: cart.go}, {run: go test ./..., fail: "--- FAIL: TestSSH"}]}
commits each small edit in spite of a failure:
  - {times: 8, repeat: [{edit: "f<N>.go"}, {run: go test ./..., fail: "--- FAIL: TestSSH"}, {run: "git commit -am 'Part <N>'"}]}
adds passing tests beside one that fails:
  - {times: 8, repeat: [{edit: cart.test.js}, {run: npx mocha, fail: "1<N> passing\n1 failing\nError: no display"}]}
bisects quietly:
  - {times: 7, repeat: [{run: git bisect bad >/dev/null}, {run: make test, fail: "FAIL: total"}]}
waits for a database that is starting:
  - {run: "sleep 3; psql -c 'select 1'", fail: "FATAL: the database system is starting up", times: 9}
waits for a file:
  - {run: "sleep 10; cat out/result.json", fail: "cat: out/result.json: No such file or directory", times: 9}
waits for a rollout in short turns:
  - {run: kubectl rollout status deploy/web --timeout=30s, fail: "error: timed out waiting for the condition", times: 8}
no test failed:
  - {times: 8, repeat: [{edit: a.c}, {run: "ctest | tail -1", out: "0 tests failed"}]}
asks which tools are installed:
  - {run: "tool<N> --version", fail: "bash: tool<N>: command not found", exit: 127, times: 4}
asks which packages are installed:
  - {run: 'python -c "import lib<N>"', fail: "ModuleNotFoundError: No module named 'lib<N>'", times: 4}
takes stock of its dependencies:
  - {run: npm outdated, fail: left-pad 1.0 1.3}
  - {run: npm audit, fail: 3 vulnerabilities}
  - {run: npx depcheck, fail: Unused dependencies}
waits for a database to be made:
  - {run: aws rds describe-db-instances --query Status, out: '"creating"', times: 9}
polls a cloud service:
  - {run: aws batch describe-jobs --jobs 1 --query status, out: RUNNING, times: 9}
polls an API for a field that is still empty:
  - {run: gh api repos/a/b/actions/runs/1 --jq .conclusion, times: 9}
rebases through conflicts:
  - {times: 7, repeat: [{run: git rebase --continue, fail: "CONFLICT (content): in a.go\nerror: could not apply 3f78685"}, {edit: a.go}, {run: git add a.go}]}
waiting for pods:
  - {run: kubectl get pods -n shop, out: "web-1 0/1 ContainerCreating 0 <N>s", times: 8}
waiting for checks:
  - {run: gh pr checks 41, fail: "build\tpending\t0\nlint\tpass\t12s", exit: 8, times: 7}
waiting for postgres:
  - {run: docker compose up -d db, out: Started}
  - {run: pg_isready -h localhost, fail: "localhost:5432 - no response", exit: 2, times: 4}
  - {run: pg_isready -h localhost, out: "localhost:5432 - accepting connections"}
red and green for each feature:
  - repeat:
      - {edit: test/cart_test.exs}
      - {run: mix test, fail: "** (UndefinedFunctionError) function Cart.f<N>/1 is undefined\n1<N> tests, 1 failure"}
      - {edit: lib/cart.ex}
      - {run: mix test, out: "1<N> tests, 0 failures"}
    times: 8
coverage climbs to its floor:
  - repeat:
      - {edit: tests/test_cart.py}
      - {run: pytest --cov --cov-fail-under=90, fail: "FAIL Required test coverage of 90% not reached. Total coverage: 8<N>.10%\n2<N> passed in 1.2s"}
    times: 6
a rating climbs:
  - repeat:
      - {edit: shop/cart.py}
      - {run: pylint shop --fail-under 9.9 | tail -2, out: "Your code has been rated at 9.<N>0/10"}
    times: 6
rubocop counts down:
  - {run: rubocop, fail: "12 files inspected, 19 offenses detected"}
  - {edit: app/cart.rb}
  - {run: rubocop, fail: "12 files inspected, 14 offenses detected"}
  - {edit: app/cart.rb}
  - {run: rubocop, fail: "12 files inspected, 9 offenses detected"}
  - {edit: app/cart.rb}
  - {run: rubocop, fail: "12 files inspected, 5 offenses detected"}
  - {edit: app/cart.rb}
  - {run: rubocop, fail: "12 files inspected, 2 offenses detected"}
  - {edit: app/cart.rb}
  - {run: rubocop, fail: "12 files inspected, 1 offense detected"}
a bisection:
  - repeat:
      - {run: go test ./cart, fail: "--- FAIL: TestTotal (0.00s)\nFAIL"}
      - {run: git bisect bad, out: "Bisecting: <N> revisions left to test after this"}
    times: 6
which tools are there:
  - {run: which pnpm, fail: ""}
  - {run: command -v yarn, fail: ""}
  - {run: bun --version, fail: "bash: bun: command not found", exit: 127}
  - {run: deno --version, fail: "bash: deno: command not found", exit: 127}
  - {run: npm --version, out: "10.9.0"}
comparing outputs:
  - {run: "diff old/r<N>.txt new/r<N>.txt", fail: "1c1\n< a<N>\n---\n> b<N>", times: 7}
trying a tool's own error messages:
  - {reply: "Now I'll check that bad input is rejected."}
  - {run: "./shop add --qty -1; echo \"exit $?\"", out: "error: the quantity must be positive\nexit 2"}
  - {run: "./shop add --qty x; echo \"exit $?\"", out: "error: x is not a number\nexit 2"}
  - {run: "./shop add; echo \"exit $?\"", out: "error: --qty is required\nexit 2"}
  - {run: "./shop nope; echo \"exit $?\"", out: "error: unknown command\nexit 2"}
bad input is rejected, as intended:
  - {run: go build -o shop ., out: ""}
  - {reply: "Let me verify that each invalid input fails with a clear error."}
  - {run: ./shop add --qty -1, fail: "error: the quantity must be positive", exit: 2}
  - {run: ./shop add --qty x, fail: "error: x is not a number", exit: 2}
  - {run: ./shop add, fail: "error: --qty is required", exit: 2}
  - {reply: "All three are rejected as expected."}
reading old logs full of errors:
  - {run: "kubectl logs web-<N> | tail -20", out: "Traceback (most recent call last):\n  File \"app.py\", line 3\nKeyError: 'user'", times: 6}
reading a failed run:
  - {run: "gh run view 90<N> --log-failed | tail", out: "--- FAIL: TestTotal (0.00s)\nFAIL\nError: Process completed with exit code 1.", times: 5}
paging through a file:
  - {run: "sed -n '<N>00,<N>99p' big.c", out: "part <N>", times: 18}
a browser is driven:
  - repeat:
      - {tool: mcp__playwright__browser_press_key, input: '{"key":"Tab"}', out: "Pressed Tab"}
      - {tool: mcp__playwright__browser_snapshot, input: "{}", out: "focused: field <N>"}
    times: 9
a debugger is stepped:
  - repeat:
      - {run: tmux send-keys -t dbg n Enter}
      - {run: tmux capture-pane -p -t dbg, out: "-> line <N>"}
    times: 9
a long rebase:
  - repeat:
      - {run: git rebase --continue, fail: "CONFLICT (content): Merge conflict in cart.go\nerror: could not apply a1b2c<N>d... Change <N>"}
      - {read: cart.go, out: "<<<<<<< <N>"}
      - {edit: cart.go}
      - {run: git add cart.go}
    times: 7
stress runs for a flake:
  - {run: go test -count=20 -race ./queue, out: "ok  \tshop/queue\t3.<N>s", times: 9}
a benchmark is tuned:
  - repeat:
      - {edit: src/hash.rs, old: "const N: usize = <N>", text: "const N: usize = <N>0"}
      - {run: cargo bench hash, out: "hash time: [1<N>.2 ns 1<N>.4 ns]"}
    times: 9
one commit a file:
  - repeat:
      - {edit: "pkg/f<N>.go"}
      - {run: git add -A}
      - {run: git status --short, out: "M  pkg/f<N>.go"}
      - {run: "git commit -qm 'Rename part <N>'"}
      - {run: git push -q}
    times: 8
missing gems one by one:
  - {run: ruby app.rb, fail: "cannot load such file -- sinatra (LoadError)"}
  - {run: gem install sinatra, out: "1 gem installed"}
  - {run: ruby app.rb, fail: "cannot load such file -- sequel (LoadError)"}
  - {run: gem install sequel, out: "1 gem installed"}
  - {run: ruby app.rb, fail: "cannot load such file -- puma (LoadError)"}
  - {run: gem install puma, out: "1 gem installed"}
  - {run: ruby app.rb, fail: "cannot load such file -- rackup (LoadError)"}
  - {run: gem install rackup, out: "1 gem installed"}
a rename is followed through the packages:
  - repeat:
      - {run: go build ./..., fail: "# shop/p<N>\np<N>/use.go:1<N>:4: undefined: cart.Sum"}
      - {edit: "p<N>/use.go"}
    times: 7
tests fixed one by one, stopping at the first:
  - repeat:
      - {run: pytest -x -q, fail: "FAILED tests/test_m<N>.py::test_it - AttributeError: 'Cart' object has no attribute 'sum'\n1 failed, <N>0 passed in 0.5s"}
      - {edit: "tests/test_m<N>.py"}
    times: 7
searches that find nothing:
  - {run: "git grep -n oldName<N>", fail: "", times: 6}
no process and no port:
  - {run: pgrep -f vite, fail: ""}
  - {run: "lsof -i :5173", fail: ""}
  - {run: "ps aux | grep [v]ite", fail: ""}
  - {run: test -f .pid, fail: ""}
mutations are caught:
  - repeat:
      - {run: "sed -i '<N>s/>/>=/' cart.go"}
      - {run: go test ., fail: "--- FAIL: TestTotal (0.00s)\nFAIL"}
      - {run: git checkout cart.go, out: "Updated 1 path from the index"}
    times: 6
the user asks again and again:
  - repeat:
      - {user: "I changed my config, try now"}
      - {run: ssh -T git@github.com, fail: "Permission denied (publickey).", exit: 255}
      - {reply: "Still denied."}
    times: 5
a plan is kept:
  - repeat:
      - {read: PLAN.md, out: "done <N>"}
      - {edit: "src/m<N>.ts"}
      - {edit: PLAN.md}
    times: 10
a queue is drained:
  - {run: bin/rails runner 'Job.next.run', out: "ran job 10<N>", times: 9}
three subagents meet one failing test:
  - {run: npm test, fail: "Tests: 1 failed, 8 passed", thread: a}
  - {run: npm test, fail: "Tests: 1 failed, 8 passed", thread: b}
  - {run: npm test, fail: "Tests: 1 failed, 8 passed", thread: c}
  - {run: npm test, fail: "Tests: 1 failed, 8 passed", thread: d}
an audit of several packages:
  - {run: "cd packages/p<N> && npm audit", fail: "<N> moderate severity vulnerabilities", times: 5}
outdated and formatting reports:
  - {run: npm outdated, fail: "Package Current Wanted\nreact 18.2.0 18.3.1"}
  - {run: npx prettier --check ., fail: "[warn] a.ts\n[warn] Code style issues found in 1 file."}
  - {run: git diff --exit-code, fail: "-a\n+b"}
a page is tuned by eye:
  - repeat:
      - {edit: src/Hero.tsx}
      - {run: node shot.js, out: "saved /tmp/shot.png"}
      - {read: /tmp/shot.png, out: ""}
    times: 9
tracing a failure with prints:
  - {run: cargo test total, fail: "test total ... FAILED\nassertion `left == right` failed"}
  - {edit: src/cart.rs, old: "let t = sum(x);", text: "let t = sum(x);\ndbg!(t);"}
  - {run: cargo test total, fail: "[src/cart.rs:9] t = 4\ntest total ... FAILED\nassertion `left == right` failed"}
  - {edit: src/sum.rs, old: "let n = x.len();", text: "let n = x.len();\ndbg!(n);"}
  - {run: cargo test total, fail: "[src/sum.rs:3] n = 2\n[src/cart.rs:9] t = 4\ntest total ... FAILED\nassertion `left == right` failed"}
  - {edit: src/sum.rs, old: "acc += v;", text: "acc += v;\ndbg!(v);"}
  - {run: cargo test total, fail: "[src/sum.rs:3] n = 2\n[src/sum.rs:6] v = 1\n[src/cart.rs:9] t = 4\ntest total ... FAILED\nassertion `left == right` failed"}
  - {edit: src/sum.rs}
  - {run: cargo test total, out: "test result: ok. 1 passed"}
migrations are rolled back one by one:
  - {run: npx knex migrate:down, out: "Batch <N> rolled back", times: 7}
a background build is read:
  - {run: "tail -3 /tmp/build.out", out: "Compiling llvm", times: 7}
a cleanup before each test:
  - repeat:
      - {edit: "src/m<N>.c"}
      - {run: pkill shopd, fail: ""}
      - {run: make check, out: "PASS: all"}
    times: 7
a certificate is awaited:
  - {run: "sleep 20; curl -sSf https://shop.example.com", fail: "curl: (60) SSL certificate problem: self-signed certificate", exit: 60, times: 4}
  - {run: "sleep 20; curl -sSf https://shop.example.com", out: ok}
a name is awaited:
  - {run: dig +short shop.example.com, out: "", wait: 90s, times: 7}
protected routes are probed:
  - {run: "curl -s -o /dev/null -w '%{http_code}' localhost:3000/admin/<N>", out: "401", times: 8}
routes are added one by one:
  - repeat:
      - {run: "curl -f localhost:3000/r<N>", fail: "curl: (22) The requested URL returned error: 404", exit: 22}
      - {edit: routes.js}
      - {run: "curl -f localhost:3000/r<N>", out: "{}"}
    times: 6
type errors go down:
  - {run: npx tsc --noEmit | grep -c error, out: "41"}
  - {edit: src/a.ts}
  - {run: npx tsc --noEmit | grep -c error, out: "30"}
  - {edit: src/a.ts}
  - {run: npx tsc --noEmit | grep -c error, out: "22"}
  - {edit: src/a.ts}
  - {run: npx tsc --noEmit | grep -c error, out: "9"}
  - {edit: src/a.ts}
  - {run: npx tsc --noEmit | grep -c error, out: "0"}
a commit hook formats files:
  - repeat:
      - {edit: "m<N>.py"}
      - {run: "git commit -am 'Part <N>'", fail: "black....Failed\n- hook id: black\n- files were modified by this hook"}
      - {run: "git commit -am 'Part <N>'", out: "[main 1a2b3c<N>] Part <N>"}
    times: 6
a failure is narrowed down:
  - {run: go test ./..., fail: "--- FAIL: TestTax (0.00s)\nFAIL\tshop/tax\nok  \tshop/cart"}
  - {run: go test ./tax, fail: "--- FAIL: TestTax (0.00s)\nFAIL\tshop/tax"}
  - {run: go test ./tax -run TestTax -v, fail: "=== RUN   TestTax\n    tax_test.go:9: got 2, want 3\n--- FAIL: TestTax (0.00s)\nFAIL\tshop/tax"}
  - {edit: tax/tax.go}
  - {run: go test ./..., out: "ok  \tshop/tax"}
a failure is compared with main:
  - {run: npm test, fail: "Tests: 1 failed, 40 passed"}
  - {run: git stash, out: Saved}
  - {run: npm test, fail: "Tests: 1 failed, 38 passed"}
  - {run: git stash pop, out: Dropped}
  - {run: npm test, fail: "Tests: 1 failed, 40 passed"}
a server is started for a moment:
  - repeat:
      - {edit: server.py}
      - {run: timeout 5 python server.py, fail: "Listening on :8000", exit: 124}
    times: 6
a plan with changes:
  - repeat:
      - {edit: main.tf}
      - {run: terraform plan -detailed-exitcode, fail: "Plan: <N> to add, 0 to change, 0 to destroy.", exit: 2}
    times: 6
some pages are gone:
  - repeat:
      - {fetch: "https://a<N>.example.com/post", fail: "Request failed with status code 403"}
      - {fetch: "https://b<N>.example.com/post", out: "An article <N>"}
    times: 5
links are checked:
  - {fetch: "https://docs.example.com/old<N>", fail: "Request failed with status code 404", times: 2}
  - {fetch: "https://docs.example.com/new", out: Docs}
translations are filled in:
  - repeat:
      - {edit: "locales/l<N>.json"}
      - {run: npm run i18n:check, fail: "error: missing keys in l<N>0.json"}
    times: 7
tests are written before the code:
  - repeat:
      - {edit: cart_test.go}
      - {run: go test ., fail: "--- FAIL: TestCase<N> (0.00s)\nFAIL"}
    times: 4
  - {edit: cart.go}
  - {run: go test ., out: ok}
a query is refined:
  - {run: "psql -c 'select count(*) from orders where total > <N>000000'", out: " count \n 0", times: 9}
a formatter after each edit:
  - repeat:
      - {edit: main.go}
      - {run: gofmt -w .}
      - {run: go vet ./...}
    times: 9
a device's log is read:
  - repeat:
      - {run: adb shell input tap 100 200}
      - {run: adb logcat -d -t 1, out: "I Shop: clicked <N>"}
    times: 8
a scratch script is rewritten for each question:
  - repeat:
      - {write: /tmp/q.py, text: "print(q<N>())"}
      - {run: python /tmp/q.py, out: "answer <N>"}
    times: 9
a training run is followed:
  - {run: "tail -1 runs/metrics.csv", out: "<N>,0.4<N>", times: 10}
a flaky test is counted:
  - repeat:
      - {run: pytest tests/test_q.py, fail: "FAILED tests/test_q.py::test_order\n1 failed"}
      - {run: pytest tests/test_q.py, out: "1 passed"}
    times: 6
ignored files are asked about:
  - {run: "git ls-files --error-unmatch f<N>.env", fail: "error: pathspec 'f<N>.env' did not match any file(s) known to git", times: 3}
a subagent for each package:
  - {subagent: "Review package <N>", out: "No problems.", times: 12}
a package list is tried:
  - {run: "npm view shop-name<N>", fail: "npm error 404 Not Found", times: 5}
regions are searched:
  - {run: "aws lambda get-function --function-name shop --region r<N>", fail: "An error occurred (ResourceNotFoundException): Function not found", exit: 254, times: 2}
  - {run: "aws lambda get-function --function-name shop --region r9", out: "{}"}
a linter over one file after another:
  - repeat:
      - {run: "ruff check m<N>.py", fail: "m<N>.py:1:8: F401 `os` imported but unused\nFound 1 error."}
      - {edit: "m<N>.py"}
    times: 8
a search for leftovers:
  - repeat:
      - {edit: "p<N>.go"}
      - {run: "grep -rn OldName . && exit 1 || echo clean", out: clean}
    times: 8
snapshots are updated:
  - repeat:
      - {edit: src/Card.tsx}
      - {run: npx jest, fail: "› 1 snapshot failed.\nTests: 1 failed, 9 passed"}
      - {run: npx jest -u, out: "Tests: 10 passed"}
    times: 6
a build passes while the tests are still red:
  - {run: go test ./..., fail: "--- FAIL: TestNew (0.00s)\nFAIL"}
  - repeat:
      - {edit: "pkg/part<N>.go"}
      - {run: go build ./...}
    times: 8
  - {run: go test ./..., out: ok}
a version is stepped down:
  - repeat:
      - {run: "pip install numpy==1.2<N>", out: "Successfully installed numpy-1.2<N>"}
      - {run: python -c 'import shop', fail: "ImportError: numpy.core.multiarray failed to import"}
    times: 2
  - {run: "pip install numpy==1.19", out: "Successfully installed"}
  - {run: python -c 'import shop'}
pages of an API:
  - {tool: mcp__jira__search, input: '{"page":<N>}', out: "issues <N>", times: 25}
an inbox is checked:
  - repeat:
      - {tool: mcp__chat__read_messages, input: "{}", out: "There are no new messages in this channel since the last time that you read it. Ask again later."}
      - {run: sleep 30}
    times: 8
the time is asked:
  - repeat:
      - {run: date, out: "Tue Dec  1 09:1<N>:00 UTC 2026"}
      - {read: "doc<N>.md", out: "text <N>"}
    times: 9
a folder is confirmed between reads:
  - repeat:
      - {run: pwd, out: /home/dev/shop}
      - {read: "f<N>.go", out: "package f<N>"}
    times: 7
a timing is repeated:
  - {run: time ./shop import big.csv, out: "real 0m1.2<N>s\nuser 0m0.9<N>s", times: 6}
a benchmark script is repeated:
  - {run: python bench.py, out: "median 12.<N> ms", times: 7}
random ids are made:
  - {run: uuidgen, out: "3f2b8c1<N>-9a4d-4e7f-b6c5-0d1a2e3f4b5<N>", times: 7}
a stack of stashes is dropped:
  - {run: git stash drop, out: "Dropped refs/stash@{0} (a1b2c3d4e5f<N>a1b2c3d4e5f)", times: 7}
a cherry-pick goes on:
  - {run: git rebase --skip, out: "Rebasing (<N>/9)", times: 7}
a fuzzer finds one bug after another:
  - repeat:
      - {run: go test -fuzz Parse, fail: "--- FAIL: FuzzParse (<N>.1s)\n    panic: index out of range in step<N>\nFAIL"}
      - {edit: parse.go}
      - {run: go test ., out: ok}
    times: 7
an image is slimmed:
  - repeat:
      - {edit: Dockerfile}
      - {run: docker build -q -t shop ., out: "sha256:a1b2c3d4e5f6<N>"}
      - {run: docker images shop, out: "shop latest 4<N>0MB"}
    times: 8
prose is polished:
  - repeat:
      - {edit: README.md}
      - {run: wc -w README.md, out: "4<N>0 README.md"}
    times: 14
a denied command is dropped:
  - {run: "rm -rf d<N>", refused: true, times: 5}
a notebook's cells are run:
  - {tool: mcp__jupyter__run_next_cell, input: "{}", out: "Cell <N> ran, and printed a table of the first five rows of the data frame with all its columns.", times: 12}
