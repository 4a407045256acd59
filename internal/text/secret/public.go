package secret

import (
	"strings"

	"agentwatch/internal/text/ascii"
)

// publishablePrefixes start the keys that Stripe, Clerk, Supabase, PostHog and Mapbox make for web pages.
var publishablePrefixes = strings.Fields(`pk_live_ pk_test_ sb_publishable_ phc_ pk.eyJ`)

// publicNames are in the names of the variables that a framework builds into a web page, and of other public keys.
var publicNames = strings.Fields(`next_public_ nuxt_public_ expo_public_ publishable sitekey site_key`)

// IsPublic reports whether a match of Find is a key that is made to be published, such as that in a Sentry DSN. It is
// still masked, but showing it does no harm.
func IsPublic(text string, m Match) bool {
	value, before, after := text[m.Start:m.End], text[max(m.Start-cueReach, 0):m.Start],
		text[m.End:min(m.End+cueReach, len(text))]
	name := strings.ToLower(before[max(len(before)-longestName, strings.LastIndexAny(before, "\n,")+1):])
	switch {
	case hasAnyPrefix(value, publishablePrefixes...):
		return true
	case strings.HasPrefix(after, "@"):
		return strings.HasSuffix(strings.ReplaceAll(before, `\`, ""), "://") &&
			isDSN(value, strings.ReplaceAll(after[1:], `\/`, "/"), name)
	case strings.HasPrefix(value, "eyJ"):
		return isAnonymousToken(value)
	case strings.HasPrefix(value, "AIza"):
		// Firebase's settings for a web page or an app.
		return containsAny(strings.ToLower(before+after), "authdomain", "auth_domain", "firebaseapp.com",
			"messagingsenderid", "current_key")
	}
	// A provider's secret key under a public name is a leak.
	return !m.Specific && m.Kind == KindToken && containsAny(name, publicNames...) && !strings.Contains(name, "secret")
}

// isDSN recognises KEY@host/PROJECT, as Sentry and the services that copy its protocol write it. An older form has a
// secret after the key, which is a password like any other.
func isDSN(key, address, name string) bool {
	address = address[:skip(address, 0, len(address), func(c byte) bool { return isTokenChar(c) || c == ':' })]
	project := strings.TrimRight(address[strings.LastIndexByte(address, '/')+1:], ".")
	isKey := len(key) == 32 && all(key, isHex) || isUUID(key)
	return isKey && (project != "" && all(project, ascii.IsDigit) || containsAny(name+address, "sentry", "glitchtip"))
}

// isAnonymousToken recognises the JSON Web Token that Supabase gives to visitors who have not signed in.
func isAnonymousToken(token string) bool {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return false
	}
	claims, _ := decodeText(parts[1])
	return strings.Contains(strings.ReplaceAll(claims, " ", ""), `"role":"anon"`)
}
