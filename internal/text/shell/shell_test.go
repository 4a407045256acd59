package shell

import (
	"reflect"
	"strings"
	"testing"
)

func TestPipelines(t *testing.T) {
	for source, want := range map[string]string{
		`npm test 2>&1 | tail -5`:                     "npm,test | tail,-5",
		`cd "my dir" && git commit -m 'rm -rf /'; ls`: "cd,my dir; git,commit,-m,rm -rf /; ls",
		`echo "$(cat a\ b | wc)" $HOME`:               `echo,$(cat a\ b | wc),$HOME; cat,a b | wc`,
		`for f in *; do (rm "$f"); done`:              "rm,$f",
		"ls\necho 'unclosed":                          "ls",
		`export A="b c"`:                              "export,A=b c",
	} {
		var pipelines []string
		for _, pipeline := range Parse(source).Pipelines() {
			var commands []string
			for _, command := range pipeline {
				commands = append(commands, strings.Join(command.Args, ","))
			}
			pipelines = append(pipelines, strings.Join(commands, " | "))
		}
		if got := strings.Join(pipelines, "; "); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestRedirects(t *testing.T) {
	got := Parse("A=1 cat >out 2>&1 <<'EOF'\nrm -rf /\nEOF").Commands()
	want := []Command{{Args: []string{"cat"}, Env: []string{"A=1"}, Redirects: []Redirect{
		{Op: ">", Target: "out"}, {Op: ">&", Target: "1"}, {Op: "<<", Target: "EOF", Body: "rm -rf /\n"},
	}}}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	if redirects := got[0].Redirects; !redirects[0].WritesFile() || redirects[1].WritesFile() {
		t.Error("only the first redirection writes a file")
	}
}

func TestJoinGivesTheSameArguments(t *testing.T) {
	args := []string{"grep", "it's $x", "", "a|b"}
	if got := Parse(Join(args)).Commands(); len(got) != 1 || !reflect.DeepEqual(got[0].Args, args) {
		t.Errorf("got %+v", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a=(1 2) b | c <<E\n$(d `e`)\nE")
	f.Fuzz(func(t *testing.T, source string) {
		for _, pipeline := range Parse(source).Pipelines() {
			if len(pipeline) == 0 {
				t.Error("an empty pipeline")
			}
		}
	})
}
