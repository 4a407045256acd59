package screen

import (
	"reflect"
	"slices"
)

// named is an entry of a list that a later file can change.
type named interface{ header() item }

func (s sign) header() item       { return s.Item }
func (p pattern) header() item    { return p.Item }
func (r regionRule) header() item { return r.Item }
func (b boxRule) header() item    { return b.Item }

// changedBy gives the definition with what another file says about the same program laid over it.
func (d definition) changedBy(change definition) definition {
	merged := d
	overlay(&merged, change)
	merged.Process = d.Process.changedBy(change.Process)
	merged.Identify = mergeByName(d.Identify, change.Identify)
	merged.Regions = mergeByName(d.Regions, change.Regions)
	merged.Patterns = mergeByName(d.Patterns, change.Patterns)
	merged.Layout.Boxes = mergeByName(d.Layout.Boxes, change.Layout.Boxes)
	merged.Keys.Message.Holds = mergeByName(d.Keys.Message.Holds, change.Keys.Message.Holds)
	merged.Keys.Dialogs = mergeByName(d.Keys.Dialogs, change.Keys.Dialogs)
	merged.Keys.Yes, merged.Keys.No = slices.Concat(d.Keys.Yes, change.Keys.Yes), slices.Concat(d.Keys.No, change.Keys.No)
	return merged
}

// inheritance is what a fork takes from this definition: how to read the screen, but not who it is.
func (d definition) inheritance() definition {
	d.Keys.Proved = ""
	return definition{Layout: d.Layout, Regions: d.Regions, Patterns: d.Patterns, Keys: d.Keys}
}

func mergeByName[T named](base, changes []T) []T {
	merged := slices.Clone(base)
	for _, change := range changes {
		i := slices.IndexFunc(merged, func(entry T) bool { return entry.header().Name == change.header().Name })
		if i < 0 {
			merged = append(merged, change)
			continue
		}
		overlay(&merged[i], change)
	}
	return merged
}

// overlay copies the fields that change gives onto target, and goes into nested structs.
func overlay[T any](target *T, change T) {
	overlayValue(reflect.ValueOf(target).Elem(), reflect.ValueOf(change))
}

func overlayValue(target, change reflect.Value) {
	if c, ok := reflect.TypeAssert[condition](change); ok && (c.Match != nil || c.Contains != nil) {
		// Either of the two replaces the other.
		old, _ := reflect.TypeAssert[*condition](target.Addr())
		old.Match, old.Contains = nil, nil
	}
	for i := range change.NumField() {
		switch field := change.Field(i); {
		case !target.Field(i).CanSet() || field.IsZero():
		case field.Kind() == reflect.Struct:
			overlayValue(target.Field(i), field)
		default:
			target.Field(i).Set(field)
		}
	}
}

func enabled[T named](entries []T) []T {
	return slices.DeleteFunc(slices.Clone(entries), func(entry T) bool { return isSet(entry.header().Disabled) })
}

func (d definition) withoutDisabled() definition {
	d.Identify, d.Patterns, d.Layout.Boxes = enabled(d.Identify), enabled(d.Patterns), enabled(d.Layout.Boxes)
	d.Regions, d.Keys.Message.Holds, d.Keys.Dialogs = enabled(d.Regions), enabled(d.Keys.Message.Holds), enabled(d.Keys.Dialogs)
	return d
}
