// Package rawjson picks values out of JSON without decoding the rest. Logs are mostly tool output and images that
// nobody asks for, and jumping over a string is many times faster than validating it.
//
// It checks structure (strings end, brackets balance) and no more. Whatever is missing, malformed or of another
// type reads as the zero value, so a field that changes type between versions costs that field and not the line.
package rawjson

import (
	"iter"
	"math"
	"strconv"
	"time"
)

// Value is the text of one JSON value, with no space around it. It shares the bytes it was found in.
type Value []byte

// IsObject reports whether v starts as an object.
func (v Value) IsObject() bool { return len(v) > 0 && v[0] == '{' }

// IsArray reports whether v starts as an array.
func (v Value) IsArray() bool { return len(v) > 0 && v[0] == '[' }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return len(v) > 1 && v[0] == '"' }

// Exists reports whether v is there and not null.
func (v Value) Exists() bool { return len(v) > 0 && v[0] != 'n' }

// Complete reports whether v is one whole object, and so not a torn line.
func (v Value) Complete() bool { return v.Object(func([]byte, Value) {}) }

// Object calls visit for each member, and reports whether v was one whole object. Keys are not unescaped.
func (v Value) Object(visit func(key []byte, value Value)) bool {
	return v.ObjectWithin("", nil, visit)
}

// ObjectWithin is Object, but also calls inner for each member of the object under one key. That takes one pass
// over its bytes, where calling Object on it would be a second.
func (v Value) ObjectWithin(within string, inner, visit func(key []byte, value Value)) bool {
	return v.IsObject() && objectEnd(v, 0, within, inner, visit) == len(v)
}

const malformed = -1

// objectEnd visits the members of the object that opens at start, and gives the index after it.
func objectEnd(data []byte, start int, within string, inner, visit func(key []byte, value Value)) int {
	at := skipSpace(data, start+1)
	if at < len(data) && data[at] == '}' {
		return at + 1
	}
	for {
		key, from := memberAt(data, at)
		if from == malformed {
			return malformed
		}
		var to int
		if inner != nil && data[from] == '{' && string(key) == within {
			to = objectEnd(data, from, "", nil, inner)
		} else {
			to = valueEnd(data, from)
		}
		if to == malformed {
			return malformed
		}
		next := skipSpace(data, to)
		if next == len(data) || (data[next] != ',' && data[next] != '}') {
			return malformed
		}
		if visit(key, data[from:to]); data[next] == '}' {
			return next + 1
		}
		at = skipSpace(data, next+1)
	}
}

// memberAt reads a key and its colon, and gives the index at which the value starts.
func memberAt(data []byte, at int) (key []byte, from int) {
	if at >= len(data) || data[at] != '"' {
		return nil, malformed
	}
	keyEnd := stringEnd(data, at)
	colon := skipSpace(data, keyEnd)
	if colon == len(data) || data[colon] != ':' {
		return nil, malformed
	}
	if from = skipSpace(data, colon+1); from == len(data) {
		return nil, malformed
	}
	return data[at+1 : keyEnd-1], from
}

// Get follows keys through nested objects. It reads no further than it must.
func (v Value) Get(keys ...string) Value {
	for _, wanted := range keys {
		v = v.member(wanted)
	}
	return v
}

func (v Value) member(wanted string) Value {
	if !v.IsObject() {
		return nil
	}
	for at := 0; v[at] != '}'; {
		key, from := memberAt(v, skipSpace(v, at+1))
		if from == malformed {
			break
		}
		to := valueEnd(v, from)
		if at = skipSpace(v, to); at == len(v) {
			break
		}
		if string(key) == wanted {
			return v[from:to]
		}
	}
	return nil
}

// Items yields the elements of an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			return
		}
		for at := 0; ; {
			start := skipSpace(v, at+1)
			end := valueEnd(v, start)
			at = skipSpace(v, end)
			if at >= len(v) || !yield(v[start:end]) || v[at] != ',' {
				return
			}
		}
	}
}

// Is reports whether v is the string s, which must need no escapes.
func (v Value) Is(s string) bool { return v.IsString() && string(v[1:len(v)-1]) == s }

// Bool reports whether v is true.
func (v Value) Bool() bool { return string(v) == "true" }

// Float is the number in v.
func (v Value) Float() float64 {
	number, err := strconv.ParseFloat(string(v), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0
	}
	return number
}

// Int is the number in v, without its fraction.
func (v Value) Int() int64 {
	if number, ok := smallNumber(v); ok {
		return number
	}
	if number, err := strconv.ParseInt(string(v), 10, 64); err == nil {
		return number
	}
	if number := v.Float(); math.Abs(number) < math.MaxInt64 {
		return int64(number)
	}
	return 0
}

// smallNumber reads the common case, a few digits, several times faster than strconv.
func smallNumber(digits []byte) (number int64, ok bool) {
	const cannotOverflow = 18
	for _, digit := range digits {
		if digit < '0' || digit > '9' {
			return 0, false
		}
		number = number*10 + int64(digit-'0')
	}
	return number, len(digits) <= cannotOverflow
}

// OptionalInt is the number in v, or nil if v is no number.
func (v Value) OptionalInt() *int {
	if len(v) == 0 || (v[0] != '-' && (v[0] < '0' || v[0] > '9')) {
		return nil
	}
	return new(int(v.Int()))
}

// Time is the RFC 3339 time in v.
func (v Value) Time() time.Time {
	var t time.Time
	if !v.IsString() || t.UnmarshalText(v[1:len(v)-1]) != nil {
		return time.Time{}
	}
	return t.UTC()
}

// UnixMilli is the time in v, given as milliseconds since 1970.
func (v Value) UnixMilli() time.Time {
	const year10000 = 253402300800000
	if millis := v.Int(); millis > 0 && millis < year10000 {
		return time.UnixMilli(millis).UTC()
	}
	return time.Time{}
}

// Strings is the strings of an array.
func (v Value) Strings() []string {
	var all []string
	for item := range v.Items() {
		if item.IsString() {
			all = append(all, item.String())
		}
	}
	return all
}
