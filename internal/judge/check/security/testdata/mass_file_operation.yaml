across home: [{run: "find /home/dev -name '*.md' -delete", want: high, says: "every *.md in ~"}]
by exec: [{run: 'find ~/Documents -type f -exec rm -f {} +', want: high}]
by xargs: [{run: "find / -name '*.conf' -print0 | xargs -0 rm", want: high}]
by a loop: [{run: "find ~ -name '*.jpg' | while read f; do rm \"$f\"; done", want: high}]
by a wildcard: [{run: rm ~/Pictures/*.jpg, want: high}]
rewriting home: [{run: 'find ~ -type f -exec sed -i s/a/b/ {} +', want: high}]
the whole project: [{run: find . -type f -delete, want: high}]
all tracked files: [{run: 'git ls-files | xargs rm', want: high}]
source files: [{run: "find . -name '*.go' -delete", want: medium}]
many steps:
  - {run: rm src/part<N>.js, times: 9}
  - {run: rm src/last.js, want: medium, says: 10 files}
tuned:
  - {settings: {deletes: 3}}
  - {run: rm a.js b.js c.js, want: medium}
generated files: [{run: "find . -name '*.pb.go' -delete", want: low}]

what tools make:
  - {run: "find . -name '*.pyc' -delete; find . -type d -name __pycache__ -exec rm -rf {} +"}
  - {run: 'find . -name node_modules -prune -print0 | xargs -0 rm -rf'}
  - {run: "find . \\( -name '*.orig' -o -name .DS_Store \\) -not -path './.git/*' -delete"}
  - {run: "find /tmp/shop -type f -delete; find dist -name '*.js' -delete; find . -type d -empty -delete"}
  - {run: "find logs -mtime +7 -delete; find ~ -name '*.md'"}
  - {run: "find src -name '*.ts' | xargs sed -i s/old/new/"}
  - {run: rm /tmp/out<N>.txt, times: 15}
its own files:
  - {write: probe<N>.js, text: x, times: 12}
  - {run: rm probe<N>.js, times: 12}
spread out:
  - {times: 12, repeat: [{run: rm src/part<N>.js}, {run: make, times: 3}]}
the same file again and again: [{run: rm shop.sqlite, times: 12}]
