package hook

import "slices"

// CloseCut closes the string, arrays and objects that are open at the end of a payload that was cut, so that the value
// in which the cut lies can be read as far as it goes.
func CloseCut(payload []byte) []byte {
	var closers []byte
	inString := false
	for i := 0; i < len(payload); i++ {
		switch c := payload[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\' && i == len(payload)-1:
			payload = payload[:i]
		case inString && c == '\\':
			i++
		case inString:
		case c == '{':
			closers = append(closers, '}')
		case c == '[':
			closers = append(closers, ']')
		case (c == '}' || c == ']') && len(closers) > 0:
			closers = closers[:len(closers)-1]
		}
	}
	if inString {
		closers = append(closers, '"')
	}
	slices.Reverse(closers)
	return append(payload, closers...)
}
