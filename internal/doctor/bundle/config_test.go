package bundle

import (
	"reflect"
	"strings"
	"testing"

	"agentwatch/internal/config"
)

// plant writes each key that takes text, with a word that is not ours, so that a new key is tried without being listed.
func plant(t reflect.Type, word string) (yaml string) {
	switch t.Kind() {
	case reflect.Pointer:
		return plant(t.Elem(), word)
	case reflect.Slice:
		return "[" + plant(t.Elem(), word) + "]"
	case reflect.Map:
		return "{" + word + ": " + plant(t.Elem(), word) + "}"
	case reflect.Struct:
		for field := range t.Fields() {
			yaml += field.Tag.Get("yaml") + ": " + plant(field.Type, word) + ",\n"
		}
		return "{" + yaml + "}"
	case reflect.String:
		return word
	}
	return "0"
}

func TestNoKeyOfTheConfigKeepsTheUsersWords(t *testing.T) {
	for _, word := range []string{"quietword", "Kq7f3a9c", "'two quietword'", "https://quietword.invalid/a#quietword"} {
		source := plant(reflect.TypeFor[config.Config](), word)
		masked, _ := maskConfig(source)
		if strings.Contains(masked, "quietword") || strings.Contains(masked, "Kq7") || !strings.Contains(masked, "tls_key: ") {
			t.Errorf("%s:\n%s", word, masked)
		}
	}
}
