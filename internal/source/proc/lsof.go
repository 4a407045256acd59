package proc

import (
	"path"
	"strconv"
	"strings"
)

// parseLsof reads the output of `lsof -F pfn`: a line a field, named by its first letter.
func parseLsof(output string) map[int]Open {
	files := map[int]Open{}
	pid, descriptor := 0, ""
	for row := range strings.Lines(output) {
		value := strings.TrimSuffix(row[1:], "\n")
		switch row[0] {
		case 'p':
			pid, _ = strconv.Atoi(value)
		case 'f':
			descriptor = value
		case 'n':
			open := files[pid]
			if _, err := strconv.Atoi(descriptor); err == nil && path.IsAbs(value) {
				open.Files = append(open.Files, value)
			} else if descriptor == "cwd" {
				open.Dir = value
			}
			files[pid] = open
		}
	}
	return files
}
