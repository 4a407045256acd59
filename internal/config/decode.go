package config

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-yaml/ast"
)

// maxNodes stops aliases that refer to themselves or multiply without end.
const maxNodes = 100_000

// decoder fills a struct from YAML's syntax tree. The library's own decoder knows no key path, names Go types in
// its errors and empties a section that has no value, so it is not used.
//
// It fills structs (by their yaml tags), string-keyed maps, slices, pointers, bools, strings, numbers, durations
// and types with UnmarshalText. No number or duration may be negative.
type decoder struct {
	lines   map[string]int
	anchors map[string]ast.Node
	nodes   int
}

func (d *decoder) decode(node ast.Node, target reflect.Value, key string) error {
	node, err := d.resolve(node, key)
	if err != nil || node == nil || node.Type() == ast.NullType {
		return err
	}
	if d.lines[key] == 0 {
		d.lines[key] = node.GetToken().Position.Line
	}
	if _, ok := target.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return decodeScalar(node, target, key)
	}
	switch target.Kind() {
	case reflect.Pointer:
		if target.IsNil() {
			target.Set(reflect.New(target.Type().Elem()))
		}
		return d.decode(node, target.Elem(), key)
	case reflect.Struct, reflect.Map:
		return d.decodeSection(node, target, key)
	case reflect.Slice:
		return d.decodeList(node, target, key)
	}
	return decodeScalar(node, target, key)
}

// resolve looks through anchors, aliases and tags.
func (d *decoder) resolve(node ast.Node, key string) (ast.Node, error) {
	for {
		if d.nodes++; d.nodes > maxNodes {
			return nil, Invalid("", "too many values; look for an alias that refers to itself")
		}
		switch wrapper := node.(type) {
		case *ast.AnchorNode:
			node = wrapper.Value
			d.anchors[wrapper.Name.GetToken().Value] = node
		case *ast.TagNode:
			node = wrapper.Value
		case *ast.AliasNode:
			if node = d.anchors[wrapper.Value.GetToken().Value]; node == nil {
				return nil, Invalid(key, "a value that starts with * is an alias, and this one has no anchor; put it in quotes")
			}
		default:
			return node, nil
		}
	}
}

func (d *decoder) decodeSection(node ast.Node, target reflect.Value, key string) error {
	section, ok := node.(ast.MapNode)
	if !ok {
		return Invalid(key, "expected keys with values, written as 'key: value'")
	}
	// A section's own keys win over those of a '<<', wherever that stands.
	for members := section.MapRange(); members.Next(); {
		if members.Key().IsMergeKey() {
			if err := d.decode(members.Value(), target, key); err != nil {
				return err
			}
		}
	}
	for members := section.MapRange(); members.Next(); {
		if members.Key().IsMergeKey() {
			continue
		}
		name := members.Key().GetToken().Value
		path := strings.TrimPrefix(key+"."+name, ".")
		d.lines[path] = members.Key().GetToken().Position.Line
		if err := d.decodeMember(members.Value(), target, name, path); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) decodeMember(node ast.Node, section reflect.Value, name, path string) error {
	if section.Kind() == reflect.Map {
		if section.IsNil() {
			section.Set(reflect.MakeMap(section.Type()))
		}
		value := reflect.New(section.Type().Elem()).Elem()
		err := d.decode(node, value, path)
		section.SetMapIndex(reflect.ValueOf(name).Convert(section.Type().Key()), value)
		return err
	}
	var known []string
	for _, field := range reflect.VisibleFields(section.Type()) {
		tag, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if tag == "" || tag == "-" {
			continue
		}
		if tag == name {
			return d.decode(node, section.FieldByIndex(field.Index), path)
		}
		known = append(known, tag)
	}
	return Invalid(path, "unknown key; the keys here are %s", strings.Join(known, ", "))
}

func (d *decoder) decodeList(node ast.Node, target reflect.Value, key string) error {
	list, ok := node.(*ast.SequenceNode)
	if !ok {
		return Invalid(key, "expected a list, written as [a, b] or as lines that start with '- '")
	}
	target.Set(reflect.MakeSlice(target.Type(), len(list.Values), len(list.Values)))
	for i, item := range list.Values {
		if err := d.decode(item, target.Index(i), fmt.Sprintf("%s[%d]", key, i)); err != nil {
			return err
		}
	}
	return nil
}

func decodeScalar(node ast.Node, target reflect.Value, key string) error {
	if _, ok := node.(ast.ScalarNode); !ok {
		return Invalid(key, "expected a single value, not a list or a section")
	}
	written := node.GetToken().Value
	if block, ok := node.(*ast.LiteralNode); ok {
		written = block.Value.Value
	}
	switch value := target.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		if err := value.UnmarshalText([]byte(written)); err != nil {
			return Invalid(key, "%v", err)
		}
		return nil
	case *time.Duration:
		duration, err := ParseDuration(written)
		if err != nil {
			return Invalid(key, "%v", err)
		}
		*value = duration
		return nil
	}
	return decodePlain(written, target, key)
}

func decodePlain(written string, target reflect.Value, key string) error {
	switch {
	case target.Kind() == reflect.String:
		target.SetString(written)
	case target.Kind() == reflect.Bool:
		word := strings.ToLower(written)
		if !slices.Contains([]string{"true", "yes", "on", "false", "no", "off"}, word) {
			return Invalid(key, "expected true or false")
		}
		target.SetBool(word == "true" || word == "yes" || word == "on")
	case target.CanInt():
		number, err := strconv.ParseInt(strings.ReplaceAll(written, "_", ""), 10, target.Type().Bits())
		if err != nil || number < 0 {
			return Invalid(key, "expected a whole number, 0 or more")
		}
		target.SetInt(number)
	case target.CanFloat():
		number, err := strconv.ParseFloat(written, 64)
		if err != nil || number < 0 || math.IsNaN(number) || math.IsInf(number, 0) {
			return Invalid(key, "expected a number, 0 or more, such as 2.5")
		}
		target.SetFloat(number)
	default:
		return Invalid(key, "cannot be set in this file")
	}
	return nil
}
