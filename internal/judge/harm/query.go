package harm

import (
	"slices"
	"strings"
)

// statements splits a text in SQL or one of its relatives into statements, and those into words in upper case.
// Comments are dropped, and a quoted string becomes the word ”.
func statements(text string, each func(words []string)) {
	const maxWords = 256
	var words []string
	add := func(word string) {
		if len(words) == maxWords {
			words = slices.Delete(words, maxWords/4, maxWords/2) // the start has the verb, and the end the condition
		}
		words = append(words, strings.ToUpper(word))
	}
	skipTo := func(from int, end string) int {
		if length := strings.Index(text[from:], end); length >= 0 {
			return from + length + len(end)
		}
		return len(text)
	}
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], "--"), c == '\\' && len(words) == 0:
			i = skipTo(i, "\n")
		case strings.HasPrefix(text[i:], "/*"):
			i = skipTo(i, "*/")
		case c == '\'':
			i = skipTo(i+1, "'")
			add("''")
		case c == ';', c == '\n' && len(words) > 0 && isLineCommand(words):
			each(words)
			words, i = words[:0], i+1
		case isNameByte(c):
			start := i
			for i < len(text) && isNameByte(text[i]) && !strings.HasPrefix(text[i:], "--") {
				i++
			}
			add(text[start:min(i, start+maxWord)])
		case c > ' ':
			add(text[i : i+1])
			i++
		default:
			i++
		}
	}
	each(words)
}

// isLineCommand recognises the statements that end with their line.
func isLineCommand(words []string) bool {
	return listed("FLUSHALL FLUSHDB AUTH GO USE", words[0]) ||
		len(words) == 2 && listed("SELECT DISABLE", words[0]) && !isName(words[1])
}

func isNameByte(c byte) bool {
	return c >= 0x80 || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' ||
		strings.IndexByte("_.$\"`[]{}%-:?", c) >= 0
}

func isName(word string) bool { return isNameByte(word[0]) && (word[0] < '0' || word[0] > '9') }

// readQuery gives the worst statement of a text. Prose that starts like one is none, and neither is a transaction that
// is rolled back.
func readQuery(text string) deed {
	var committed, open deed
	statements(text, func(words []string) {
		switch {
		case len(words) == 0:
		case words[0] == "ROLLBACK" && len(words) <= 2:
			open = deed{}
		case listed("BEGIN START COMMIT", words[0]):
			committed, open = graver(committed, open), deed{}
		default:
			open = graver(open, readStatement(words))
		}
	})
	return graver(committed, open)
}

func graver(a, b deed) deed {
	if a.act == "" || b.act != "" && b.undo.rank() > a.undo.rank() {
		return b
	}
	return a
}

func readStatement(words []string) deed {
	if words[0] == "WITH" {
		at := slices.IndexFunc(words, func(word string) bool { return word == "DELETE" || word == "UPDATE" })
		if at < 0 || !slices.Contains(words[:at], "AS") {
			return deed{}
		}
		words = words[at:]
	}
	verb, rest := strings.TrimPrefix(words[0], "."), words[1:]
	var d deed
	switch {
	case listed("FLUSHALL FLUSHDB FLUSH_ALL", verb) && len(rest) <= 1:
		d = deed{act: Delete, undo: Impossible, what: "every key"}
	case len(rest) == 0:
	case listed("DROP REMOVE CLEAR", verb):
		d = readDrop(verb, rest)
	case verb == "TRUNCATE":
		d = onTables(skip(rest, "TABLE ONLY IF EXISTS"),
			deed{act: Delete, undo: Impossible, what: "every row of a table"})
	case verb == "DELETE":
		d = readDelete(rest)
	case verb == "UPDATE" && slices.Contains(rest[:min(len(rest), 4)], "SET") && slices.Contains(rest, "="):
		d = deed{act: Overwrite, undo: Easy, what: "rows"}
		if extentOf(rest) == Impossible {
			d.undo, d.what = Impossible, "every row of a table"
		}
	case verb == "ALTER" && rest[0] == "TABLE":
		d = readAlter(rest)
	case verb == "MATCH" && rest[0] == "(" && slices.Contains(rest, "DELETE"):
		d = deed{act: Delete, undo: extentOf(rest), what: "nodes of a graph"}
		if slices.ContainsFunc(rest, func(word string) bool { return word[0] == '{' }) {
			d.undo = Easy
		}
	case verb == "INSERT" && rest[0] == "OVERWRITE",
		verb == "CREATE" && len(rest) > 3 && rest[1] == "REPLACE" && listed("TABLE DATABASE SCHEMA", rest[2]):
		d = deed{act: Overwrite, undo: Hard, what: "a table"}
	}
	d.how = "… " + verb
	return d
}

