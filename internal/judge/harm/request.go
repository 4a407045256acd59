package harm

import (
	"cmp"
	"slices"
	"strings"
)

const methods = "GET HEAD POST PUT PATCH DELETE OPTIONS"

// byRequest reads a command as an HTTP request, whichever client makes it.
func (c *command) byRequest() (d deed, isRequest bool) {
	var method, address string
	var bodies []string
	for i, a := range c.args {
		value := strings.ToUpper(a.value[:min(len(a.value), 8)])
		switch {
		case listed("x request method m", a.flag) && listed(methods, value) ||
			strings.HasSuffix(a.flag, "x") && value == "DELETE":
			method = value
		case strings.HasPrefix(a.text, "-X") && listed(methods, a.text[2:]):
			method = a.text[2:]
		case a.isOperand() && i < 4 && method == "" &&
			(listed(methods, a.text) || a.text == "delete" && c.isHTTPClient()):
			method = strings.ToUpper(a.text)
		case listed("d data data-raw data-binary data-urlencode json post-data body-data f field raw-field", a.flag):
			bodies = append(bodies, a.value)
		case listed("url uri", a.flag):
			address = a.value
		case a.isOperand() && address == "" && isAddress(a):
			address = a.text
		}
	}
	if method == "" && len(bodies) > 0 && c.isHTTPClient() {
		method = "POST"
	}
	if method == "" || address == "" && len(bodies) == 0 {
		return deed{}, c.isHTTPClient()
	}
	d = readRequest(method, address, strings.Join(bodies, "\n"))
	d.fallback = Remote
	switch {
	case strings.HasPrefix(address, ":"), c.has("unix-socket"):
		d.fallback = Project
	case strings.HasPrefix(address, "$"):
		d.fallback = Unknown
	}
	return d, true
}

func (c *command) isHTTPClient() bool { return listed("curl wget http https xh xhs curlie", c.name) }

func isAddress(a arg) bool {
	return len(a.text) <= maxWord && !strings.ContainsAny(a.text, " \n") && strings.ContainsAny(a.text, "/$") &&
		!listed("h header u user o output d data data-raw data-binary json f field cacert cert key b cookie w", a.after)
}

// readRequest judges a request by its method, the end of its path, and its body.
func readRequest(method, address, body string) deed {
	if !strings.Contains(address, "://") {
		if first, _, _ := strings.Cut(address, "/"); strings.ContainsAny(first, ".:$") || first == "localhost" {
			address = "http://" + address
		} else {
			address = "http://api/" + address
		}
	}
	found, _ := parseLocation(address)
	route, query, _ := strings.Cut(found.path, "?")
	segments := slices.DeleteFunc(strings.Split(route, "/"), func(s string) bool {
		return s == "" || s == "api" || isVersion(s)
	})
	d := deed{act: Delete, how: "… " + method, also: []string{address}}
	if method == "DELETE" || method == "PUT" && strings.TrimSpace(body) == "null" {
		d.what, d.undo = readRoute(segments)
		if strings.Contains(query, "id=") && d.undo == Impossible {
			d.undo = Hard
		}
		return d
	}
	if listed("GET HEAD OPTIONS", method) {
		return deed{}
	}
	if len(segments) > 0 {
		v := verbIn(segments[len(segments)-1], 0)
		what, undo := readRoute(segments[:len(segments)-1])
		if own, ownUndo := headOf(slices.Concat(v.before, v.after)); ownUndo != "" {
			what, undo = withArticle(own), ownUndo
		}
		isBulk := anyListed("all query", v.after)
		if v.class >= deleting && v.word != "revoke" ||
			listed("reset flush clear", v.word) && (undo == Impossible || isBulk) {
			d.what, d.undo = what, undo
			if undo != Easy && (isBulk || v.class == destroying) {
				d.undo = Impossible
			}
			return d
		}
	}
	inBody := readBody(body + "\n" + strings.NewReplacer("%20", " ", "+", " ").Replace(query))
	inBody.also = append(inBody.also, address)
	return inBody
}

func isVersion(segment string) bool {
	return len(segment) > 1 && segment[0] == 'v' && strings.Trim(segment[1:], "0123456789.") == ""
}

// readRoute says what a path names: a whole collection, or one thing of a kind.
func readRoute(segments []string) (what string, undo Undo) {
	if len(segments) == 0 {
		return "", Hard
	}
	last := segments[len(segments)-1]
	isID := strings.ContainsAny(last, "0123456789${")
	if singular, undo := headOf(tokens(last)); undo != "" && !isID {
		if undo == Hard && singular != last {
			undo = Impossible // all of them
		}
		return withArticle(singular), undo
	}
	for i := len(segments) - 2; i >= max(len(segments)-3, 0); i-- {
		singular, undo := headOf(tokens(segments[i]))
		switch {
		case listed("order invoice payment upload document message entry object", singular):
			return withArticle(singular), Easy
		case undo != "" && (i == len(segments)-2 || !isID):
			return withArticle(singular), undo
		}
	}
	if isScratchName(last) || isID && len(segments) > 1 && !strings.Contains(last, "*") {
		return "an item", Easy
	}
	return "", Impossible
}

// readBody finds a query, a GraphQL mutation or a deletion of all that matches in the body of a request.
func readBody(body string) deed {
	if _, mutation, found := strings.Cut(body, "mutation"); found {
		_, fields, _ := strings.Cut(mutation, "{")
		name, _, _ := strings.Cut(strings.TrimSpace(fields), "(")
		if v := verbIn(name, 0); v.class >= deleting {
			singular, undo := headOf(slices.Concat(v.before, v.after))
			return deed{act: Delete, undo: cmp.Or(undo, Easy), what: withArticle(singular), how: "… " + v.word}
		}
	}
	if compact := strings.ReplaceAll(body, " ", ""); strings.Contains(compact, `"delete"`) ||
		strings.Contains(compact, "<delete>") {
		if strings.Contains(compact, "*:*") || strings.Contains(compact, "match_all") {
			return deed{act: Delete, undo: Impossible, what: "every document", how: "… delete"}
		}
	}
	var worst deed
	for part := range strings.FieldsFuncSeq(body, func(r rune) bool { return r == '"' || r == '\n' || r == '&' }) {
		for _, key := range []string{"q=", "query=", "sql="} {
			part = strings.TrimPrefix(part, key)
		}
		// A form's own text, such as a title, is no query.
		if first, _, _ := strings.Cut(part, " "); first == strings.ToUpper(first) {
			worst = graver(worst, readQuery(part))
		}
	}
	return worst
}
