package screen

import (
	"cmp"
	"slices"

	"agentwatch/internal/agent"
)

// LeastConfidence is what a detector's claim to a screen must exceed.
const LeastConfidence = 0.5

// Generic is the detector for an agent that has none of its own.
const Generic = "generic"

// convincing is the confidence at which a claim with a live box ends the search.
const convincing = 0.9

// Catalog is all detectors, highest priority first. It must hold Generic and agent.Other.
type Catalog []Detector

// Find returns the program's detector, or nil.
func (c Catalog) Find(program string) Detector {
	if i := slices.IndexFunc(c, func(d Detector) bool { return d.Info().Program == program }); i >= 0 {
		return c[i]
	}
	return nil
}

// ForCommand returns the detector of the program that a process runs, or nil.
func (c Catalog) ForCommand(command Command) (Detector, Role) {
	command = command.withNames()
	for _, d := range c {
		if role := d.Runs(command); role != RoleNone {
			return d, role
		}
	}
	return nil, RoleNone
}

// Read finds the program, by the pane's command if that tells and otherwise by the screen, and then its state.
func (c Catalog) Read(s *Screen) Reading {
	d, id := c.identify(s)
	reading := d.Read(s)
	reading.ProgramConfidence = id.Confidence
	reading.Matches = append(id.Matches, reading.Matches...)
	return reading
}

// ReadAs reads the screen as this program's. One without a detector gets the generic one.
func (c Catalog) ReadAs(program string, s *Screen) Reading {
	reading := cmp.Or(c.Find(program), c.Find(Generic)).Read(s)
	reading.Program, reading.ProgramConfidence = program, 1
	return reading
}

func (c Catalog) identify(s *Screen) (Detector, Identity) {
	if s.Command != "" {
		if d, _ := c.ForCommand(Command{Paths: []string{s.Command}}); d != nil {
			match := Match{Pattern: "command", Confidence: 1, Reason: "The pane runs this program", Region: "command", Text: s.Command}
			return d, Identity{Confidence: 1, Matches: []Match{match}}
		}
	}
	best, claim := c.Find(agent.Other), Identity{}
	for _, d := range c {
		id := d.Identify(s)
		// A pane that runs some other command is not at a shell's prompt, whatever that command prints.
		if id.Confidence <= LeastConfidence || s.Command != "" && d.Info().Program == agent.Shell && !mayShowShell(s.Command) {
			continue
		}
		if id.Footing > claim.Footing || id.Footing == claim.Footing && id.Confidence > claim.Confidence {
			best, claim = d, id
		}
		if claim.Footing == FootingBox && claim.Confidence >= convincing {
			break
		}
	}
	return best, claim
}

// Infos describes every detector.
func (c Catalog) Infos() []Info {
	infos := make([]Info, len(c))
	for i, d := range c {
		infos[i] = d.Info()
	}
	return infos
}

// Agents is the part of the catalog that stands for agents.
func (c Catalog) Agents() Catalog {
	return slices.DeleteFunc(slices.Clone(c), func(d Detector) bool { return d.Info().Kind != KindAgent })
}
