package secret

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"agentwatch/internal/text/ascii"
)

// idPrefixes start the ids that models' providers, agents and well-known services hand out, before an underscore.
var idPrefixes = strings.Fields(`toolu srvtoolu mcptoolu tooluse toolcall tool msg msgbatch req call fc ctc rs resp ws
	ig run step
	thread asst file batch chatcmpl cmpl gen ses prt evt conv turn item container cus pi pm ch in ii il si sub price
	prod plan txn acct seti po tr dp py pyr we promo org proj prj dpl team user usr app job task wf pk phc i vol snap sg
	subnet vpc ami eni`)

// publicStarts begin a public key, a hash of content or an encoded picture, archive or document.
var publicStarts = strings.Fields(`AAAAB3Nza AAAAC3Nza AAAAE2Vj AAAAGnNr AAAAInNr MIIBIjAN MIICIjAN MIGfMA0 MFkwEw
	MCowBQ age1 bc1 npub1
	sb_publishable_ pk.eyJ sha1- sha256- sha384- sha512- bafy bafk iVBORw0K /9j/ R0lGOD UklGR JVBERi UEsDB H4sI d09GR
	AGFzbQ PHN2Zy`)

// hasHarmlessForm reports whether a candidate's own form, or the signs that touch it, prove that it is no secret.
func hasHarmlessForm(text string, c candidate) bool {
	value, before, after := text[c.start:c.end], text[max(c.start-labelReach, 0):c.start], text[c.end:]
	if c.shape == shapeNumbered || c.shape == shapeChosen {
		return strings.HasSuffix(before, "::")
	}
	if prefix := skip(value, 0, labelReach, ascii.IsLetter); prefix < len(value) &&
		(value[prefix] == '_' || value[prefix] == '-') {
		if slices.Contains(idPrefixes, value[:prefix]) && !strings.Contains(value, "secret") ||
			isNodeID(value, prefix) {
			return true
		}
	}
	switch {
	case hasAnyPrefix(value, publicStarts...), isSample(value[:min(len(value), maxChosen)]),
		isAlphabet(value[:min(len(value), maxChosen)]):
		return true
	case len(value) == 42 && strings.HasPrefix(value, "0x"), len(value) == 46 && strings.HasPrefix(value, "Qm"):
		return true // an address on a chain, a hash of IPFS
	case len(value) == 26 && strings.HasPrefix(value, "01") && classesOf(value)&classLower == 0:
		return true // a ULID
	}
	for _, sign := range []string{"h1:", "zh:", "SHA256:", "sha256:", "sha256=", "sha512:", ";base64,", "pk.", "::"} {
		if strings.HasSuffix(before, sign) {
			return true
		}
	}
	extension := skip(after, 1, 8, ascii.IsAlnum)
	isFile := strings.HasPrefix(after, ".") && extension > 2 && extension < 8 && isLower(after[1]) &&
		all(after[1:extension], isLowerOrDigit)
	return isFile || c.shape == shapeGenerated && (isEncodedProse(value) || isInPublicBlock(text, c.start))
}

// isNodeID recognises the id of an object in GitHub's API, such as PR_kwDO….
func isNodeID(value string, prefix int) bool {
	return all(value[:prefix], isUpper) && hasAnyPrefix(value[prefix:], "_kw", "_kg", "_lA")
}

func isLowerOrDigit(c byte) bool { return isLower(c) || ascii.IsDigit(c) }

// isAlphabet recognises the lists of characters in code that encodes.
func isAlphabet(value string) bool {
	return containsAny(value, "ABCDEFGH", "abcdefgh", "01234567", "12345678")
}

// decodeText returns the text that value is the base64 of, if it is.
func decodeText(value string) (string, bool) {
	encoding := base64.RawStdEncoding
	if strings.ContainsAny(value, "-_") {
		encoding = base64.RawURLEncoding
	}
	decoded, err := encoding.DecodeString(strings.TrimRight(value, "="))
	isControl := func(r rune) bool { return !unicode.IsPrint(r) && !unicode.IsSpace(r) }
	return string(decoded), err == nil && len(decoded) >= minCandidate && utf8.Valid(decoded) &&
		!strings.ContainsFunc(string(decoded), isControl)
}

// isEncodedProse recognises the base64 of a sentence, a document or a command that holds nothing like a secret.
func isEncodedProse(value string) bool {
	decoded, ok := decodeText(value)
	if !ok || !strings.ContainsAny(strings.TrimSpace(decoded), " {") || len(scan(decoded)) > 0 ||
		strings.Contains(decoded, "PRIVATE KEY") {
		return false
	}
	plain := true
	eachCandidate(decoded, func(c candidate) { plain = plain && c.shape < shapeHex })
	return plain
}

// isInPublicBlock reports whether text[at] starts a line of a certificate, a public key or a signature.
func isInPublicBlock(text string, at int) bool {
	if at > 0 && (text[at-1] > '/' && text[at-1] < utf8.RuneSelf || text[at-1] == '"' && at > 1 && text[at-2] == ':') {
		return false
	}
	before := text[max(at-longest/2, 0):at]
	if !strings.Contains(before, "BEGIN ") { // much faster than the search from the end
		return false
	}
	marker := strings.LastIndex(before, "-----BEGIN ")
	if marker < 0 || strings.Contains(before[marker:], "-----END") {
		return false
	}
	label, _, _ := strings.Cut(before[marker+len("-----BEGIN "):], "-")
	return containsAny(label, "CERTIFICATE", "PUBLIC", "SIGNATURE", "PARAMETERS", "CRL")
}
