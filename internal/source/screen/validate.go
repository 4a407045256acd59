package screen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
)

var programName = text.LazyRegexp(`^[a-z0-9][a-z0-9_-]*$`)

// checkAlone finds the mistakes that need no other file to be seen.
func (s *source) checkAlone() *FileError {
	d := &s.def
	switch {
	case d.Format < 1:
		return s.at("format").errorf("the file needs 'format: %d'", FormatVersion)
	case !programName().MatchString(d.Program):
		return s.at("program").errorf("'program' must be a short name of lower-case letters, digits and hyphens, not %q", d.Program)
	case d.Kind != "" && d.Kind != KindAgent && d.Kind != KindTool && d.Kind != KindBase:
		return oneOf(s.at("kind"), "kind", d.Kind, []Kind{KindAgent, KindTool, KindBase})
	case slices.Contains(d.Version, nil) || slices.Contains(d.SessionName, nil):
		return s.at("version").errorf("'version' and 'session_name' must not have an empty entry")
	}
	return cmp.Or(s.checkProcess(), uniqueNames(d.Identify), uniqueNames(d.Patterns), uniqueNames(d.Regions),
		uniqueNames(d.Layout.Boxes), s.checkKeysAlone())
}

func uniqueNames[T named](entries []T) *FileError {
	lines := map[string]int{}
	for _, entry := range entries {
		h := entry.header()
		if h.Name == "" {
			return h.Place.errorf("this entry needs a 'name'")
		}
		if line, taken := lines[h.Name]; taken {
			return h.Place.errorf("the name %q is already used on line %d", h.Name, line)
		}
		lines[h.Name] = h.Place.Line
	}
	return nil
}

func oneOf[T ~string](place Place, key string, value T, allowed []T) *FileError {
	if slices.Contains(allowed, value) {
		return nil
	}
	names := make([]string, len(allowed))
	for i, name := range allowed {
		names[i] = string(name)
	}
	problem := fmt.Sprintf("unknown %s %q", key, value)
	if value == "" {
		problem = fmt.Sprintf("'%s' is missing", key)
	}
	return place.errorf("%s; use one of %s", problem, strings.Join(names, ", "))
}

// checkWhole finds what is missing or unknown once the files of a detector are merged.
func (d *definition) checkWhole() *FileError {
	regions := slices.Clone(builtInRegions)
	for _, r := range d.Regions {
		if slices.Contains(regions, regionName(r.Item.Name)) {
			return r.Item.Place.errorf("the region %q is built in; choose another name", r.Item.Name)
		}
		if len(r.Capture) == 0 || slices.Contains(r.Capture, nil) {
			return r.Item.Place.errorf("the region %q needs a list of expressions under 'capture'", r.Item.Name)
		}
		if err := oneOf(r.Item.Place, "from", r.From, regions); err != nil {
			return err
		}
		regions = append(regions, regionName(r.Item.Name))
	}
	for _, b := range d.Layout.Boxes {
		if b.Prompt == nil {
			return b.Item.Place.errorf("the box %q needs a 'prompt'", b.Item.Name)
		}
	}
	for _, s := range d.Identify {
		if err := s.Test.check(s.Item, regions); err != nil {
			return err
		}
		if s.Confidence <= 0 || s.Confidence > 1 {
			return s.Item.Place.errorf("%q needs a 'confidence' above 0 and up to 1", s.Item.Name)
		}
	}
	for _, p := range d.Patterns {
		if err := cmp.Or(p.Test.check(p.Item, regions), p.check()); err != nil {
			return err
		}
	}
	return d.Keys.check(regions)
}

func (t *test) check(of item, regions []regionName) *FileError {
	if t.Condition.Match == nil && t.Condition.Contains == nil {
		return of.Place.errorf("%q has no 'match' or 'contains', and there is no entry of that name to change", of.Name)
	}
	for _, c := range slices.Concat([]condition{t.Condition}, t.And, t.Unless) {
		if (c.Match == nil) == (c.Contains == nil) {
			return of.Place.errorf("each condition of %q needs either 'match' or 'contains'", of.Name)
		}
		if err := oneOf(of.Place, "region", c.Region, regions); err != nil {
			return err
		}
		for _, name := range c.Style {
			if err := oneOf(of.Place, "style", name, styleNames); err != nil {
				return err
			}
		}
	}
	return nil
}

const mostWeight = 1000

func (p *pattern) check() *FileError {
	place, name := p.Item.Place, p.Item.Name
	if err := oneOf(place, "state", p.State, []agent.State{agent.Idle, agent.Working, agent.Blocked, agent.Error}); err != nil {
		return err
	}
	switch {
	case p.Weight == nil || *p.Weight < 0 || *p.Weight > mostWeight:
		return place.errorf("%q needs a 'weight' from 0 to %d", name, mostWeight)
	case slices.Contains(p.Question, nil) || slices.Contains(p.Subject, nil):
		return place.errorf("%q has an empty entry under 'question' or 'subject'", name)
	case p.Dialog != "" && p.State != agent.Blocked:
		return place.errorf("%q names a dialog, so its state must be blocked", name)
	case p.Dialog != "" && !slices.Contains(agent.DialogKinds, p.Dialog):
		return oneOf(place, "dialog", p.Dialog, agent.DialogKinds)
	case p.Screen != "":
		return oneOf(place, "screen", p.Screen, agent.Screens)
	}
	return nil
}