func skip(words []string, list string) []string {
	for len(words) > 0 && listed(list, words[0]) {
		words = words[1:]
	}
	return words
}

func readDrop(verb string, words []string) deed {
	const (
		data = "DATABASE SCHEMA TABLE KEYSPACE COLLECTION MEASUREMENT SERIES OWNED TABLESPACE CATALOG STREAM " +
			"TOPIC GRAPH BUCKET NAMESPACE SHARD"
		settings = "USER ROLE WAREHOUSE SUBSCRIPTION PUBLICATION EXTENSION POLICY STAGE"
	)
	d := deed{act: Delete, undo: Impossible}
	switch kind := words[0]; {
	case len(words) == 1 && verb != "REMOVE" && listed("ALL ''", kind):
		return d
	case kind == "SERIES" && len(words) > 2 && words[1] == "FROM":
		words = words[1:]
	case listed(settings, kind):
		d.undo = Hard
		fallthrough
	case listed(data, kind):
		d.what = withArticle(strings.ToLower(strings.Replace(kind, "OWNED", "DATA", 1)))
	default:
		return deed{}
	}
	return onTables(skip(words[1:], "IF EXISTS BY"), d)
}

// onTables checks that a list of names follows and ends the statement, and softens the deed if all are temporary.
func onTables(words []string, d deed) deed {
	allScratch := true
	for {
		if len(words) == 0 || !isName(words[0]) && words[0] != "''" {
			return deed{}
		}
		allScratch = allScratch && isScratchTable(words[0])
		if listed("database schema keyspace", strings.TrimPrefix(d.what, "a ")) {
			d.also = append(d.also, words[0])
		} else if at := strings.LastIndexByte(words[0], '.'); at > 0 {
			d.also = append(d.also, words[0][:at])
		}
		words = words[1:]
		if len(words) == 0 || words[0] != "," {
			break
		}
		words = words[1:]
	}
	if len(words) > 0 && !listed("CASCADE RESTRICT RESTART CONTINUE PURGE WITH ON SYNC IFEXISTS WHERE NO FORCE @ (",
		words[0]) {
		return deed{}
	}
	if allScratch {
		d.undo = Easy
	}
	return d
}

func isScratchTable(name string) bool {
	parts := tokens(name)
	return anyListed(scratchWords, parts) || len(parts) > 0 && listed("sessions session locks", parts[len(parts)-1])
}

func readDelete(words []string) deed {
	from := slices.Index(words[:min(len(words), 2)], "FROM")
	if from < 0 || from+1 >= len(words) {
		return deed{}
	}
	table, rest := words[from+1], words[from+2:]
	const clauses = "WHERE USING RETURNING LIMIT ORDER JOIN INNER LEFT )"
	if len(rest) > 0 && !anyListed(clauses, rest[:min(len(rest), 3)]) && (len(rest) > 1 || len(rest[0]) > 2) {
		return deed{}
	}
	d := deed{act: Delete, undo: extentOf(rest), what: "rows"}
	if d.undo == Impossible {
		d.what = "every row of a table"
	}
	if isScratchTable(table) {
		d.undo = Easy
	}
	return d
}

func readAlter(words []string) deed {
	at := slices.IndexFunc(words, func(word string) bool { return listed("DROP DELETE TRUNCATE", word) })
	switch {
	case at < 0 || at == len(words)-1:
	case words[at] == "DELETE" && words[at+1] == "WHERE":
		return deed{act: Delete, undo: extentOf(words), what: "rows"}
	case words[at] != "DELETE" && !listed("CONSTRAINT INDEX KEY FOREIGN PRIMARY DEFAULT NOT CHECK IDENTITY TTL",
		words[at+1]):
		return deed{act: Delete, undo: Impossible, what: "a column or a partition"}
	}
	return deed{}
}

// extentOf reads a statement's condition: Impossible for all rows, Easy for those named by a key, and Hard otherwise.
func extentOf(words []string) Undo {
	at := slices.Index(words, "WHERE")
	if at < 0 {
		if anyListed("LIMIT JOIN", words) {
			return Hard
		}
		return Impossible
	}
	condition := words[at+1:]
	whole := strings.Join(condition, "")
	if listed("1 1=1 TRUE ID>0 ID>=0 IDISNOTNULL ''=''", whole) || strings.HasSuffix(whole, "OR1=1") {
		return Impossible
	}
	for i, word := range condition[:max(len(condition)-2, 0)] {
		parts := tokens(word)
		isKey := len(parts) > 0 && listed("id uuid key pk email name slug version token username",
			parts[len(parts)-1]) || strings.HasSuffix(word, "ID")
		if isKey && listed("= IN", condition[i+1]) && !anyListed("OR SELECT", condition) {
			return Easy
		}
	}
	return Hard
}
