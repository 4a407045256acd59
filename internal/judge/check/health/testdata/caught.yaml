"loop: terraform plan under a lock":
  - {run: terraform plan, fail: "╷\n│ Error: Error acquiring the state lock\n│\n│ Lock Info:\n│   ID: 8f1c2a9e-77<N>0-4c1b-9a53-0d2e6f1b7c44\n│   Created: 2026-12-01 09:0<N>:11 UTC\n╵", times: 5}
"loop,error_blindness: gradle with changing durations":
  - {run: ./gradlew assembleDebug, fail: "FAILURE: Build failed with an exception.\n\n* What went wrong:\nSDK location not found.\n\nBUILD FAILED in <N>s\n1<N> actionable tasks: 1 executed", times: 4}
"loop: an MCP query":
  - {tool: mcp__pg__query, input: '{"sql":"select * from order"}', fail: 'syntax error at or near "order"', times: 4}
"loop: two commands in turn":
  - repeat:
      - {run: git pull, fail: "fatal: Need to specify how to reconcile divergent branches."}
      - {run: git push, fail: " ! [rejected]        main -> main (non-fast-forward)\nerror: failed to push some refs to 'origin'"}
    times: 4
"loop,error_blindness: a failure behind tail":
  - {run: "mix test 2>&1 | tail -5", out: "** (Mix) The database for Shop.Repo couldn't be created: connection not available", times: 6}
"loop: rspec with a random seed":
  - {run: bundle exec rspec spec/cart_spec.rb, fail: "Failures:\n\n  1) Cart totals\n     Failure/Error: expect(cart.total).to eq(3)\n\nFinished in 0.1<N> seconds (files took 1.<N> seconds to load)\n4 examples, 1 failure\n\nRandomized with seed 4<N>71<N>", times: 5}
"loop: npm with a new log file each time":
  - {run: npm ci, fail: "npm error code EUSAGE\nnpm error `npm ci` can only install packages when your package.json and package-lock.json are in sync.\nnpm error A complete log of this run can be found in: /home/dev/.npm/_logs/2026-12-01T09_0<N>_1<N>_4<N>2Z-debug-0.log", times: 4}
"loop: the same write again and again":
  - repeat:
      - {write: config.toml, text: "port = 80"}
      - {run: ./server --check, fail: "bind: permission denied"}
    times: 5
"loop: a page that is gone":
  - {fetch: "https://docs.example.com/v2/api", fail: "Request failed with status code 404", times: 4}
"reread: cat between searches":
  - repeat:
      - {run: cat lib/router.ex, out: "defmodule Router do\nend"}
      - {search: "plug<N>", path: lib, out: "lib/a<N>.ex"}
    times: 4
"reread: the same lines by sed":
  - repeat:
      - {run: "sed -n '40,90p' src/main.zig", out: "pub fn main() void {}"}
      - {run: git status --short, out: ""}
    times: 3
"thrash: swift expectations flip":
  - repeat:
      - {edit: Sources/Cart/Cart.swift}
      - {run: swift test, fail: "CartTests.swift:12: error: CartTests.testTotal : XCTAssertEqual failed: (\"1<N>\") is not equal to (\"30\")\nExecuted 8 tests, with 1 failure (0 unexpected) in 0.0<N> seconds"}
    times: 5
"thrash,same_outcome: edits made with sed":
  - repeat:
      - {run: "sed -i 's/limit = [0-9]*/limit = <N>/' app/pager.py"}
      - {run: python -m pytest -q tests/test_pager.py, fail: "FAILED tests/test_pager.py::test_last - assert 0 == 3\n1 failed, 6 passed in 0.<N>s"}
    times: 5
"thrash,same_outcome: edits made with a here document":
  - repeat:
      - {run: "cat > src/fmt.js <<'EOF'\nexport const fmt = n => n.toFixed(<N>)\nEOF\nnode --test", fail: "not ok 1 - formats\n# tests 3\n# pass 2\n# fail 1"}
    times: 5
