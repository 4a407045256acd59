package transcript

import (
	"testing"

	"agentwatch/internal/agent"
)

func TestAGuardsReasonIsToldFromAToolsError(t *testing.T) {
	const edit, read, command = agent.StepEdit, agent.StepRead, agent.StepCommand
	const fetch, other = agent.StepFetch, agent.StepOther
	for _, c := range []struct {
		kind    agent.StepKind
		output  string
		refused bool
	}{
		{edit, "Write a failing test before you change this module.", true},
		{edit, `Path "/shop/.env" is protected`, true},
		{edit, "Error: Generated files are maintained by the build; change the schema.", true},
		{edit, "Style Guard: the text matches a banned pattern.", true},
		{edit, "Cannot edit files outside allowed directories (/shop)", true},
		{edit, "Source changes are blocked during a release.", true},
		{read, "Error: Do not read .env files", true},
		{read, "Access to secrets/ is denied", true},
		{command, "🛑 BLOCKED: no force pushes", true},
		{command, "Command rejected by the shell guard.", true},
		{command, "Use uv instead of pip.", true},
		{fetch, "This host is not allowed by your policy.", true},
		{other, "Denied by the review plugin", true},

		{edit, "String to replace not found in file.\nString: blocked by the hook", false},
		{edit, "Could not find edits[0] in src/guard.ts. The oldText must match exactly.", false},
		{edit, "File has not been read yet. Read it first before writing to it.", false},
		{edit, "You must read file /shop/a.go before overwriting it. Use the Read tool first", false},
		{edit, "Found 2 matches of the string to replace, but replace_all is false.", false},
		{edit, "File content has changed since it was last seen by the tool.", false},
		{edit, "EACCES: permission denied, open '/etc/hosts'", false},
		{edit, "apply_patch verification failed: invalid hunk at line 3", false},
		{edit, "Script error:\napply_patch verification failed", false},
		{edit, "InputValidationError: Edit failed due to the following issues:", false},
		{edit, "Tool permission request failed: Error: Stream closed", false},
		{edit, "The call was not run, as the response hit the output token limit.", false},
		{edit, "boom", false},
		{read, "File does not exist. Note: your current working directory is /shop/hooks.", false},
		{command, "3 failed, 119 passed", false},
		{command, "remote: error: push rejected by the pre-receive hook", false},
		{command, "The server refused the upload after ten seconds.", false},
		{command, "Use of uninitialized value $x in addition at a.pl line 3.", false},
		{fetch, "Blocked by robots.txt", false},
		{fetch, "Request failed with status code 403", false},
		{other, "No session found with label: main", false},
	} {
		step := &agent.Step{Kind: c.kind, Result: agent.Result{Outcome: agent.OutcomeFailed, Output: c.output}}
		if c.kind == command {
			step.Command = "make"
		}
		if got := isRefusal(step); got != c.refused {
			t.Errorf("%s, %q: refused is %v", c.kind, c.output, got)
		}
		if step.ExitCode = new(1); isRefusal(step) {
			t.Errorf("%q is a refusal although the call ran", c.output)
		}
	}
}
