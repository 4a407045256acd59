package acceptance

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	base    = []string{"agent", "text"}
	sources = slices.Concat(base, []string{"source"})
	lower   = slices.Concat(sources, []string{"judge", "store", "config", "program", "act", "history"})

	// mayImport is the table in docs/architecture.md. A layer may also import itself.
	mayImport = map[string][]string{
		"agent": nil, "text": nil,
		"source": base, "judge": base, "store": base, "config": base,
		"program": sources, "act": sources,
		"history": lower, "watch": lower,
		"api":    slices.Concat(lower, []string{"watch"}),
		"fleet":  slices.Concat(lower, []string{"watch", "api"}),
		"daemon": slices.Concat(lower, []string{"watch", "api", "fleet"}),
		"doctor": slices.Concat(lower, []string{"watch", "api", "fleet", "daemon", "reach"}),
		"demo":   slices.Concat(lower, []string{"watch", "api", "daemon"}),
		"reach":  slices.Concat(lower, []string{"watch", "api", "fleet", "daemon"}),
		"ui":     slices.Concat(lower, []string{"watch", "api", "fleet", "daemon", "doctor", "demo", "reach"}),
		"lab":    lower, "acceptance": nil,
	}

	// impure are the packages through which a judge could reach files, processes or the network.
	impure = []string{"os", "os/exec", "io/fs", "net/http", "syscall", "database/sql"}
	// mayRunPrograms are the only packages that start another program.
	mayRunPrograms = []string{"source/tmux", "source/proc", "act", "daemon", "demo", "lab"}
)

func TestImportsFollowTheLayers(t *testing.T) {
	files := 0
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		files++
		for _, spec := range file.Imports {
			if name := strings.TrimPrefix(path, "../"); !allowed(name, strings.Trim(spec.Path.Value, `"`)) {
				t.Errorf("%s must not import %s", name, spec.Path.Value)
			}
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
}

func allowed(file, imported string) bool {
	layer, _, _ := strings.Cut(file, "/")
	if ours, isOurs := strings.CutPrefix(imported, "agentwatch/internal/"); isOurs {
		target, _, _ := strings.Cut(ours, "/")
		if target == "pause" {
			return layer != "judge" && !slices.Contains(base, layer)
		}
		if strings.HasPrefix(file, "ui/tui/") || strings.HasPrefix(file, "ui/web/") {
			return target == "api" || slices.Contains(base, target)
		}
		return target == layer || slices.Contains(mayImport[layer], target)
	}
	if imported == "os/exec" {
		return slices.ContainsFunc(mayRunPrograms, func(dir string) bool { return strings.HasPrefix(file, dir+"/") })
	}
	return layer != "judge" && layer != "agent" || !slices.Contains(impure, imported)
}
