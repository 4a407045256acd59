package lab

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/goccy/go-yaml"
)

// WithoutBusyPatterns writes a config folder in which the program's detector has lost every pattern for work, as it
// would with a version that shows work in a new way. It returns the variable that makes agentwatch use that folder.
func (l *Lab) WithoutBusyPatterns(program string) string {
	l.t.Helper()
	root, err := moduleRoot()
	l.check(err)
	overlay := fmt.Sprintf("format: 1\nprogram: %s\npatterns:\n", program)
	seen := map[string]bool{}
	for name := program; name != ""; {
		data, err := os.ReadFile(filepath.Join(root, "internal/program", name, "screen.yaml"))
		l.check(err)
		var detector struct {
			Extends  string
			Patterns []struct{ Name, State string }
		}
		l.check(yaml.Unmarshal(data, &detector))
		for _, pattern := range detector.Patterns {
			if pattern.State == "working" && !seen[pattern.Name] {
				seen[pattern.Name] = true
				overlay += fmt.Sprintf("  - {name: %s, disabled: true}\n", pattern.Name)
			}
		}
		name = detector.Extends
	}
	const folder = Home + "/without-busy-patterns"
	l.WriteFile(folder+"/agentwatch/detectors/"+program+".yaml", overlay)
	return "XDG_CONFIG_HOME=" + folder
}
