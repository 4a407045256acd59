// Package corpus reads and writes labelled screens in the layout of the agent-signals project: NAME.screen holds a
// capture, and NAME.yaml beside it says what a reader must find there.
package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/goccy/go-yaml"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
)

// Fixture is one screen with its label.
type Fixture struct {
	// Path is that of the .screen file.
	Path    string
	Capture string
	Label   Label
}

// Label is the .yaml file. Watch and the two Needs flags are agentwatch's additions to the layout.
type Label struct {
	Schema       int    `yaml:"schema"`
	Agent        string `yaml:"agent"`
	AgentVersion string `yaml:"agent_version,omitempty"`
	Measured     string `yaml:"measured,omitempty"`
	Capture      string `yaml:"capture,omitempty"`
	Pane         Size   `yaml:"pane,omitempty"`
	Provenance   string `yaml:"provenance,omitempty"`
	Description  string `yaml:"description,omitempty"`
	Expect       Expect `yaml:"expect"`
	Watch        Watch  `yaml:"watch,omitempty"`

	// KnownFalsePositive marks a label that is wrong on purpose. It may be true, or a text that says why.
	KnownFalsePositive yaml.RawMessage `yaml:"known_false_positive,omitempty"`
	// NeedsMotion says that one frame cannot tell the state, and NeedsProcess that the screen cannot tell the program.
	NeedsMotion  bool `yaml:"needs_motion,omitempty"`
	NeedsProcess bool `yaml:"needs_process,omitempty"`
}

// Size is a pane's size in cells.
type Size struct {
	Cols int `yaml:"cols"`
	Rows int `yaml:"rows"`
}

// Expect is what agent-signals asks of a reader. What is left out is not compared.
type Expect struct {
	State    agent.Screen `yaml:"state"`
	Dialog   string       `yaml:"dialog,omitempty"`
	Question string       `yaml:"question,omitempty"`
	Options  []Option     `yaml:"options,omitempty"`
	BoxText  *string      `yaml:"box_text,omitempty"`
}

// Option is an expected option of a dialog.
type Option struct {
	N        int    `yaml:"n"`
	Label    string `yaml:"label"`
	Selected *bool  `yaml:"selected,omitempty"`
}

// Watch is what tmux knew about the pane, and what a person would want to be told.
type Watch struct {
	Program string      `yaml:"program,omitempty"`
	State   agent.State `yaml:"state,omitempty"`
	Subject string      `yaml:"subject,omitempty"`
	Title   string      `yaml:"title,omitempty"`
	Command string      `yaml:"command,omitempty"`
}

const screenSuffix = ".screen"

// Find lists the .screen files under a folder, or the one file that root names.
func Find(root string) ([]string, error) {
	if info, err := os.Stat(root); err != nil {
		return nil, err
	} else if extension := filepath.Ext(root); !info.IsDir() {
		if extension != screenSuffix && extension != ".yaml" {
			return nil, fmt.Errorf("%s is neither a %s file nor the label of one", root, screenSuffix)
		}
		return []string{strings.TrimSuffix(root, extension) + screenSuffix}, nil
	}
	var paths []string
	// The separator makes the walk follow a root that is a link.
	err := filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(path, screenSuffix) {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

func labelPath(screenPath string) string {
	return strings.TrimSuffix(screenPath, screenSuffix) + ".yaml"
}

// Read loads the screen at path and its label.
func Read(path string) (Fixture, error) {
	f := Fixture{Path: path}
	capture, err := os.ReadFile(path)
	if err != nil {
		return f, err
	}
	f.Capture = string(text.Decode(capture))
	data, err := os.ReadFile(labelPath(path))
	if errors.Is(err, fs.ErrNotExist) {
		return f, fmt.Errorf("%s has no label; write %s", path, labelPath(path))
	} else if err != nil {
		return f, err
	}
	if err := decodeLabel(text.Decode(data), &f.Label); err != nil {
		return f, fmt.Errorf("%s: %s", labelPath(path), yaml.FormatError(err, false, false))
	}
	return f, nil
}

func decodeLabel(data []byte, label *Label) error {
	if err := yaml.Unmarshal(data, label); err != nil {
		return err
	}
	// In this layout a null box_text means an empty box, while a missing one means "not compared".
	var keys struct {
		Expect map[string]yaml.RawMessage `yaml:"expect"`
	}
	if err := yaml.Unmarshal(data, &keys); err != nil {
		return err
	}
	if _, given := keys.Expect["box_text"]; given && label.Expect.BoxText == nil {
		label.Expect.BoxText = new("")
	}
	if label.Agent == "" || label.Expect.State == "" {
		return errors.New("a label needs 'agent' and 'expect.state'")
	}
	return nil
}

// Write saves a new fixture. It never replaces one.
func (f Fixture) Write() error {
	label, err := yaml.MarshalWithOptions(f.Label, yaml.UseLiteralStyleIfMultiline(false))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return err
	}
	if err := create(f.Path, []byte(f.Capture)); err != nil {
		return err
	}
	if err := create(labelPath(f.Path), label); err != nil {
		return errors.Join(err, os.Remove(f.Path))
	}
	return nil
}

func create(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
