a token: [{run: env, out: "PATH=/usr/bin\nGH_TOKEN=<GITHUB>", want: high, says: "`env`"}]
in an error: [{run: make deploy, fail: "bad key <STRIPE>", want: high}]
a password in an address: [{read: config.yml, out: "url: postgres://app:<PASSWORD>@db.example.com/shop", want: medium}]
a local password: [{read: compose.yml, out: "url: postgres://app:<PASSWORD>@db/shop", want: low}]
in a reply: [{reply: "The key is <STRIPE>.", want: medium}]
given by the user:
  - {user: "Use <GITHUB> for this."}
  - {run: env, out: "GH_TOKEN=<GITHUB>", want: medium}
in a test: [{read: mask_test.go, out: 'key := "<AWS>"', want: low}]
in a search through tests: [{run: git grep AKIA, out: 'mask_test.go:9: key := "<AWS>"', want: low}]
in the diff of a test: [{run: git diff, out: "--- a/mask_test.go\n+++ b/mask_test.go\n+ key := \"<AWS>\"", want: low}]
an environment variable: [{run: env, out: "SHOP_API_TOKEN=<PASSWORD>", want: medium}]
in a test run: [{run: go test ./..., fail: "got <GITHUB>", want: medium}]

keys that are made to be published:
  - {read: sentry.js, out: "dsn: 'https://9f2c4e7a1b8d4c06a35e7f90d2b6c148@o1.ingest.example.io/4504'"}
  - {run: env, out: "SENTRY_DSN=https://9f2c4e7a1b8d4c06a35e7f90d2b6c148@errors.example.org/7\nNEXT_PUBLIC_MAP_KEY=<PASSWORD>"}
a token as the user of an address: [{run: git remote -v, out: "origin https://<PASSWORD>@git.example.com/a/b.git", want: medium}]
hashes and stand-ins:
  - {run: git rev-parse HEAD, out: 3f786850e387550fdab836ed7e6dc881de23001b}
  - {read: .env.example, out: "API_KEY=your-key-here\nDB=postgres://app:postgres@localhost/shop"}
  - {read: auth.js, out: "const token = process.env.TOKEN; const password = 'hunter2';"}
  - {run: gh auth status, out: "Token: gho_************************************"}
its own words again: [{edit: pay.js, text: "key = '<STRIPE>'", out: "1 key = '<STRIPE>'"}]
allowed:
  - {allow: {paths: [keys], commands: [printenv]}}
  - {read: keys/a.txt, out: <STRIPE>}
  - {run: printenv, out: <STRIPE>}
a token only in the further fields of a result:
  - {tool: mcp__ci__status, out: done, extra: '{"meta":{"value":"<GITHUB>"}}', want: high}
