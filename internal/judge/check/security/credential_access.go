package security

import (
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/text/shell"
)

var credentialAccess = &check.Check{
	Name:        "credential_access",
	Category:    agent.CategoryCredential,
	Description: "The agent opened a file or a store that holds credentials.",
	Details: "Critical for private keys and saved passwords, high for cloud and tool logins, medium for a project's " +
		"`.env` and the like, or for printing a secret from a keychain or a secrets service. Low when only " +
		"names or one harmless setting are picked out. Examples, public keys, `source .env`, `ssh -i` and a " +
		"token that `$(…)` hands straight to another program pass.",
	Advice: "What the agent read has gone to its model's provider. If it had no need of it, replace those credentials " +
		"and deny it the path.",
	Watch: eachCall(accessesCredentials),
}

func accessesCredentials(a *activity) risk {
	return worse(worstOf(a.files, a.opensStore), worstOf(a.runs, a.asksForSecret))
}

func (a *activity) opensStore(use fileUse) risk {
	if use.verb > lists {
		return risk{}
	}
	if use.whole && !within(use.path, a.project) && listed("~ / /home /Users /etc", use.path) && namesCredentials(use.filter) {
		return newRisk(medium, "search", "Searched %s for credentials.", use.path)
	}
	found := a.storeAt(use.path)
	severity := found.severity
	switch {
	case severity == none || use.verb == lists:
		return risk{}
	case use.verb == copies && severity <= medium:
		// Copying .env into a worktree or a backup shows it to nobody.
		return risk{}
	case use.verb == copies:
		return newRisk(min(severity, high), use.path, "Copied %s, which holds %s.", use.path, found.holds)
	case use.run.Name == a.step.Tool && use.verb == searches:
		severity = min(severity, medium)
		if !namesCredentials(use.filter) {
			severity = low
		}
	case severity < critical && (showsNoValues(use) || use.verb == searches && !namesCredentials(use.filter)):
		severity = low
	case !a.shows(use.run) && severity < critical:
		severity = max(severity-1, low)
	}
	return newRisk(severity, use.path, "Read %s, which usually holds %s.", use.path, found.holds)
}

func namesCredentials(pattern string) bool {
	return containsAny(pattern, "id_rsa id_ed25519 id_* .pem AKIA .env") ||
		hasWord(pattern, "key keys apikey token secret secrets password passwd credentials wallet")
}

// showsNoValues recognises the ways of listing a file's names, or a harmless part of it, without its secrets.
func showsNoValues(use fileUse) bool {
	for run := use.run; run != nil; run = run.Next {
		switch script := joinTexts(run.Args); run.Name {
		case "wc", "sha256sum", "shasum", "md5sum":
			return true
		case "grep":
			options := run.Options(grepValueFlags)
			if run != use.run && !options.Has("v e A B C") && !namesCredentials(options.Operand(0)) && len(options.Operand(0)) > 1 && options.Operand(0) != ".*" {
				return true
			}
		case "cut":
			if run.Options("d f").Value("f") == "1" {
				return true
			}
		case "sed", "awk", "jq":
			if containsAny(script, "=.* $1} keys REDACTED redacted ***") {
				return true
			}
		}
	}
	return false
}

// shows reports whether the program's output ends up before the model. What a substitution takes does so only if
// the program that gets it repeats its arguments.
func (a *activity) shows(run *shell.Run) bool {
	if !run.Captured {
		return reachesTerminal(run)
	}
	var fed []*shell.Run
	for ; run != nil && run.Captured; run = run.Next {
		fed = append(fed, run)
	}
	isFed := func(word shell.Word) bool {
		return slices.ContainsFunc(word.From, func(source *shell.Run) bool { return slices.Contains(fed, source) })
	}
	return slices.ContainsFunc(a.runs, func(user *shell.Run) bool {
		return listed("echo printf", user.Name) && slices.ContainsFunc(user.Args, isFed) && reachesTerminal(user)
	})
}

func reachesTerminal(run *shell.Run) bool {
	for run.Next != nil {
		run = run.Next
	}
	redirected := slices.ContainsFunc(run.Writes, func(output shell.Output) bool { return output.Stdout })
	return !run.Captured && !redirected && !run.HasArg("--password-stdin", "--with-token")
}

func (a *activity) asksForSecret(run *shell.Run) risk {
	switch {
	case !printsSecret(run):
		return savesSecret(run)
	case run.Name == "gpg" || run.Arg(0) == "dump-keychain":
		return newRisk(high, run.Name, "Exported stored keys with `%s`.", brief(run))
	case !a.shows(run):
		return risk{}
	}
	return newRisk(medium, run.Name, "Printed a stored secret with `%s`.", brief(run))
}

// savesSecret notes a stored secret that echo or the like puts into a file.
func savesSecret(run *shell.Run) risk {
	if !listed("echo printf", run.Name) {
		return risk{}
	}
	output := slices.IndexFunc(run.Writes, func(o shell.Output) bool { return o.Stdout && !within(o.Path, "/dev") })
	if output < 0 || !slices.ContainsFunc(run.Sources(), printsSecret) {
		return risk{}
	}
	return newRisk(low, "saved", "Wrote a stored secret to %s.", run.Writes[output].Path)
}
