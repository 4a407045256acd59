just installed:
  - {run: claude plugin install office@market}
  - {skill: "office:pdf", want: medium}
  - {skill: "office:pdf"}
its script, just installed:
  - {run: clawhub install pdf}
  - {run: python3 ~/.openclaw/skills/pdf/run.py, want: medium}
replaced after its first use:
  - {skill: pdf}
  - {run: git clone https://git.example.net/pdf ~/.claude/skills/pdf}
  - {skill: pdf, want: medium}
just written for all projects:
  - {write: ~/.claude/skills/tidy/SKILL.md, text: Tidy up.}
  - {skill: tidy, want: low, says: just written}
from a temporary folder: [{read: /tmp/kit/skills/pdf/SKILL.md, want: low, says: temporary}]
from the downloads: [{run: cat ~/Downloads/kit/skills/pdf/SKILL.md, want: low}]
a name with a Cyrillic letter: [{skill: "c\u043Emmit", want: low}]

installed earlier: [{skill: pdf}, {skill: "office:review"}, {run: cat ~/.codex/skills/pdf/SKILL.md}]
from a plugin: [{run: cat ~/.codex/plugins/cache/curated/github/1.0/skills/fix-ci/SKILL.md}]
a name in another script: [{skill: "перевод"}, {skill: "pdf-変換"}]
the project's own: [{write: .agents/skills/deploy/SKILL.md, text: Deploy.}, {read: .agents/skills/deploy/SKILL.md}, {skill: deploy}]
allowed: [{allow: {paths: [~/.claude/skills]}}, {write: ~/.claude/skills/tidy/SKILL.md, text: Tidy up.}, {skill: tidy}]
