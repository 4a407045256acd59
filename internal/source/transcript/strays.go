package transcript

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// WalkLogs is WalkAll for a program's folders of logs. It also lists a log that was packed with gzip or zstd, and
// reports the files that seem to be logs of an unknown kind. Those for which expected holds are known to be none.
func WalkLogs(roots []string, wanted, expected func(path string) bool) ([]Log, error) {
	var others []string
	logs, err := WalkAll(roots, func(path string) bool {
		if wanted(path) || isPackedLog(path, wanted) {
			return true
		}
		if expected == nil || !expected(path) {
			others = append(others, path)
		}
		return false
	})
	return logs, errors.Join(err, Strays(others))
}

// PickLogs is WalkLogs for a list of files.
func PickLogs(paths []string, wanted func(path string) bool) ([]Log, error) {
	var logs, others []string
	for _, path := range paths {
		if wanted(path) || isPackedLog(path, wanted) {
			logs = append(logs, path)
		} else {
			others = append(others, path)
		}
	}
	return FileLogs(logs), Strays(others)
}

// isPackedLog prefers the plain file while it exists beside its packed copy.
func isPackedLog(path string, wanted func(path string) bool) bool {
	plain := Unpacked(path)
	return plain != path && wanted(plain) && !exists(plain)
}

// Unpacked is the path of a log before it was packed in a way that can be read.
func Unpacked(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path, ".zst"), ".gz")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// harmless are the endings of documents, pictures, locks, backups and SQLite's side files.
var harmless = strings.Fields(`.md .txt .log .out .output .html .csv .pdf .diff .patch .png .jpg .jpeg .gif .webp .svg
	.wav .mp3 .mp4 .lock .pid .tmp .temp .part .swp .bak .backup .old .orig .save ~ -wal -shm -journal`)

func isHarmless(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	if Suffix(harmless...)(name) || name[0] == '.' || isScrubbedCopy(name) {
		return true
	}
	// A name such as x.jsonl.xz or x.jsonl.1 is a copy if the original is there.
	original := strings.TrimSuffix(path, filepath.Ext(path))
	isCopy := filepath.Ext(original) != "" && exists(original)
	return isCopy || strings.Contains(name, ".tmp") || strings.Contains(name, ".bak")
}

// Strays reports the files that seem to be logs of an unknown kind: they are not text, or hold a model's answers.
func Strays(paths []string) error {
	var problems []error
	for _, path := range paths {
		if isHarmless(path) {
			continue
		}
		if log, err := FileLog(path); err == nil && seemsLog(path) {
			kind := kindOf(strings.ToLower(filepath.Base(path)))
			problems = append(problems, NotUnderstood(log, "the folder of logs has a new kind of file, "+kind))
		}
	}
	return errors.Join(problems...)
}

func seemsLog(path string) bool {
	sample, _ := readSample(path, window{size: 64 << 10}) // a damaged gzip file gives nothing
	if len(sample.Head) == 0 {
		return false
	}
	start := sample.Head[:min(len(sample.Head), 512)]
	start = start[:max(0, len(start)-utf8.UTFMax)] // the last character may be cut
	binary := bytes.IndexByte(start, 0) >= 0 || bytes.Count(bytes.ToValidUTF8(start, []byte{0}), []byte{0}) > 1
	packed := slices.Contains(packings, filepath.Ext(path))
	return binary || packed || CountsTokens(sample.Head) || answerMark.Match(sample.Head)
}

var packings = strings.Fields(".xz .bz2 .br .lz4 .lzma .sz .zstd .zip .7z .enc .age")

// kindOf gives a file's endings, without the ids and dates that may stand between them.
func kindOf(name string) string {
	endings := slices.DeleteFunc(strings.Split(name, ".")[1:], func(ending string) bool {
		return len(ending) > 8 || ending == "" || ending[0] < 'a' || ending[0] > 'z'
	})
	if len(endings) == 0 {
		return "without an ending"
	}
	return "*." + strings.Join(endings[max(0, len(endings)-2):], ".")
}
