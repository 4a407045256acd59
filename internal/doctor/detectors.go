package doctor

import (
	"context"
	"errors"

	"agentwatch/internal/source/screen"
)

func (x *exam) examineDetectors(context.Context) []Result {
	detectors, problems := x.detectors()
	own := 0
	for _, info := range detectors.Infos() {
		own += len(info.Files)
	}
	results := []Result{fine("%s are known", counted(len(detectors.Agents()), "agent"))}
	if own > 0 {
		results[0].Message += ", with " + counted(own, "file") + " of your own"
	}
	for _, err := range problems {
		fix := "make it readable, or move it away"
		if _, ok := errors.AsType[*screen.FileError](err); ok {
			fix = "correct that line, or move the file away"
		}
		results = append(results, problem(Failed, "left out: "+err.Error(), fix))
	}
	return results
}
