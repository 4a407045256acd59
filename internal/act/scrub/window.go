package scrub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	windowSize = 1 << 20
	overlap    = 32 << 10 // more than the longest secret with its name
)

// window is a piece of the input. Only text[from:to] is new; the rest lets a secret at either edge be seen whole.
type window struct {
	text     string
	from, to int
}

// eachWindow calls visit for successive windows. visit returns how far it got, which may be beyond window.to. The
// windows have the same texts each time.
func eachWindow(ctx context.Context, in io.Reader, visit func(window) (int, error)) error {
	buffer := make([]byte, windowSize)
	filled, from := 0, 0
	for ctx.Err() == nil {
		n, err := io.ReadFull(in, buffer[filled:])
		filled += n
		last := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !last {
			return err
		}
		w := window{text: string(buffer[:filled]), from: from, to: filled}
		if !last {
			w.to -= overlap
		}
		done, err := visit(w)
		if err != nil || last {
			return err
		}
		filled, from = copy(buffer, buffer[w.to-overlap:filled]), overlap+done-w.to
	}
	return ctx.Err()
}

// notText lists the formats in which a search of the bytes would miss secrets.
var notText = []struct{ signature, format, fix string }{
	{"\x1f\x8b", "compressed with gzip", "pipe 'gzip -dc FILE' into 'agentwatch scrub -'"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd", "pipe 'zstd -dc FILE' into 'agentwatch scrub -'"},
	{"\xfd7zXZ", "compressed with xz", "pipe 'xz -dc FILE' into 'agentwatch scrub -'"},
	{"BZh91AY", "compressed with bzip2", "pipe 'bzip2 -dc FILE' into 'agentwatch scrub -'"},
	{"PK\x03\x04", "a zip archive", "unpack it and scrub each file"},
	{"%PDF-", "a PDF", "export it as text first"},
	{"SQLite format 3", "an SQLite database", "pipe 'sqlite3 FILE .dump' into 'agentwatch scrub -'"},
	{"\xff\xfe", "UTF-16", "pipe 'iconv -f UTF-16 -t UTF-8 FILE' into 'agentwatch scrub -'"},
	{"\xfe\xff", "UTF-16", "pipe 'iconv -f UTF-16 -t UTF-8 FILE' into 'agentwatch scrub -'"},
}

func requireText(w window) error {
	for _, known := range notText {
		if w.from == 0 && strings.HasPrefix(w.text, known.signature) {
			return fmt.Errorf("it is %s, which would hide its secrets; %s", known.format, known.fix)
		}
	}
	if strings.Contains(w.text, "\x00") || mostlyUnprintable(w.text) {
		return errors.New(`it holds binary data, which would hide its secrets; convert it to text first (tr -d '\000' drops stray zero bytes)`)
	}
	return nil
}

// mostlyUnprintable catches compressed data that has no signature and happens to have no zero byte.
func mostlyUnprintable(text string) bool {
	sample, controls := text[:min(len(text), 4096)], 0
	for i := range len(sample) {
		if c := sample[i]; c < '\a' || c > 0x0f && c < ' ' && c != 0x1b {
			controls++
		}
	}
	return controls > 2 && controls*25 > len(sample)
}
