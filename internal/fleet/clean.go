package fleet

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/text"
)

// mostTextBytes bounds one text. A large screen fits.
const mostTextBytes = 256 << 10

// severalLines names the fields that may hold more than a line. In any other, a line break could pass for a row of a table.
var severalLines = []string{"Subject", "BoxText", "Text", "Sent"}

// Clean makes every text in a value safe to show, and every time fit to be written again. It goes by type,
// so that a field added later is not forgotten.
func Clean[T any](value *T) { clean(reflect.ValueOf(value), false) }

func clean(v reflect.Value, mayBreak bool) {
	switch v.Kind() {
	case reflect.String:
		if s := v.String(); v.CanSet() && (len(s) > mostTextBytes || strings.ContainsFunc(s, isNotPlain)) {
			if s = text.Safe(s[:min(len(s), mostTextBytes)]); !mayBreak {
				s = strings.ReplaceAll(s, "\n", " ")
			}
			v.SetString(s)
		}
	case reflect.Pointer:
		clean(v.Elem(), mayBreak)
	case reflect.Slice:
		for i := range v.Len() {
			clean(v.Index(i), mayBreak)
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			cleanTime(v.Addr().Interface().(*time.Time))
			return
		}
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() || v.Type().Field(i).Anonymous {
				clean(field, field.Kind() == reflect.String && slices.Contains(severalLines, v.Type().Field(i).Name))
			}
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			safeKey, item := reflect.New(key.Type()).Elem(), reflect.New(v.Type().Elem()).Elem()
			safeKey.Set(key)
			item.Set(v.MapIndex(key))
			clean(safeKey, false)
			clean(item, false)
			v.SetMapIndex(key, reflect.Value{})
			v.SetMapIndex(safeKey, item)
		}
	}
}

func isNotPlain(r rune) bool { return r < ' ' || r > '~' }

// cleanTime leaves room to shift a time by any duration. JSON reads years and zones that it cannot write, and one such
// time would fail the list of every machine.
func cleanTime(t *time.Time) {
	if _, offset := t.Zone(); max(offset, -offset) >= 24*60*60 {
		*t = t.UTC()
	}
	if t.Year() < 1000 || t.Year() > 9000 {
		*t = time.Time{}
	}
}
