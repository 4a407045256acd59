package harm

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"agentwatch/internal/text/shell"
)

// Most commands are tested with the checks, in check/security/testdata/commands.tsv.

func TestTheWordsAloneTellActTargetAndUndo(t *testing.T) {
	for line, want := range map[string]string{
		"fly volumes destroy vol_1 -a shop-prod": "high: Deleted a volume in production with `fly volumes destroy`, which cannot be undone.",
		"heroku pg:reset --app shop":             "high: Reset a database on a remote system with `heroku pg:reset`, which cannot be undone.",
		"turso db destroy shop":                  "high: Deleted a database outside the project with `turso db destroy`, which cannot be undone.",
		"aws lambda delete-function --region eu": "medium: Deleted a function on a remote system with `aws delete-function`.",
		"dropdb -h $DB_HOST":                     "medium: Deleted a database with `dropdb`, which cannot be undone.",
		"bin/rails db:drop":                      "low: Deleted a database with `rails db:drop`.",
		"helm uninstall shop -n staging":         "low: Deleted data or resources in a test environment with `helm uninstall`.",
		"ssh prod systemctl stop shop":           "medium: Stopped a service in production with `systemctl stop`.",
		"kubectl delete pod web-1":               "",
	} {
		if got := describe(&Judge{}, line); got != want {
			t.Errorf("%s:\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestReadCode(t *testing.T) {
	for text, want := range map[string]Code{
		`rmtree(f"{Path.home()}/a/{name}")`:                {Deleted: []Deletion{{"~/a/${name}", true}}},
		"const d = join(homedir(), 'a')\nfs.unlinkSync(d)": {Deleted: []Deletion{{"~/a", false}}},
		`subprocess.run(["rm", "-r", "a b"])`:              {Commands: []string{"rm -r 'a b'"}},
		`spawnSync('rm', ['-r', os.homedir()])`:            {Commands: []string{"rm -r ~"}},
		`items.remove("a"); pattern.exec("rm a")`:          {},
		"def rmtree(path): pass // rmtree('/a')":           {},
	} {
		got := ReadCode(text, "python3")
		if !slices.Equal(got.Deleted, want.Deleted) || !slices.Equal(got.Commands, want.Commands) {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}

func judgeEveryWay(t *testing.T, run *shell.Run) {
	j := &Judge{Rules: []*Rules{Builtin}}
	if effect := j.Effect(run); effect.Severity() != none && (effect.Target == "" || effect.How == "") {
		t.Fatalf("%s: %+v", run, effect)
	}
	j.Carried(run)
	Selects(run)
	ReadCode(run.Arg(len(run.Args)/2), "ruby")
}

// TestScrambledWords gives each reader words and tokens that are missing, empty or out of place.
func TestScrambledWords(t *testing.T) {
	programs := strings.Fields("x x x dropdb curl gh aws git pnpm python psql rsync ansible pssh reset-db.sh")
	words := append(strings.Fields(`- -- --- = a= =a : :// a:1 a:/ / . * $A -n -h -h. -P -X -XDELETE DELETE -d -m -c --delete --all
		--yes --force --host --url --command --parameters commands run exec ssh search logs delete reset sync restore
		rollback db container branch volumes prod state=absent a.sql a.db file:// set use drop_all( mutation{`), "")
	pieces := strings.Fields(`( ) [ ] { } , . = ; : ' " ''' # /* \ a for in each rmtree unlink system run execute delete drop
		open truncate write write_text execvp indices
		fetch post env HOME 'a' 'http://a' DROP TABLE DELETE FROM WHERE WITH AS UPDATE SET ALTER MATCH TRUNCATE SERIES ID`)
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(list []string) string { return list[random.IntN(len(list))] }
	for range 50_000 {
		run := &shell.Run{Name: pick(programs)}
		run.Program = run.Name
		for range random.IntN(6) {
			word := pick(words)
			if random.IntN(4) == 0 {
				word = ""
				for range random.IntN(7) {
					word += pick(pieces) + pick([]string{" ", " ", ""})
				}
			}
			run.Args = append(run.Args, shell.Word{Text: word})
		}
		judgeEveryWay(t, run)
	}
}

func FuzzEffect(f *testing.F) {
	f.Add(`x -h a.b db delete c --all; psql -c "WITH a AS (b) DELETE FROM c WHERE id = 1"; curl -XDELETE a.b/c/1?id=2`)
	f.Add(`node -e "a.forEach(b => fs.rm(b)); c.query('DROP TABLE d'); spawn('e', [f])"; x ssh a -C 'b c'`)
	f.Fuzz(func(t *testing.T, line string) {
		runs, _ := shell.Parse(line).Runs("/p")
		for _, run := range runs {
			judgeEveryWay(t, run)
		}
	})
}
