package transcript

import (
	"bufio"
	"context"
	"io"

	"agentwatch/internal/agent"
)

// ReadEnd passes emit the entries of about the last size bytes of a log, and reports whether that was all of it. The
// first line is read as well, since it describes the session. Step numbers and usage mean nothing in a part.
// The reader goes on from there.
func ReadEnd(ctx context.Context, log Log, size int64, emit func(agent.Entry)) (r *Reader, whole bool, err error) {
	r = NewReader(log, Steps)
	if r.parser != nil && log.Size > size {
		r.recorder.emit = func(agent.Entry) {}
		if err := r.skipTo(log.Size - size); err != nil {
			return r, false, err
		}
	}
	whole = r.offset == 0
	return r, whole, r.Read(ctx, emit)
}

// skipTo parses the first line and moves on to the offset. The rest of the line that it lands in is skipped as torn.
func (r *Reader) skipTo(offset int64) error {
	f, err := openFile(r.log.Path)
	if err != nil {
		return err
	}
	defer f.Close()
	if !f.seekable() {
		return nil
	}
	// Without a line end before the offset there is nothing to skip.
	if first, err := bufio.NewReader(io.LimitReader(f, min(offset, MaxLine))).ReadBytes('\n'); err == nil {
		if first = trimLine(first[:len(first)-1]); len(first) > 0 {
			r.parser.Line(first)
		}
		r.offset, r.fingerprint, r.partial = offset, f.fingerprint(offset), true
	}
	return nil
}
