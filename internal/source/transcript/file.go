package transcript

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"hash/crc64"
	"io"
	"os"
	"sync"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	zstdMagic     = []byte{0x28, 0xB5, 0x2F, 0xFD}
	gzipMagic     = []byte{0x1F, 0x8B}
	byteOrderMark = []byte("\uFEFF")
)

// file reads a log as UTF-8, also when it is compressed or UTF-16.
type file struct {
	io.Reader
	raw          *os.File
	decompressor *zstd.Decoder
}

func openFile(path string) (*file, error) {
	raw, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &file{Reader: raw, raw: raw}
	magic := make([]byte, len(zstdMagic))
	_, _ = raw.ReadAt(magic, 0) // a shorter file is plain, and a broken one fails at the next read
	switch {
	case bytes.Equal(magic, zstdMagic):
		f.decompressor, err = zstd.NewReader(raw, zstd.WithDecoderConcurrency(1))
		if err != nil {
			_ = raw.Close()
			return nil, fmt.Errorf("decompressing %s: %w", path, err)
		}
		f.Reader = f.decompressor
	case bytes.HasPrefix(magic, gzipMagic):
		if f.Reader, err = gzip.NewReader(raw); err != nil {
			_ = raw.Close()
			return nil, fmt.Errorf("decompressing %s: %w", path, err)
		}
	case bytes.HasPrefix(magic, []byte{0xFF, 0xFE}), bytes.HasPrefix(magic, []byte{0xFE, 0xFF}):
		f.Reader = transform.NewReader(raw, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder())
	}
	return f, nil
}

func (f *file) Close() error {
	if f.decompressor != nil {
		f.decompressor.Close()
	}
	return f.raw.Close()
}

// seekable reports whether offsets in the text are offsets in the file.
func (f *file) seekable() bool { return f.Reader == io.Reader(f.raw) }

const fingerprintSpan = 1024

var checksumTable = sync.OnceValue(func() *crc64.Table { return crc64.MakeTable(crc64.ECMA) })

// fingerprint sums the first and the last bytes before end. A file that only grew keeps it.
func (f *file) fingerprint(end int64) uint64 {
	span := make([]byte, min(end, fingerprintSpan))
	var sum uint64
	for _, start := range []int64{0, end - int64(len(span))} {
		n, _ := f.raw.ReadAt(span, start) // a short read gives another sum, which is the answer
		sum = crc64.Update(sum, checksumTable(), span[:n])
	}
	return sum
}

// ReadFile gives a whole document as UTF-8 without a byte order mark, for a format's Load.
func ReadFile(path string) ([]byte, error) {
	f, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, MaxLine+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxLine {
		return nil, fmt.Errorf("%s is larger than %d MB, the limit for a log that cannot be streamed", path, MaxLine>>20)
	}
	return bytes.TrimPrefix(data, byteOrderMark), nil
}
