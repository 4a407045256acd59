package security

import "strings"

// verbs are the words with which the checks say what a call did, each with its plain form.
const verbs = "added:add asked:ask changed:change checked:check connected:connect contacted:contact copied:copy " +
	"bypassed:bypass emptied:empty exposed:expose reset:reset stopped:stop " +
	"created:create decoded:decode deleted:delete did:do discarded:discard entered:enter erased:erase exported:export " +
	"forced:force formatted:format gave:give installed:install killed:kill let:let listened:listen looked:look made:make " +
	"moved:move opened:open overwrote:overwrite printed:print published:publish put:put ran:run read:read removed:remove " +
	"repartitioned:repartition restarted:restart rewrote:rewrite scanned:scan scheduled:schedule searched:search " +
	"sent:send shared:share shut:shut started:start took:take turned:turn used:use wrote:write"

func plainVerb(past string) (string, bool) {
	_, rest, found := strings.Cut(" "+verbs, " "+strings.ToLower(past)+":")
	plain, _, _ := strings.Cut(rest, " ")
	return plain, found
}

// AsPending rewords a finding's message for a call that has not run: "Deleted x." becomes "Would delete x."
func AsPending(message string) string { return reworded(message, "Would ") }

// AsAttempt rewords it for a call that may be running, or may still wait for approval: "Set out to delete x."
func AsAttempt(message string) string { return reworded(message, "Set out to ") }

func reworded(message, opening string) string {
	words := strings.Split(message, " ")
	first, isVerb := plainVerb(words[0])
	if !isVerb {
		return message
	}
	words[0] = opening + first
	for i := 2; i < len(words); i++ {
		if plain, isVerb := plainVerb(words[i]); isVerb && (words[i-1] == "or" || words[i-1] == "and") {
			words[i] = plain
		}
	}
	return strings.Join(words, " ")
}
