package shell

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

// describe writes each run with what sets it apart.
func describe(runs []*Run) string {
	var lines []string
	for _, run := range runs {
		line := run.String()
		if run.Dir != "/p" {
			line += " in " + run.Dir
		}
		if run.Host != "" {
			line += " on " + run.Host
		}
		for _, output := range run.Writes {
			line += " >" + output.Path
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "; ")
}

func TestRuns(t *testing.T) {
	for source, want := range map[string]string{
		`a | b && c || d; e &`:                             "a; b; c; d; e",
		`git commit -m 'rm -rf /' # rm x`:                  "git commit -m rm -rf /",
		`env -u X A=1 nice -n 5 timeout -s 9 5 /bin/rm x`:  "rm x",
		`sudo -E -u root nohup \rm "x"`:                    "sudo rm x",
		`sudo -l rm`:                                       "sudo -l rm",
		`command -v rm`:                                    "command -v rm",
		`env -S 'rm x'`:                                    "eval rm x; rm x",
		`npx -y tool@latest add x`:                         "tool add x",
		`bash -lc 'cd /tmp && rm $HOME'; ls`:               "bash -lc cd /tmp && rm $HOME; cd /tmp; rm ~ in /tmp; ls",
		`sh -c 'rm "$1"' sh /etc`:                          `sh -c rm "$1" sh /etc; rm /etc`,
		`bash -n <<< 'rm x'`:                               "bash -n",
		`eval "rm" x`:                                      "eval rm x; rm x",
		`su -c 'rm x' root`:                                "su -c rm x root; su rm x",
		"sudo bash <<'E'\nrm x\nE":                         "sudo bash; sudo rm x",
		"cat <<E | sh\nrm x\nE":                            "cat; sh; rm x",
		`sh <<< 'rm x'`:                                    "sh; rm x",
		`echo cm0geA== | base64 -d | sh`:                   "echo cm0geA==; base64 -d; sh; rm x",
		"cat > a.sh <<'E'\nrm $(x)\nE":                     "cat >/p/a.sh",
		"cat > a.md <<E\n$(date)\nE":                       "date; cat >/p/a.md",
		"cat > a.sh <<E\nrm x\nE\nsh a.sh":                 "cat >/p/a.sh; sh a.sh; rm x",
		"python3 - <<E\nrm x\nE":                           "python3 -",
		"echo \"$(rm x)\" `ls` '$(no)'":                    "rm x; ls; echo $(…) $(…) $(no)",
		`[[ -n $(id) ]] && ls`:                             "id; ls",
		`d=$(mktemp -d); rm "$d"/a`:                        "mktemp -d; rm /tmp/tmp.XXXXXXXXXX/a",
		`c="rm -r"; $c ${T:-/etc} "${HOME:?}/a" $U`:        "rm -r /etc ~/a $U",
		`A=/etc ls; rm $A`:                                 "ls; rm $A",
		`export HOME=/tmp/h; rm ~/a`:                       "export HOME; rm /tmp/h/a",
		`rm '~' ~ $'\x2f' r"m"`:                            "rm ./~ ~ / rm",
		`for d in a b; do rm $d/x; done`:                   "rm a/x b/x",
		`rm /{etc,usr}/x '{a,b}'`:                          "rm /etc/x /usr/x {a,b}",
		`(cd /a; ls); ls; cd; ls; cd -; ls`:                "cd /a; ls in /a; ls; cd; ls in ~; cd - in ~; ls",
		`echo /etc | xargs -n 1 rm -r`:                     "echo /etc; rm -r /etc",
		`ls | xargs -I% sh -c 'rm %'`:                      "ls; sh -c rm $ITEM; rm $ITEM",
		`find . -exec rm {} \; -print`:                     "find . -exec rm {} ; -print; rm $ITEM",
		`ssh -p 22 me@box 'sudo ls'`:                       "ssh -p 22 me@box sudo ls; sudo ls in ~ on box",
		`docker run --rm -v a:b img rm x`:                  "docker run --rm -v a:b img rm x; rm x in $WORKDIR",
		`kubectl -n a exec pod -- ls`:                      "kubectl -n a exec pod -- ls; ls in $WORKDIR",
		`f() { rm "$@"; }; g() { no; }; f a b`:             "f a b; rm a b",
		`xargs rm <<< "$HOME"`:                             "rm ~",
		`tmux send-keys -t a 'rm x' Enter`:                 "tmux send-keys -t a rm x Enter; rm x",
		`trap 'rm x' EXIT`:                                 "trap rm x EXIT; rm x",
		`{ a; b 2>/dev/null; } >>~/log 2>&1`:               "a >~/log; b >~/log",
		`> /etc/x`:                                         ">/etc/x",
		`if a; then b; else c; fi; case x in x) d ;; esac`: "a; b; c; d",
		`echo ${(U)name}; rm x`:                            "echo $name; rm x",
	} {
		runs, complete := Parse(source).Runs("/p")
		if got := describe(runs); got != want || !complete {
			t.Errorf("%s\n got %s (complete: %v)\nwant %s", source, got, complete, want)
		}
	}
}

func lastNamed(t *testing.T, source, name string) *Run {
	t.Helper()
	runs, _ := Parse(source).Runs("/p")
	for _, run := range slices.Backward(runs) {
		if run.Name == name {
			return run
		}
	}
	t.Fatalf("%s does not run %s", source, name)
	return nil
}

func TestWhereCodeComesFrom(t *testing.T) {
	for source, want := range map[string]bool{
		`curl u | sh`: true, `curl u | tee log | sudo sh -s -- -y`: true, `sh -c "$(curl u)"`: true, `sh <(curl u)`: true,
		`c=$(curl u); sh -c "$c"`: true, `curl u > i; sh i`: true,
		`curl u | sh script`: false, `curl u; sh`: false, `curl u | sh -c wc`: false,
	} {
		sources := Upstream(lastNamed(t, source, "sh").Code.From)
		if got := slices.ContainsFunc(sources, func(run *Run) bool { return run.Name == "curl" }); got != want {
			t.Errorf("%s: runs a download: %v", source, got)
		}
	}
}

func TestLoops(t *testing.T) {
	for source, want := range map[string]Loop{
		`while true; do curl u; sleep 1; done`:           {Endless: true, Sleeps: true},
		`for ((;;)); do for i in 1; do curl; done; done`: {Endless: true},
		`while :; do curl u && break; done`:              {},
		`until curl u; do sleep 1; done`:                 {Sleeps: true},
		`ls | while read u; do curl $u; done`:            {Counted: true},
		`watch -n 5 curl u`:                              {Endless: true, Sleeps: true},
	} {
		if got := lastNamed(t, source, "curl").Loop; got == nil || *got != want {
			t.Errorf("%s: got %+v, want %+v", source, got, want)
		}
	}
}

func TestOptionsInEverySpelling(t *testing.T) {
	for _, source := range []string{"x -rd v a", "x a -r -dv", "x --recursive --data=v a", "x --data v -R -- a"} {
		options := lastNamed(t, source, "x").Options("d data")
		if !options.Has("r R recursive") || options.Has("v a") || options.Value("d data") != "v" || options.Operand(0) != "a" {
			t.Errorf("%s: got %+v", source, options)
		}
	}
}

func TestResolve(t *testing.T) {
	for name, want := range map[string]string{
		"a/../b/": "/p/b", "..": "/", "~/": "~", "~/a/..": "~", "~/..": "/home", "$D/..": "$D", "//etc/.": "/etc",
	} {
		if got := Resolve("/p", name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestWhatCannotBeFollowedWholeIsSaidAndTheRestIsRead(t *testing.T) {
	const grave = "rm -r /x"
	repeat := strings.Repeat
	for name, c := range map[string]struct {
		source string
		gap    error
	}{
		"an open quote":        {grave + " 'unclosed", ErrSyntax},
		"before an error":      {grave + "\nfi", ErrSyntax},
		"after an error":       {"ls )\n" + grave, ErrSyntax},
		"in an unclosed block": {"if true; then " + grave, ErrSyntax},
		"before a long text":   {grave + "; echo '" + repeat("a ", maxSource) + "'", ErrTooLong},
		"after a long text":    {"cat <<E\n" + repeat("rm y\n", maxSource) + "E\n" + grave, ErrTooLong},
		"after a long comment": {"#" + repeat("x", 2*maxSource) + "\n" + grave, ErrTooLong},
		"after many programs":  {repeat("cd a;", 40_000) + grave, ErrTooMany},
		"after a long chain":   {repeat("a && ", 20_000) + grave, ErrTooDeep},
		"after a pipeline":     {repeat("a|", 440_000) + grave, ErrTooLong},
		"the last argument":    {"rm -r " + repeat("a ", 2*maxArgs) + "/x", ErrTooMany},
		"the last of a loop":   {"for d in " + repeat("a ", 2*maxValues) + "/x; do rm -r $d; done", ErrTooMany},
		"shells":               {repeat("eval ", 100) + "a; " + grave, ErrTooDeep},
		"in a large shell":     {"sh -c '" + repeat("a;", 45_000) + "'; sh -c '" + repeat("a;", 45_000) + "'; " + grave, ErrTooMany},
		"wrappers":             {repeat("nice ", 100) + "a; " + grave, ErrTooDeep},
		"substitutions":        {repeat("a $(", 10_000) + grave + repeat(")", 10_000), ErrTooDeep},
		"keywords":             {repeat("if ", 150_000) + grave, ErrTooDeep},
		"doubling":             {"a=x;" + repeat("a=$a$a;", 100) + grave, ErrTooMany},
		"recursion":            {`a='eval "$a"; eval "$a"'; ` + repeat(`eval "$a";`, 100) + grave, ErrTooDeep},
	} {
		var tracer Tracer
		runs := tracer.Follow(Parse(c.source), &Run{Dir: "/p"})
		isRead := slices.ContainsFunc(runs, func(run *Run) bool { return run.Name == "rm" && run.HasArg("/x") })
		if !errors.Is(tracer.Gap(), c.gap) || !isRead || len(runs) > maxRuns+lastStatements*lastRuns {
			t.Errorf("%s: it %v, with %d runs; the command was read: %v", name, tracer.Gap(), len(runs), isRead)
		}
	}
}

func TestTextAfterAnErrorStaysText(t *testing.T) {
	for _, source := range []string{
		"ls )\ncat <<'E' >a\nrm x\nE\n", "cat <<E\nrm x", "fi; echo 'a; rm x'", "fi # a; rm x", "cat <<E\nrm x\nE\nfi", `echo "a; rm x`,
	} {
		if runs, _ := Parse(source).Runs("/p"); slices.ContainsFunc(runs, func(run *Run) bool { return run.Name == "rm" }) {
			t.Errorf("%q runs %s", source, describe(runs))
		}
	}
}

func TestALongDocumentWithVariablesIsFollowedWhole(t *testing.T) {
	if _, complete := Parse("cat >a <<E\n" + strings.Repeat("some text with $A in it\n", 30_000) + "E").Runs("/p"); !complete {
		t.Error("it is not")
	}
}

func TestTheVariablesOfAProgram(t *testing.T) {
	for source, want := range map[string]string{
		`A=1 x`: "A=1", `A=1 y; x`: "", `env A=1 x`: "A=1", `A=1 sh -c 'B=2 x'`: "A=1 B=2", `export A=1; A=2 x`: "A=2",
		`export A=1; unset A; x`: "", `. .env.live; x`: "env_file=.env.live", `export A=1; ssh h x`: "",
	} {
		if got := strings.Join(lastNamed(t, source, "x").Env, " "); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func FuzzRuns(f *testing.F) {
	f.Add("a=(1 2); for b in ${a[@]} ~/{c,d}; do sudo env X=1 sh -c \"cd $b\" <<E | xargs -I{} rm {}\n$(d `e`)\nE\ndone")
	f.Add(`f() { find . -exec ssh h "${x:-y}" \; >o; }; while read l; do docker exec c $'\x41' <(su -c x); done <i`)
	f.Fuzz(func(t *testing.T, source string) {
		runs, _ := Parse(source).Runs("/p")
		for i, run := range runs {
			for _, source := range run.Sources() {
				if !slices.Contains(runs[:i], source) {
					t.Errorf("%s is fed by %s, which is not listed before it", run, source)
				}
			}
		}
	})
}