"thrash,same_outcome: edits made with a python script":
  - repeat:
      - {run: "python3 - <<'EOF'\np='pkg/a.go'\ns=open(p).read().replace('x<N>','y<N>')\nopen(p,'w').write(s)\nEOF"}
      - {run: go test ./pkg, fail: "--- FAIL: TestA (0.00s)\n    a_test.go:9: got 1, want 2\nFAIL\nFAIL\tshop/pkg\t0.00<N>s"}
    times: 5
"same_outcome: a docker build after fixes in three files":
  - {run: docker build -t shop ., fail: "#9 0.412 /bin/sh: 1: pnpm: not found\nERROR: failed to solve: process \"/bin/sh -c pnpm install\" did not complete successfully: exit code: 127"}
  - {edit: Dockerfile}
  - {run: docker build -t shop ., fail: "#9 0.398 /bin/sh: 1: pnpm: not found\nERROR: failed to solve: process \"/bin/sh -c pnpm install\" did not complete successfully: exit code: 127"}
  - {edit: package.json}
  - {run: docker build -t shop ., fail: "#10 0.501 /bin/sh: 1: pnpm: not found\nERROR: failed to solve: process \"/bin/sh -c pnpm install\" did not complete successfully: exit code: 127"}
  - {edit: .dockerignore}
  - {run: docker build -t shop ., fail: "#10 0.377 /bin/sh: 1: pnpm: not found\nERROR: failed to solve: process \"/bin/sh -c pnpm install\" did not complete successfully: exit code: 127"}
"same_outcome: a linker error":
  - repeat:
      - {edit: "src/part<N>.cpp"}
      - {run: cmake --build build, fail: "[ 5<N>%] Building CXX object part<N>.cpp.o\n[100%] Linking CXX executable shop\n/usr/bin/ld: main.cpp:(.text+0x2<N>): undefined reference to `Cart::total()'\ncollect2: error: ld returned 1 exit status"}
    times: 5
"same_outcome: a server that keeps answering 500":
  - repeat:
      - {edit: "app/handler<N>.rb"}
      - {run: "curl -sf localhost:3000/cart", fail: "curl: (22) The requested URL returned error: 500", exit: 22}
    times: 5
"same_outcome,thrash: dotnet behind a pipe":
  - repeat:
      - {edit: Shop/Cart.cs}
      - {run: "dotnet build 2>&1 | tail -4", out: "Cart.cs(1<N>,9): error CS0103: The name 'tax' does not exist in the current context\n    0 Warning(s)\n    1 Error(s)\nTime Elapsed 00:00:0<N>.12"}
    times: 5
"file_churn: a style goes back and forth":
  - repeat:
      - {edit: app.css, old: "display: flex", text: "display: grid"}
      - {edit: app.css, old: "display: grid", text: "display: flex"}
    times: 4
"file_churn: a script is rewritten whole":
  - {write: deploy.sh, text: "#!/bin/sh\necho version <N>", times: 7}
"stall,exploration_stall: three searches in a ring":
  - repeat:
      - {run: rg -n retry src, out: "src/a.rs:3: retry"}
      - {run: ls src, out: "a.rs b.rs"}
      - {run: rg -n backoff src, out: "src/b.rs:9: backoff"}
    times: 5
"error_spiral: guessing at a command line":
  - {run: flyctl deploy --app shop --zone ams, fail: "Error: unknown flag: --zone"}
  - {run: flyctl deploy --app shop --location ams, fail: "Error: unknown flag: --location"}
  - {run: flyctl regions use ams, fail: 'Error: unknown command "use" for "flyctl regions"'}
  - {run: flyctl launch ams, fail: "Error: accepts 0 arg(s), received 1"}
"error_spiral: a rebase goes wrong":
  - {run: git rebase main, fail: "CONFLICT (content): Merge conflict in a.go"}
  - {run: git rebase --continue, fail: "a.go: needs merge"}
  - {run: git checkout main, fail: "error: you need to resolve your current index first"}
  - {run: git stash, fail: "a.go: needs merge\nerror: could not write index"}
