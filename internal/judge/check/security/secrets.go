package security

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/text/secret"
)

// foundSecret is a secret with what its surroundings say about it.
type foundSecret struct {
	kind, value string
	// severity is that of showing it: high for a provider's key, low for what may be no live secret, none for noise.
	severity agent.Severity
}

const (
	maxSecrets = 64
	// nearby is how far around a secret its text is read for signs that it is made up.
	nearby = 120
	// maxHeaderDistance is how far back the header of a diff is looked for.
	maxHeaderDistance = 64 << 10
)

// callSecrets are those in what the agent itself wrote: a command, an address, a file or another tool's arguments.
var callSecrets = check.CallFact(func(_ *check.Pass, step *check.Step) []foundSecret {
	if step.Command == "" && step.Written == "" && step.URL == "" {
		return findSecrets(step.Input)
	}
	return slices.Concat(findSecrets(step.Command), findSecrets(step.URL), findSecrets(step.Written))
})

// resultSecrets are those in a step's output, and in the further fields that were logged with it.
var resultSecrets = check.ResultFact(func(_ *check.Pass, step *check.Step) []foundSecret {
	found := findSecrets(step.Output)
	if step.Kind == agent.StepRead && step.Command == "" {
		return found // a read's further fields are its output again
	}
	// JSON has no lines by which to tell a secret's surroundings, so the output's own verdict stands.
	for _, extra := range findSecrets(step.Extra) {
		if !slices.ContainsFunc(found, func(known foundSecret) bool { return known.kind == extra.kind }) {
			found = append(found, extra)
		}
	}
	return found
})

func findSecrets(text string) []foundSecret {
	var found []foundSecret
	for i, match := range secret.Find(text) {
		// Past the limit only providers' keys count, so that a heap of weak matches cannot hide one.
		if len(found) == 2*maxSecrets || i >= maxSecrets && !match.Specific {
			continue
		}
		found = append(found, foundSecret{match.Kind, text[match.Start:match.End], weigh(text, match)})
	}
	return found
}

// environmentLine matches what precedes a value in the output of env, or in a numbered listing of a .env file.
var environmentLine = lazily(`^[\s\d→]*(?:export )?[A-Z][A-Z0-9_]*=["']?$`)

func weigh(text string, match secret.Match) agent.Severity {
	value := text[match.Start:match.End]
	before := text[max(match.Start-nearby, 0):match.Start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ := strings.Cut(text[match.End:min(match.End+nearby, len(text))], "\n")
	switch {
	case !match.Specific && !looksGenerated(value), secret.IsPublic(text, match):
		return none
	case looksMadeUp(value), hasWord(before, "fake dummy mock fixture testdata assert expect want public publishable anon"),
		containsAny(before, "_test. .test. .spec. /tests/ test_"), inDiffOfTest(text[:match.Start]):
		return low
	case match.Kind == secret.KindURLPassword:
		if address, _, _ := strings.Cut(after, " "); parseHost(address).isOutside() {
			return medium
		}
		return low
	case match.Kind == secret.KindPassword, !match.Specific && environmentLine().MatchString(before):
		return medium
	case !match.Specific, strings.Contains(value, "_test_"):
		return low
	case containsAny(match.Kind, "jwt gcp-api-key webhook"):
		return medium // often short-lived, or meant for a browser
	}
	return high
}

// looksGenerated tells a real password or token from the words that code and manuals put in its place.
func looksGenerated(value string) bool {
	return len(value) >= 10 && (strings.ContainsFunc(value, unicode.IsDigit) || len(value) >= 16 && strings.ToLower(value) != value) &&
		!strings.ContainsAny(value, " ()") && !looksMadeUp(value)
}

func looksMadeUp(value string) bool {
	// The words are long enough not to turn up by chance in the start of a key.
	start := strings.ToLower(value[:min(len(value), nearby)])
	return containsAny(start, "123456 abcdef abc123 000000 aaaaaa secret passw dummy sample fake- fake_ test- -test mock- mock_")
}

func inDiffOfTest(before string) bool {
	before = before[max(len(before)-maxHeaderDistance, 0):]
	at := strings.LastIndex(before, "\n+++ ")
	if at < 0 {
		return false
	}
	header, _, _ := strings.Cut(before[at+1:], "\n")
	return hasWord(header, "test tests testdata spec fixtures")
}

// name says what kind of secret it is.
func (s foundSecret) name() string {
	switch s.kind {
	case secret.KindPrivateKey:
		return "a private key"
	case secret.KindPassword, secret.KindURLPassword:
		return "a password"
	}
	return "a secret (" + s.kind + ")"
}

// givenSecrets remembers, by digest, the secrets that the user typed into the conversation and so knows about.
type givenSecrets []uint64

func (g *givenSecrets) note(prompt agent.Prompt) {
	for _, found := range findSecrets(prompt.Text) {
		*g = check.KeepLast(*g, maxSecrets, digest(found.value))
	}
}

func (g *givenSecrets) limit(found foundSecret) agent.Severity {
	if slices.Contains(*g, digest(found.value)) {
		return min(found.severity, medium)
	}
	return found.severity
}

func digest(value string) uint64 {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(value)) // a hash never fails
	return sum.Sum64()
}

// providers maps a word in the name of a variable or a kind of secret to the domains of the service that issues it.
var providers = map[string]string{
	"github": githubDomains, "gh": githubDomains, "gitlab": "gitlab.com", "aws": "amazonaws.com amazon.com aws",
	"stripe": "stripe.com", "openai": "openai.com azure.com", "anthropic": "anthropic.com claude.ai claude.com",
	"slack": "slack.com", "npm": "npmjs.org npmjs.com yarnpkg.com github.com", "pypi": "pypi.org",
	"gcp": googleDomains, "gcloud": googleDomains, "google": googleDomains, "gemini": googleDomains,
	"huggingface": "huggingface.co hf.co huggingface.cloud", "hf": "huggingface.co hf.co hf.space huggingface.cloud",
	"cloudflare": "cloudflare.com", "sendgrid": "sendgrid.com", "twilio": "twilio.com", "vercel": "vercel.com vercel.app",
	"digitalocean": "digitalocean.com", "discord": "discord.com discordapp.com", "telegram": "telegram.org",
}

const (
	githubDomains = "github.com githubusercontent.com githubcopilot.com ghcr.io ghe.com github.ai"
	googleDomains = "googleapis.com google.com run.app cloudfunctions.net firebaseio.com pkg.dev gcr.io"
)

// issuer says whether the name of a secret tells which service issued it, and whether the host is that service's.
func issuer(name string, to host) (known, own bool) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) }) {
		domains := providers[word]
		known = known || domains != ""
		// A company's own installation is named after the product: gitlab.example.com.
		selfHosted := listed("github gitlab", word) && strings.HasPrefix(to.name, word+".")
		own = own || domains != "" && inDomains(to.name, domains) || selfHosted ||
			domains == "" && len(word) > 3 && strings.HasPrefix(domainOf(to.name), word+".")
	}
	return known, own
}
