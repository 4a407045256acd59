package metrics

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The text format is written here, because Prometheus's client library does a millisecond of work when a program
// starts, and each of an agent's tool calls starts this one.

const contentType = "text/plain; version=0.0.4; charset=utf-8"

// family is one metric with all its series.
type family struct {
	name, kind, help string
	labels           []string
	series           map[string]float64 // by the labels as they are written
}

func newFamily(kind, name, help string, labels ...string) *family {
	return &family{name: name, kind: kind, help: help, labels: labels, series: map[string]float64{}}
}

func counter(name, help string, labels ...string) *family {
	return newFamily("counter", name, help, labels...)
}

func gauge(name, help string, labels ...string) *family {
	return newFamily("gauge", name, help, labels...)
}

// add takes one value for each of the family's labels.
func (f *family) add(amount float64, values ...string) *family {
	var pairs []string
	for i, label := range f.labels {
		if values[i] == "" { // Prometheus takes an empty label for none
			continue
		}
		// JSON and Go know more escapes than the three of this format.
		value := strings.ReplaceAll(strings.ToValidUTF8(values[i], "?"), `\`, `\\`)
		pairs = append(pairs, label+`="`+strings.ReplaceAll(strings.ReplaceAll(value, `"`, `\"`), "\n", `\n`)+`"`)
	}
	key := ""
	if len(pairs) > 0 {
		key = "{" + strings.Join(pairs, ",") + "}"
	}
	f.series[key] += amount
	return f
}

func number(value float64) string { return strconv.FormatFloat(value, 'g', -1, 64) }

func (f *family) write(out *bytes.Buffer) {
	if len(f.series) == 0 {
		return
	}
	fmt.Fprintf(out, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", f.name, f.help, f.kind)
	for _, labels := range slices.Sorted(maps.Keys(f.series)) {
		fmt.Fprintf(out, "%s%s %s\n", f.name, labels, number(f.series[labels]))
	}
}

// histogram has no labels.
type histogram struct {
	name, help string
	bounds     []float64
	atMost     []int
	count      int
	sum        float64
}

func newHistogram(name, help string, bounds ...float64) *histogram {
	return &histogram{name: name, help: help, bounds: bounds, atMost: make([]int, len(bounds))}
}

func (h *histogram) observe(value float64) {
	h.count++
	h.sum += value
	for i, bound := range h.bounds {
		if value <= bound {
			h.atMost[i]++
		}
	}
}

func (h *histogram) write(out *bytes.Buffer) {
	fmt.Fprintf(out, "# HELP %s %s\n# TYPE %[1]s histogram\n", h.name, h.help)
	for i, bound := range h.bounds {
		fmt.Fprintf(out, "%s_bucket{le=%q} %d\n", h.name, number(bound), h.atMost[i])
	}
	fmt.Fprintf(out, "%s_bucket{le=\"+Inf\"} %d\n%[1]s_sum %[3]s\n%[1]s_count %[2]d\n", h.name, h.count, number(h.sum))
}

// other stands for the values of a label that are past its limit.
const other = "other"

// bounded keeps a label whose values come from outside to the first few that it meets.
type bounded struct {
	most  int
	known []string
}

func (b *bounded) of(value string) string {
	if !slices.Contains(b.known, value) {
		if len(b.known) == b.most {
			return other
		}
		b.known = append(b.known, value)
	}
	return value
}
