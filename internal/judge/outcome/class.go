package outcome

import "strings"

// Family is a broad group of errors. Where an output shows several, one above FamilyAssertion wins.
type Family int

// The families.
const (
	FamilyUnknown   Family = iota
	FamilyAssertion        // a test ran and disagreed
	FamilyCode             // a type error, an exception
	FamilySyntax
	FamilyImport
	FamilyToolUse     // the agent's own program rejected the call
	FamilyEnvironment // a permission, a missing program, a full disk
	FamilyNetwork     // may well pass on another try
)

// Class is a kind of error.
type Class struct {
	Name   string
	Family Family
}

// Lasts reports whether no amount of waiting ends such an error.
func (c Class) Lasts() bool {
	return c.Family > FamilyAssertion && c.Family != FamilyNetwork && c != portInUse
}

var portInUse = Class{"port in use", FamilyEnvironment}

// Authentication is a login that is missing, wrong or out of date. It fails every call, each in its own words.
var Authentication = Class{"authentication error", FamilyEnvironment}

// brokenTool is a tool that the agent's own program can no longer reach.
var brokenTool = Class{"broken tool connection", FamilyEnvironment}

var fullDisk = Class{"full disk", FamilyEnvironment}

var assertion = Class{"failed assertion", FamilyAssertion}

// knownClasses are tried in order, on a line in lower case.
var knownClasses = []struct {
	Class
	phrases []string
}{
	{Class{"malformed tool call", FamilyToolUse}, []string{
		"failed to parse function arguments", "inputvalidationerror", "called with invalid arguments", "unsupported call", "no such tool",
		"invalid hunk", "invalid patch", "must have required property", "validation failed for tool",
	}},
	// An assertion may quote any of the errors below.
	{assertion, []string{"assertionerror", "assertionfailederror"}},
	{Class{"invalid JSON", FamilyCode}, []string{"jsondecodeerror", "in json at", "not valid json", "end of json input"}},
	{Class{"syntax error", FamilySyntax}, []string{
		"syntaxerror", "syntax error", "indentationerror", "taberror", "parse error", "parseerror", "parsing error", "unexpected token",
		"unexpected eof", "unexpected end of", "unterminated", "closing delimiter", "expected ';'", "expected '}'", "expected ')'",
		"error: expected `", "error: expected ‘", "expected one of `", "expected item", "expected expression", "expected identifier", "expected primary-",
		"' expected", "; expected", "} expected", "expression expected", "statement expected", "illegal start of", "while parsing",
		"tokenmissingerror", "expected declaration", "expected operand", "missing ',' before", "expecting '", "expecting an element",
		"unexpected symbol", "unfinished string", "unexpected keyword", "unexpected end-of-input", "missing terminator", "unmatched '", "unbalanced", "not terminated",
		"expected near", "expecting a ", "definition required", "closing tag", "unclosed", "never closed", "unexpected character", "expected a semicolon",
		"yaml: line", "yamlexception", "yaml.scanner", "yaml.parser", "tomldecodeerror", "bad indentation",
	}},
	{Class{"import error", FamilyImport}, []string{
		"modulenotfounderror", "importerror", "no module named", "cannot find module", "can't resolve '", "module not found", "err_module_not_found",
		"unresolved import", "failed to resolve import", "no required module provides", "cannot find package", "is not in std", "import cycle",
		"cannot load such file", "error: package ", "no such module", "does not provide an export", "has no exported member", ".h: no such file",
		"undeclared crate", "file not found for module", "could not find module", "can't locate", "error when reading '", "target of uri",
	}},
	{Class{"permission error", FamilyEnvironment}, []string{
		"permission denied", "not permitted", "eacces", "eperm", "access is denied", "access denied", "read-only file system",
	}},
	{Class{"missing program", FamilyEnvironment}, []string{"command not found", "is not recognized as", "executable file not found"}},
	{fullDisk, []string{"no space left", "enospc", "quota exceeded"}},
	{portInUse, []string{"already in use", "eaddrinuse", "port is already allocated"}},
	{Authentication, []string{
		"authentication failed", "401 unauthorized", "403 forbidden", "bad credentials", "token has expired", "token is expired", "not logged in",
	}},
	{brokenTool, []string{"permission request failed", "transport closed", "mcp error -32000"}},
	{Class{"dependency conflict", FamilyEnvironment}, []string{"eresolve", "resolutionimpossible", "no matching distribution", "failed to select a version"}},
	{Class{"network error", FamilyNetwork}, []string{
		"connection refused", "econnrefused", "connection reset", "econnreset", "could not resolve host", "enotfound", "etimedout", "eai_again",
		"connection timed out", "i/o timeout", "handshake timeout", "failed to connect", "couldn't connect", "network is unreachable",
		"temporary failure", "service unavailable", "bad gateway", "too many requests", "rate limit",
	}},
	{assertion, []string{", got ", "assert ", "assert_", "assertion", "expect(", "--- fail"}},
	{Class{"undefined name", FamilyCode}, []string{"undefined: ", "cannot find symbol", "undeclared", "undefined reference", "undefined method", "unresolved reference"}},
	{Class{"type error", FamilyCode}, []string{"cannot use ", "incompatible type", "mismatched types", "cannot convert"}},
	{Class{"nil dereference", FamilyCode}, []string{"nil pointer dereference", "segmentation fault", "» nullpointer"}},
}

func classify(line, lower string) Class {
	for _, known := range knownClasses {
		if containsAny(lower, known.phrases) {
			return known.Class
		}
	}
	if name := exceptionName(line); name != "" {
		return Class{name, FamilyCode}
	}
	if _, rest, found := strings.Cut(line, "error"); found {
		if code := nextWord(strings.TrimLeft(rest, "[ ")); isErrorCode(code) {
			return Class{code, FamilyCode}
		}
	}
	return Class{}
}

// exceptionName finds a word such as TypeError or NullPointerException.
func exceptionName(line string) string {
	const longestName = 48
	for _, suffix := range []string{"Error", "Exception"} {
		at := strings.Index(line, suffix)
		if at <= 0 {
			continue
		}
		start, end := at, at+len(suffix)
		for start > 0 && isAlphanumeric(line[start-1]) {
			start--
		}
		isWholeWord := end == len(line) || !isAlphanumeric(line[end])
		if start < at && isWholeWord && end-start <= longestName && 'A' <= line[start] && line[start] <= 'Z' && !strings.HasPrefix(line[start:], "Test") {
			return strings.Clone(line[start:end])
		}
	}
	return ""
}
