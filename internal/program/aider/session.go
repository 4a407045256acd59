package aider

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text"
)

const tokensLabel = "Tokens: "

// session turns blocks into entries. Aider has no tools: steps are what its notices say that it did with a reply.
type session struct {
	recorder *transcript.Recorder
	started  time.Time

	model, testCommand string
	edits              map[string]edit // what the latest reply asked for, by file
	responseID         string
	answering          bool // a prompt has had no token count yet
	count              int
}

// nextID numbers what the session tells. The file only grows, so a number is the same at each reading.
func (s *session) nextID() string {
	s.count++
	return strconv.Itoa(s.count)
}

func (s *session) prompt(text string) {
	command, request, _ := strings.Cut(text, " ")
	asksModel := slices.Contains([]string{"/ask", "/code", "/architect", "/context"}, command) && request != ""
	if asksModel || !transcript.OpensWith(text, "/", "!", "<blank>") {
		s.answering = true
		s.recorder.Say(s.nextID(), agent.Prompt{Text: strings.TrimSpace(text)})
	}
}

func (s *session) reply(lines []string) {
	s.responseID = ""
	id := s.nextID()
	if s.recorder.WantsSteps() {
		s.edits = editsIn(lines)
		s.recorder.Say(id, agent.Reply{Text: strings.TrimSpace(strings.Join(lines, "\n"))})
	}
}

var (
	modelNotice  = text.LazyRegexp(`^(?:Main model|Models?): (\S+) with `)
	testOption   = text.LazyRegexp(`^\S*aider .*--test-cmd[ =](.+?)(?: --[a-z]|$)`)
	apiError     = text.LazyRegexp(`^litellm\.\w*(?:Error|Timeout)\b`)
	declined     = text.LazyRegexp(`(?i): n$|\] n$`)
	failedBlock  = text.LazyRegexp(`(?m)failed to exactly match lines in (.+)$|^(\S+) (?:does not contain lines|contains multiple sets)`)
	tokenCount   = text.LazyRegexp(`([\d.,]+)(k?) (sent|cache write|cache hit|received)`)
	messageCost  = text.LazyRegexp(`Cost: \$([\d.]+) message`)
	startsNotice = []string{"Applied edit to ", "Commit ", "Running ", "Attempt to fix ", "Only ", "^C", tokensLabel, "litellm.", "## Running: ", "The LLM did not"}
)

func (s *session) notices(notices []string) {
	for i, notice := range notices {
		previous := ""
		if i > 0 {
			previous = notices[i-1]
		}
		s.setting(notice)
		s.request(notice, notices[i+1:])
		s.action(notice, previous, notices[i+1:])
	}
}

func (s *session) setting(notice string) {
	if version, found := strings.CutPrefix(notice, "Aider v"); found {
		s.recorder.Describe(agent.SessionInfo{Version: version})
	} else if match := modelNotice().FindStringSubmatch(notice); match != nil {
		s.model = match[1]
	} else if match := testOption().FindStringSubmatch(notice); match != nil {
		s.testCommand = match[1]
	}
}

// request reads the notices that say how a request to the model went.
func (s *session) request(notice string, following []string) {
	switch {
	case strings.HasPrefix(notice, tokensLabel):
		usage := readUsage(notice)
		// A history is often committed, so the id leaves out the path: every checkout has the same responses.
		s.responseID = fmt.Sprintf("%s-%s-%d", s.recorder.Session().ID, s.nextID(), usage.Total())
		s.answering = false
		s.recorder.Response(agent.Response{
			ID: s.responseID, Time: s.started, Model: s.model, Usage: usage, LoggedUSD: readCost(notice, following),
		})
	case apiError().MatchString(notice):
		id, next := s.nextID(), following[:min(len(following), 2)] // an explanation may come first
		if !slices.ContainsFunc(next, func(line string) bool { return strings.HasPrefix(line, "Retrying in ") }) {
			s.recorder.Note(id, agent.APIError{Status: transcript.StatusIn(notice), Message: notice})
		}
	case s.answering && strings.HasPrefix(strings.TrimSpace(notice), "^C"):
		s.answering = false
		s.recorder.Note(s.nextID(), agent.TurnEnd{Interrupted: true})
	}
}

