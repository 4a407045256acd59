package cost

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

//go:embed windows.tsv
var windowsTSV string

// windows are a model's sizes of context window. larger is 0 unless it runs with either, by plan or by choice.
type windows struct{ usual, larger int64 }

var builtinWindows = sync.OnceValue(func() map[string]windows {
	table := map[string]windows{}
	_, rows, _ := strings.Cut(windowsTSV, "\n")
	for row := range strings.Lines(rows) {
		cells := strings.Split(row, "\t")
		usual, _ := strconv.ParseInt(cells[1], 10, 64)
		larger, _ := strconv.ParseInt(cells[2], 10, 64)
		table[normalise(cells[0])] = windows{usual, larger}
	}
	return table
})

// Window is the size of a model's context window, or 0 if that would be a guess. peak is the most tokens that the
// context has held. For a model with two sizes, only a peak past the smaller or the suffix [1m] tells which it has.
func Window(model string, peak int64) int64 {
	const million = 1_000_000
	known := builtinWindows()[undated(normalise(model))]
	if peak > known.usual && strings.Contains(model, "claude") {
		known = windows{200_000, million} // every Claude model so far has one of the two
	}
	size := known.usual
	switch {
	case strings.HasSuffix(strings.ToLower(model), "[1m]"):
		size = million
	case known.larger > 0 && peak <= known.usual:
		return 0
	case known.larger > 0:
		size = known.larger
	}
	if peak > size {
		return 0 // the table is wrong for this provider
	}
	return size
}
