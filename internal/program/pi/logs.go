package pi

import (
	"path/filepath"

	"agentwatch/internal/source/transcript"
)

// Transcript is pi's session format.
var Transcript = &transcript.Format{
	Program:   "pi",
	Find:      findLogs,
	Recognise: Recognise,
	NewParser: func(_ transcript.Log, recorder *transcript.Recorder) transcript.Parser {
		return NewParser(recorder, Dialect{Tools: Tools, NewestVersion: 3})
	},
}

// Home is the folder of one account.
var Home = &transcript.Home{
	Program: "pi", Variable: "PI_CODING_AGENT_DIR", Usual: ".pi/agent",
	Logs: []string{"sessions"},
}

func findLogs(places transcript.Places) ([]transcript.Log, error) {
	return transcript.WalkLogs([]string{
		filepath.Join(places.Expand(places.Dir("PI_CODING_AGENT_DIR", ".pi", "agent")), "sessions"),
		places.Expand(places.Getenv("PI_CODING_AGENT_SESSION_DIR")),
	}, transcript.Suffix(".jsonl"), nil)
}

// Recognise reports whether a file is a session of pi or of a program built on it.
func Recognise(sample transcript.Sample) bool {
	for line := range sample.Lines() {
		switch kind := line.Get("type"); {
		case kind.Is("session") && line.Get("id").IsString() && line.Get("cwd").IsString():
			return true
		case kind.Is("message") && (line.Get("message", "stopReason").Exists() || line.Get("message", "role").Is("toolResult")):
			return true
		}
	}
	return false
}
