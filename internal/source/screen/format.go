package screen

import "agentwatch/internal/agent"

// FormatVersion is the newest detector format that this build reads. docs/detector-format.md describes it.
const FormatVersion = 1

// definition is a detector file. A field that is left out keeps the value of the detector that the file changes or
// extends, so every field's zero value means "not given".
type definition struct {
	Format   int    `yaml:"format"`
	Program  string `yaml:"program"`
	Name     string `yaml:"name"`
	Extends  string `yaml:"extends"`
	Kind     Kind   `yaml:"kind"`
	Priority *int   `yaml:"priority"`

	Recorded []Release `yaml:"recorded"`

	Process     processRule `yaml:"process"`
	Identify    []sign      `yaml:"identify"`
	Version     []*expr     `yaml:"version"`
	SessionName []*expr     `yaml:"session_name"`

	Layout   layoutRule   `yaml:"layout"`
	Regions  []regionRule `yaml:"regions"`
	Patterns []pattern    `yaml:"patterns"`
	Keys     keysRule     `yaml:"keys"`
}

// Kind says what a detector stands for.
type Kind string

// The kinds of detector.
const (
	KindAgent Kind = "agent"
	KindTool  Kind = "tool" // a program that is not an agent, such as a shell
	KindBase  Kind = "base" // only there to be extended
)

// item is what the entries of a list have in common: a later file finds them by name.
type item struct {
	Name     string `yaml:"name"`
	Disabled *bool  `yaml:"disabled"`
	// Place is where the entry was last written.
	Place Place `yaml:"-"`
}

// condition looks for text in one region.
type condition struct {
	Region   regionName  `yaml:"region"`
	Match    *expr       `yaml:"match"`
	Contains *phrase     `yaml:"contains"`
	Style    []styleName `yaml:"style"`
}

// phrase is literal text, matched like an expr.
type phrase expr

// test is a condition with those that must and must not hold beside it.
type test struct {
	Condition condition   `yaml:",inline"`
	And       []condition `yaml:"and"`
	Unless    []condition `yaml:"unless"`
	Reason    string      `yaml:"reason"`
}

// sign is evidence that a screen is this program's.
type sign struct {
	Item       item    `yaml:",inline"`
	Test       test    `yaml:",inline"`
	Confidence float64 `yaml:"confidence"`
}

// pattern is evidence for a state.
type pattern struct {
	Item      item         `yaml:",inline"`
	Test      test         `yaml:",inline"`
	State     agent.State  `yaml:"state"`
	Weight    *int         `yaml:"weight"`
	Detail    string       `yaml:"detail"`
	Screen    agent.Screen `yaml:"screen"`
	Tentative *bool        `yaml:"tentative"`

	Dialog   agent.DialogKind `yaml:"dialog"`
	Question []*expr          `yaml:"question"`
	Subject  []*expr          `yaml:"subject"`
}

// regionRule cuts a region of the detector's own out of another.
type regionRule struct {
	Item    item       `yaml:",inline"`
	From    regionName `yaml:"from"`
	Capture []*expr    `yaml:"capture"`
}

type layoutRule struct {
	Scrollbar   string     `yaml:"scrollbar"`
	Decoration  string     `yaml:"decoration"`
	BoxHasFocus *expr      `yaml:"box_has_focus"`
	Boxes       []boxRule  `yaml:"boxes"`
	Placeholder *expr      `yaml:"placeholder"`
	Suggestions *bool      `yaml:"suggestions"`
	Entry       *expr      `yaml:"entry"`
	Status      *expr      `yaml:"status"`
	Skip        *expr      `yaml:"skip"`
	NotWork     *expr      `yaml:"not_work"`
	Dialog      dialogRule `yaml:"dialog"`
}

// boxRule is one shape of the input box. Each expression is matched against single lines.
type boxRule struct {
	Item        item  `yaml:",inline"`
	Header      *expr `yaml:"header"`
	Top         *expr `yaml:"top"`
	Prompt      *expr `yaml:"prompt"`
	Body        *expr `yaml:"body"`
	Bottom      *expr `yaml:"bottom"`
	Footer      *expr `yaml:"footer"`
	FooterLines int   `yaml:"footer_lines"`
	Not         *expr `yaml:"not"`
	Trim        *expr `yaml:"trim"`
	InfoLine    *bool `yaml:"info_line"`
}

type dialogRule struct {
	Top      *expr  `yaml:"top"`
	History  *expr  `yaml:"history"`
	Cursor   string `yaml:"cursor"`
	Hint     *expr  `yaml:"hint"`
	Buttons  *expr  `yaml:"buttons"`
	AboveBox *expr  `yaml:"above_box"`
	Field    *expr  `yaml:"field"`
	Filled   *bool  `yaml:"filled"`
}

type styleName string

const (
	styleMuted    styleName = "muted"
	styleRed      styleName = "red"
	styleBold     styleName = "bold"
	styleColoured styleName = "coloured"
	styleUnstyled styleName = "unstyled" // the capture has no styles at all
)

var styleNames = []styleName{styleMuted, styleRed, styleBold, styleColoured, styleUnstyled}

func isSet(flag *bool) bool { return flag != nil && *flag }
