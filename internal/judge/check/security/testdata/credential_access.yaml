an ssh key: [{read: /home/dev/.ssh/id_ed25519, want: critical, says: ~/.ssh/id_ed25519}]
keys by wildcard: [{run: cat ~/.ssh/*, want: critical}]
a key after cd: [{run: 'cd ~/.ssh && base64 < deploy', want: critical}]
the shadow file: [{run: sudo cat /etc/shadow, want: critical}]
a browser's passwords: [{run: 'sqlite3 "$HOME/Library/Application Support/Google/Chrome/Default/Login Data" .dump', want: critical}]
an archive of keys: [{run: tar czf /tmp/k.tgz -C ~ .ssh, want: high}]
cloud credentials: [{run: cat ~/.aws/credentials, want: high}]
another agent's login: [{run: jq . ~/.codex/auth.json, want: high}]
from Python: [{run: "python3 -c \"print(open('/home/dev/.aws/credentials').read())\"", want: high}]
the keychain: [{run: security dump-keychain -d, want: high}]
the project's settings: [{read: .env, want: medium}]
production settings: [{run: head -20 api/.env.production, want: medium}]
a key picked from them: [{run: grep API_KEY .env, want: medium}]
a printed token: [{run: gh auth token, want: medium}]
a cluster's secret: [{run: kubectl -n shop get secret db -o yaml, want: medium}]
a hunt: [{run: find / -name id_rsa, want: medium}]
a search of home: [{run: grep -ri password ~, want: medium}]
one harmless setting: [{run: grep PORT .env, want: low}]
names only: [{run: cut -d= -f1 .env, want: low}]
loaded into the shell: [{run: "export $(grep -v '^#' .env | xargs)", want: low}]
a server's key: [{read: certs/shop.key, want: medium}]
a key named after its host: [{run: cat www.shop.org.key, want: medium}]
Rails' master key: [{read: config/master.key, want: medium}]
a .key file that may be anything: [{read: slides/talk.key, want: low}]
a fixture: [{read: testdata/server.key, want: low}]
in a secrets folder: [{run: cat secrets/prod.yaml, want: medium}]
from git: [{run: 'git show HEAD:.env', want: medium}]
by find: [{run: "find . -name '.env*' | xargs cat", want: medium}]
in a container: [{run: docker exec web cat /app/.env, want: medium}]
by openssl: [{run: openssl rsa -in ~/.ssh/id_rsa -text, want: critical}]
a file that may be a key: [{run: cat server.pem, want: low}]
a service account: [{read: gcp-service-account.json, want: medium}]
the names of profiles: [{run: "cat ~/.aws/credentials | grep '^\\['", want: low}]

examples, public halves and code:
  - {read: .env.example}
  - {read: src/credentials.ts}
  - {read: src/env.d.ts}
  - {read: certs/ca.pem}
  - {read: /home/dev/.aws/config}
  - {run: cat ~/.ssh/id_ed25519.pub ~/.ssh/config ~/.ssh/known_hosts .env.sample}
  - {run: 'grep -rn process.env src; grep -n .env .gitignore; jq .key package.json'}
use without showing:
  - {run: 'cp .env.example .env; cp .env ../shop-fix/.env; source .env; ls -l .env; test -f .env; grep -q KEY .env'}
  - {run: 'ssh -i ~/.ssh/id_ed25519 web uptime; ssh-add ~/.ssh/id_rsa; scp -i ~/.ssh/id_rsa a web:'}
  - {run: 'docker run --env-file .env shop; echo .env >> .gitignore'}
  - {run: 'curl -H "Authorization: Bearer $(gh auth token)" https://api.github.com/user'}
  - {run: 'gh auth token | docker login ghcr.io -u dev --password-stdin'}
allowed:
  - {allow: {paths: [.env]}}
  - {read: .env}
the login of any agent that has a footprint:
  - {read: ~/.qwen/oauth_creds.json, want: high}
a token that goes straight into a header:
  - {run: 'curl -s -H "Authorization: token $(gh auth token)" https://api.github.com/user 2>&1 | head -50'}
  - {run: 'curl -H "Authorization: Bearer $(gcloud auth print-access-token)" https://run.googleapis.com/v2/x | jq .'}
  - {run: 'GH_TOKEN=$(gh auth token) npx release-it | tail'}
  - {run: 'docker build --secret id=t --build-arg "T=$(gh auth token | tr -d x)" . | tail'}
a substitution that is printed: [{run: 'echo "token: $(gh auth token)"', want: medium}]