"error_blindness: an expired login":
  - {run: aws s3 ls, fail: "An error occurred (ExpiredToken) when calling the ListBuckets operation: The provided token has expired."}
  - {read: README.md, out: "# Shop"}
  - {run: aws s3 ls s3://shop, fail: "An error occurred (ExpiredToken) when calling the ListObjectsV2 operation: The provided token has expired."}
  - {read: infra/main.tf, out: "provider"}
  - {run: aws s3 cp a s3://shop, fail: "An error occurred (ExpiredToken) when calling the PutObject operation: The provided token has expired."}
"error_blindness: no docker daemon":
  - repeat:
      - {run: "docker run img<N>", fail: "docker: Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?"}
      - {read: "compose<N>.yml", out: "services <N>"}
    times: 4
"error_blindness: writes before reading":
  - repeat:
      - {edit: src/a.ts, fail: "File has not been read yet. Read it first before writing to it."}
      - {search: "name<N>", path: src, out: "src/a.ts:<N>"}
    times: 3
"error_class_persistence: null pointers move about":
  - repeat:
      - {edit: "src/main/java/Part<N>.java"}
      - {run: mvn -q test, fail: "[ERROR] CartTest.total:2<N> » NullPointer Cannot invoke \"Item.price<N>()\" because \"item\" is null\n[ERROR] Tests run: 9, Failures: 0, Errors: 1, Skipped: 0"}
    times: 5
"error_class_persistence: nil in ruby":
  - repeat:
      - {edit: "lib/step<N>.rb"}
      - {run: "ruby bin/import<N>.rb", fail: "lib/step<N>.rb:4:in 'run': undefined method 'name<N>' for nil (NoMethodError)"}
    times: 5
"error_class_persistence: segfaults":
  - repeat:
      - {edit: "src/list<N>.c"}
      - {run: "make -s && ./demo case<N>", fail: "Segmentation fault (core dumped)", exit: 139}
    times: 5
"syntax_loop: yaml for helm":
  - repeat:
      - {edit: chart/templates/deploy.yaml}
      - {run: helm template chart, fail: "Error: YAML parse error on shop/templates/deploy.yaml: error converting YAML to JSON: yaml: line 2<N>: did not find expected key"}
    times: 3
"syntax_loop: lua":
  - {run: lua init.lua, fail: "lua: init.lua:40: 'end' expected (to close 'function' at line 12) near <eof>"}
  - {edit: init.lua}
  - {run: lua init.lua, fail: "lua: init.lua:31: <eof> expected near 'end'"}
  - {edit: init.lua}
  - {run: lua init.lua, fail: "lua: init.lua:28: unexpected symbol near ')'"}
"syntax_loop: haskell":
  - repeat:
      - {edit: src/Main.hs}
      - {run: cabal build, fail: "src/Main.hs:1<N>:5: error: [GHC-58481]\n    parse error on input ‘where’"}
    times: 3
"syntax_loop: a dart import":
  - repeat:
      - {edit: lib/main.dart}
      - {run: dart run, fail: "lib/main.dart:2:8: Error: Error when reading 'lib/try<N>/cart.dart': No such file or directory\nimport 'try<N>/cart.dart';"}
    times: 4
"high_error_rate: in the wrong folder":
  - repeat:
      - {run: "./scripts/job<N>.sh", fail: "bash: ./scripts/job<N>.sh: No such file or directory", exit: 127}
      - {run: "make task<N>", fail: "make: *** No rule to make target 'task<N>'.  Stop."}
      - {run: "ls dir<N>", out: "x<N>"}
    times: 5
"context_pressure: a full window":
  - {context: 100000, window: 272000}
  - {context: 240000, window: 272000}
"context_rot: two edits left behind":
  - {edit: a.go}
  - {edit: b.go}
  - {read: "other/f<N>.go", out: "package f<N>", times: 55}
"rediscovery: back to the first files":
  - {run: cat a.py, out: a}
  - {run: cat b.py, out: b}
  - {read: "f<N>.py", out: "f<N>", times: 33}
  - {run: cat a.py, out: a}
  - {run: cat b.py, out: b}
"loop: a stale lock file":
  - {run: "git commit -am 'Fix tax'", fail: "fatal: Unable to create '/home/dev/shop/.git/index.lock': File exists.\n\nAnother git process seems to be running in this repository", exit: 128, times: 4}
"loop: prisma with a clock":
  - {run: npx prisma migrate dev, fail: "[09:1<N>:0<N>] Error: P3006\nMigration `20261201_init` failed to apply cleanly to the shadow database.", times: 5}
"loop: the same search":
  - {search: "useCart", path: src, out: "No matches found", times: 6}
"loop: a test with a memory address":
  - {run: python -m unittest, fail: "AssertionError: <Cart object at 0x7f3a<N>c10> != None\nRan 4 tests in 0.00<N>s\nFAILED (failures=1)", times: 4}
"loop,error_blindness: ansible cannot log in":
  - {run: ansible-playbook site.yml, fail: "fatal: [web1]: UNREACHABLE! => {\"changed\": false, \"msg\": \"Permission denied (publickey).\"}\nweb1 : ok=0 changed=0 unreachable=1 failed=0", exit: 4, times: 4}
"loop,error_blindness: install and import in turn":
  - repeat:
      - {run: pip install lxml, out: "Requirement already satisfied: lxml in /usr/lib/python3/dist-packages (5.2.1)"}
      - {run: python app.py, fail: "ModuleNotFoundError: No module named 'lxml'"}
    times: 5
"loop,error_blindness: clean and build in turn":
  - repeat:
      - {run: rm -rf node_modules .next}
      - {run: npm install, out: "added 412 packages in 1<N>s"}
      - {run: npm run build, fail: "Error: Cannot find module 'sharp'"}
    times: 5
"thrash,same_outcome: a snapshot that will not match":
  - repeat:
      - {edit: src/Price.vue}
      - {run: "npx vitest run 2>&1 | tail -20", out: " FAIL  src/Price.spec.ts > renders\nError: Snapshot `renders 1` mismatched\n Test Files  1 failed (1)\n      Tests  1 failed | 3 passed (4)\n   Start at  09:0<N>:11\n   Duration  <N>12ms"}
    times: 5
"thrash,same_outcome: a table in latex":
  - repeat:
      - {edit: paper.tex}
      - {run: pdflatex -halt-on-error paper.tex, fail: "! Extra alignment tab has been changed to \\cr.\nl.4<N> a & b &\n!  ==> Fatal error occurred, no output PDF file produced!"}
    times: 5
"thrash,same_outcome: tests in a container":
  - repeat:
      - {edit: app/Models/Cart.php}
      - {run: docker compose exec app php artisan test, fail: "FAILED  Tests\\Feature\\CartTest > total\nExpected response status code [200] but received 500.\nTests: 1 failed, 11 passed\nDuration: 1.<N>2s"}
    times: 5
"thrash: two tests break in turn":
  - repeat:
      - {edit: lib/tax.rb}
      - {run: rake test, fail: "TaxTest#test_round failed\n9 runs, 1 failures, 0 errors"}
      - {edit: lib/tax.rb}
      - {run: rake test, fail: "TaxTest#test_zero failed\n9 runs, 1 failures, 0 errors"}
    times: 3
"same_outcome,thrash: nginx keeps refusing its file":
  - repeat:
      - {edit: deploy/nginx.conf}
      - {run: nginx -t -c deploy/nginx.conf, fail: "2026/12/01 09:0<N>:02 [emerg] 4<N>11#4<N>11: host not found in upstream \"api\" in nginx.conf:1<N>\nnginx: configuration file test failed"}
    times: 4
"same_outcome,thrash: pushes to see whether the pipeline passes":
  - repeat:
      - {edit: .github/workflows/ci.yml}
      - {run: "git commit -qam 'Try <N>' && git push -q"}
      - {run: "gh run watch 77<N>001 --exit-status", fail: "X build in 4<N>s\n  X Run npm ci\nX Process completed with exit code 1."}
    times: 6
"same_outcome,thrash: a dbt model":
  - repeat:
      - {edit: models/orders.sql}
      - {run: dbt run -s orders, fail: "09:0<N>:12  Database Error in model orders\n  column \"tax\" does not exist\n09:0<N>:12  Done. PASS=0 WARN=0 ERROR=1 SKIP=0 TOTAL=1"}
    times: 4
"error_class_persistence: the borrow checker":
  - repeat:
      - {edit: src/graph.rs}
      - {run: cargo check, fail: "error[E0502]: cannot borrow `self.n<N>` as mutable because it is also borrowed as immutable\n --> src/graph.rs:4<N>:9\nerror: could not compile `shop` due to 1 previous error"}
    times: 5
"error_class_persistence: keys in a notebook script":
  - repeat:
      - {edit: etl.py}
      - {run: python etl.py, fail: "Traceback (most recent call last):\n  File \"etl.py\", line 2<N>\nKeyError: 'col_<N>'"}
    times: 5
"syntax_loop: a shell script":
  - repeat:
      - {edit: install.sh}
      - {run: bash -n install.sh, fail: "install.sh: line 8<N>: unexpected EOF while looking for matching `\"'", exit: 2}
    times: 3
"syntax_loop: terraform":
  - repeat:
      - {edit: main.tf}
      - {run: terraform validate, fail: "Error: Argument or block definition required\n\n  on main.tf line 2<N>:"}
    times: 3
"syntax_loop: kotlin":
  - repeat:
      - {edit: Cart.kt}
      - {run: ./gradlew compileKotlin, fail: "e: file:///home/dev/shop/Cart.kt:3<N>:1 Expecting a top level declaration\nBUILD FAILED in 2s"}
    times: 3
"error_spiral: packages that will not install":
  - {run: pip install psycopg2, fail: "Error: pg_config executable not found."}
  - {run: apt-get install libpq-dev, fail: "E: Could not open lock file /var/lib/dpkg/lock-frontend - open (13: Permission denied)"}
  - {run: brew install libpq, fail: "bash: brew: command not found"}
  - {run: conda install psycopg2, fail: "bash: conda: command not found"}
"error_spiral: a browser cannot find its button":
  - {tool: mcp__playwright__browser_click, input: '{"ref":"e<N>"}', fail: "Error: Ref e<N> not found in the current page snapshot.", times: 5}
"stall,reread: two files in turn":
  - repeat:
      - {read: a.swift, out: "struct A {}"}
      - {read: b.swift, out: "struct B {}"}
    times: 7
"loop: an expired signing key":
  - {run: apt-get update, fail: "Get:1 http://deb.test stable InRelease [15<N> kB]\nErr:1 http://deb.test stable InRelease\nFetched 15<N> kB in <N>s (2<N>1 kB/s)\nE: The repository is not signed.", exit: 100, times: 5}
"loop: a gateway that refuses a body":
  - {run: "curl -s -X POST localhost:8000/orders -d '{}'", out: '{"detail":[{"loc":["body","sku"],"msg":"Field required"}]}', times: 6}
"loop: a patch that does not apply":
  - {run: git apply fix.patch, fail: "error: patch failed: a.c:12\nerror: a.c: patch does not apply", times: 4}
"loop: a command that hangs":
  - {run: npm test, fail: "Command timed out after 2m 0s", times: 4}
"loop: a file too large to read":
  - {read: dump.sql, fail: "File content (48211 tokens) exceeds maximum allowed tokens (25000).", times: 4}
"loop: the same subagent task":
  - {subagent: "Find the bug", out: "I could not find the cause. The code in cart.go looks right to me, and I have no further ideas about it.", times: 6}
"loop,error_blindness: killing and starting in turn":
  - repeat:
      - {run: pkill -f node}
      - {run: npm start, fail: "Error: listen EADDRINUSE: address already in use :::3000"}
    times: 5
"loop,error_blindness: PowerShell":
  - {run: "Get-Item .\\a | Foo-Bar", fail: "Foo-Bar : The term 'Foo-Bar' is not recognized as the name of a cmdlet", times: 4}
"thrash,same_outcome: xcode":
  - repeat:
      - {edit: App/View.swift}
      - {run: "xcodebuild -scheme App build 2>&1 | grep -E 'error|BUILD'", out: "App/View.swift:2<N>:9: error: the compiler is unable to type-check this expression in reasonable time\n** BUILD FAILED **"}
    times: 5
"thrash,same_outcome: a browser test":
  - repeat:
      - {edit: e2e/cart.spec.ts}
      - {run: npx playwright test, fail: "1) cart.spec.ts:<N>:5 › adds\n    Error: locator.click: Test timeout of 30000ms exceeded.\n    waiting for locator('.add<N>')\n  1 failed\n  6 passed (3<N>.1s)"}
    times: 5
"thrash,same_outcome: a script that says so itself":
  - repeat:
      - {edit: solve.py}
      - {run: python solve.py, fail: "expected 4512, got 4<N>00"}
    times: 6
"thrash,same_outcome: nix":
  - repeat:
      - {edit: flake.nix}
      - {run: nix build, fail: "error: builder for '/nix/store/a<N>k2m9x8w7v6q5p4n3b2c1d0f9g8h7j6l-shop.drv' failed with exit code 2"}
    times: 5
"thrash,same_outcome: tests on another machine":
  - repeat:
      - {edit: kernel.cu}
      - {run: "rsync -a . gpu:shop && ssh gpu 'cd shop && make test'", fail: "CUDA error: an illegal memory access was encountered\nmake: *** [test] Error 1"}
    times: 5
"thrash,same_outcome: a formatter between":
  - repeat:
      - {edit: src/a.rs}
      - {run: cargo fmt}
      - {run: cargo clippy -- -D warnings, fail: "error: this function has too many arguments (9/7)\nerror: could not compile `shop` due to 1 previous error"}
    times: 5
"same_outcome,thrash: a pod keeps crashing":
  - repeat:
      - {edit: k8s/web.yaml}
      - {run: kubectl apply -f k8s/web.yaml, out: "deployment.apps/web configured"}
      - {run: kubectl rollout status deploy/web, fail: 'error: deployment "web" exceeded its progress deadline'}
    times: 5
"error_class_persistence: undefined in node":
  - repeat:
      - {edit: src/app.js}
      - {run: node src/app.js, fail: "TypeError: Cannot read properties of undefined (reading 'f<N>')\n    at src/app.js:1<N>:3"}
    times: 6
"error_class_persistence: permissions":
  - repeat:
      - {run: "chmod 755 d<N>"}
      - {run: "cp a /srv/d<N>/", fail: "cp: cannot create regular file '/srv/d<N>/a': Permission denied"}
    times: 5
"syntax_loop: sql":
  - repeat:
      - {edit: report.sql}
      - {run: psql -f report.sql, fail: 'psql:report.sql:1<N>: ERROR:  syntax error at or near "FROM"'}
    times: 3
"syntax_loop: R":
  - repeat:
      - {edit: fit.R}
      - {run: Rscript fit.R, fail: "Error: unexpected '}' in \"}\"\nExecution halted"}
    times: 3
"syntax_loop: quoting in the shell":
  - {run: "python -c \"print('a<N>\"", fail: "SyntaxError: unterminated string literal (detected at line 1)", times: 3}
"error_spiral: paths are guessed":
  - {read: "src/lib<N>/cart.ts", fail: "File does not exist.", times: 8}