// readUsage reads the likes of "Tokens: 12k sent, 2.5k cache hit, 26 received.", which are rounded.
func readUsage(notice string) agent.Usage {
	counts := map[string]int64{}
	for _, match := range tokenCount().FindAllStringSubmatch(notice, -1) {
		number, _ := strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64) // a damaged one counts as none
		if match[2] == "k" {
			number *= 1000
		}
		counts[match[3]] = int64(math.Round(number))
	}
	return transcript.SplitCached(agent.Usage{
		Input: counts["sent"], Output: counts["received"], CacheRead: counts["cache hit"], CacheWrite: counts["cache write"],
	})
}

// readCost reads the likes of "Cost: $0.02 message", which comes with a count of tokens or right after it.
func readCost(notice string, following []string) float64 {
	if len(following) > 0 && strings.HasPrefix(following[0], "Cost: ") {
		notice = following[0]
	}
	match := messageCost().FindStringSubmatch(notice)
	if match == nil {
		return 0
	}
	usd, _ := strconv.ParseFloat(match[1], 64) // a damaged one counts as none
	return usd
}

// action reads the notices that are steps. A question's subject is the notice before it.
func (s *session) action(notice, previous string, following []string) {
	var subject string
	opens := func(label string) (found bool) {
		subject, found = strings.CutPrefix(notice, label)
		return found
	}
	switch {
	case opens("Applied edit to "):
		s.step(s.editStep(subject), agent.OutcomeOK, "")
	case opens("Skipping edits to "):
		s.step(s.editStep(subject), agent.OutcomeRefused, "")
	case opens("Did not apply edit to "):
		s.step(s.editStep(strings.TrimSuffix(subject, " (--dry-run)")), agent.OutcomeCancelled, "")
	case opens("The LLM did not conform to the edit format"):
		output, file := outputIn(following), ""
		if match := failedBlock().FindStringSubmatch(output); match != nil {
			file = cmp.Or(match[1], match[2])
		}
		s.step(s.editStep(file), agent.OutcomeFailed, output)
	case opens("Running "): // neither its output nor its exit code is logged
		s.step(commandStep("shell", subject), agent.OutcomeOK, "")
	case opens("Run shell command") && declined().MatchString(notice):
		s.step(commandStep("shell", previous), agent.OutcomeRefused, "")
	case opens("## Running: "): // only a linter that found something is logged
		s.step(commandStep("lint", subject), agent.OutcomeFailed, outputIn(following))
	case opens("Attempt to fix test errors?"):
		s.step(commandStep("test", s.testCommand), agent.OutcomeFailed, "")
	case opens("Add file to the chat?") && !declined().MatchString(notice):
		s.step(agent.Step{Tool: "add", Kind: agent.StepRead, Input: previous, Paths: []string{previous}}, agent.OutcomeOK, "")
	case opens("Scraping "):
		address := strings.TrimSuffix(subject, "...")
		s.step(agent.Step{Tool: "web", Kind: agent.StepFetch, Input: address, URL: address}, agent.OutcomeOK, "")
	}
}

// outputIn joins the notices up to the next one that tells something else.
func outputIn(notices []string) string {
	end := slices.IndexFunc(notices, func(notice string) bool {
		return transcript.OpensWith(notice, startsNotice...)
	})
	if end >= 0 {
		notices = notices[:end]
	}
	return strings.TrimSpace(strings.Join(notices, "\n"))
}

func commandStep(tool, command string) agent.Step {
	return agent.Step{Tool: tool, Kind: agent.StepCommand, Input: command, Command: command}
}

func (s *session) editStep(file string) agent.Step {
	change := s.edits[file]
	written, replaced := strings.Join(change.written, "\n"), strings.Join(change.replaced, "\n")
	// Input is what tells one call from another.
	input := strings.Join([]string{file, replaced, written}, "\n")
	return agent.Step{Tool: "edit", Kind: agent.StepEdit, Input: input, Paths: []string{file}, Written: written, Replaced: replaced}
}

func (s *session) step(step agent.Step, outcome agent.Outcome, output string) {
	step.ID, step.ResponseID = s.nextID(), s.responseID
	s.recorder.Start(step)
	s.recorder.End(step.ID, agent.Result{Outcome: outcome, Output: output})
}
