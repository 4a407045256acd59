package transcript

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"iter"

	"agentwatch/internal/text/rawjson"
)

// window is a part of a file.
type window struct {
	afterFirstLine bool
	size           int
}

// sampleWindows are tried in turn, since a log may open with a huge line such as a pasted image.
var sampleWindows = []window{{size: 256 << 10}, {afterFirstLine: true, size: 256 << 10}, {size: 64 << 20}}

// Sample is the start of a file, for recognising it.
type Sample struct {
	Path string
	Head []byte // decompressed and without a byte order mark; it may end in the middle of a line
}

// Lines yields the lines of the sample that start as JSON objects. The last may be cut short; Get still finds the
// members before the cut.
func (s Sample) Lines() iter.Seq[rawjson.Value] {
	return func(yield func(rawjson.Value) bool) {
		for line := range bytes.Lines(s.Head) {
			if value := rawjson.Value(trimLine(line)); value.IsObject() && !yield(value) {
				return
			}
		}
	}
}

// rewritten says how an editor or a formatter has taken a log's lines away, and how to get them back.
func (s Sample) rewritten() string {
	first, _, hasLines := bytes.Cut(s.Head, []byte("\n"))
	switch {
	case !hasLines && bytes.Contains(s.Head, []byte("}\r{")):
		return `ends its lines with a carriage return alone; convert it with tr '\r' '\n'`
	case string(bytes.TrimSpace(first)) == "{" && (bytes.Contains(s.Head, []byte("\n}\n{")) || bytes.Contains(s.Head, []byte("\n}\r\n{"))):
		return "spreads each record over many lines; put them back on one each with 'jq -c .'"
	}
	return ""
}

// disguised says what may keep a file that no format recognises from being a log.
func (s Sample) disguised() string {
	switch document := s.Document(); {
	case bytes.HasPrefix(s.Head, []byte("SQLite format")):
	case bytes.IndexByte(s.Head[:min(len(s.Head), 512)], 0) >= 0:
		return "it is not UTF-8 text, so unpack or convert it first"
	case document.IsArray() && bytes.HasPrefix(bytes.TrimSpace(document[1:]), []byte("{")):
		return "it is one JSON array, which \"jq -c '.[]'\" turns back into lines"
	}
	return ""
}

func readSample(path string, part window) (Sample, error) {
	file, err := openFile(path)
	if err != nil {
		return Sample{}, err
	}
	defer file.Close()
	source := bufio.NewReaderSize(file, chunkSize)
	if part.afterFirstLine {
		skipLine(source)
	}
	head, err := io.ReadAll(io.LimitReader(source, int64(part.size)))
	if err != nil && len(head) == 0 {
		return Sample{}, fmt.Errorf("reading %s: %w", path, err)
	}
	return Sample{Path: path, Head: bytes.TrimPrefix(head, byteOrderMark)}, nil
}

// FirstLine is the first JSON line of a file, or its start if it is very long. It is empty if there is none.
func FirstLine(path string) rawjson.Value {
	sample, _ := readSample(path, sampleWindows[0])
	for line := range sample.Lines() {
		return line
	}
	return nil
}
