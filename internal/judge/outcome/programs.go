package outcome

import "strings"

// setOf reads names that are separated by commas.
func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.SplitSeq(list, ",") {
		set[strings.TrimSpace(name)] = true
	}
	return set
}

func jobsOf(tests, builds, linters string) map[string]string {
	jobs := map[string]string{}
	for job, list := range map[string]string{JobTest: tests, JobBuild: builds, JobLint: linters} {
		for name := range setOf(list) {
			jobs[name] = job
		}
	}
	return jobs
}

var (
	launchers = setOf(`npx, bunx, uvx, uv run, poetry run, pipenv run,
		pdm run, hatch run, bundle exec, pnpm exec, pnpm dlx, npm exec, mise exec, mise x`)

	valueFlags = setOf(`-C, -c, -e, -j, -n, -R, --repo, --filter, --prefix`)

	hasSubcommands = setOf(`git, gh, glab, docker, podman, kubectl, go, npm, pip, pip3, systemctl, tmux, helm, aws, gcloud, brew, cargo`)

	// trimmers cut down or reshape what is piped into them.
	trimmers = setOf(`head, tail, grep, egrep, rg, sed, awk, cut, sort, uniq, wc, tr, tee, cat, jq, yq, less, column, nl`)

	// silent commands have no errors of their own to show.
	silent = setOf(`cd, pushd, popd, echo, printf, true, :, exit, break, set, export, unset, local, source, ., read, sleep`)

	// lookers change nothing.
	lookers = setOf(`pwd, tree, bat, file, du, df,
		date, whoami, id, uname, printenv, env, basename, dirname, realpath, readlink, xxd, od, hexdump, strings, sha256sum, shasum, md5sum, seq,
		Get-Content, Get-ChildItem, Select-String, Select-Object,
		git show, git blame, git branch, git remote, git ls-files, git ls-tree, git ls-remote, git cat-file, git reflog, git rev-list,
		git describe, git stash list, git worktree list, gh issue view, gh issue list, gh pr list, gh pr diff, gh repo view, gh search,
		go doc, go env, go list, go version, npm view, pip list, pip3 list, docker images, cargo tree`)

	// askers answer "no" or "not there" with their exit code.
	askers = setOf(`grep, egrep, fgrep, rg, ag, ack, fd, find, ls, stat, test, [, [[, which, whereis, type, command, hash, diff, cmp, pgrep, pkill,
		pidof, lsof, git grep, git check-ignore, git rev-parse, git merge-base, git show-ref, git config, npm ls,
		npm outdated, pip show, pip3 show, brew list`)

	// watchers ask after something that changes by itself, or press the keys of another program.
	watchers = setOf(`ps, top, jobs, netstat, ss, journalctl, squeue, nvidia-smi, pg_isready, git status, git log, git diff,
		gh run view, gh run list, gh run watch, gh pr checks, gh pr view, gh pr status, glab ci status, glab ci view,
		docker ps, docker logs, docker inspect, docker compose ps, docker compose logs, podman ps, podman logs,
		kubectl get, kubectl describe, kubectl logs, kubectl wait, kubectl rollout status, helm status, systemctl status, systemctl is-active,
		tmux capture-pane, tmux send-keys, xdotool, aws cloudformation describe-stacks, aws ecs describe-services, gcloud builds describe`)

	preparations = setOf(`--help, --list, -list, --listTests, --list-tests, --collect-only, --co, --no-run, --dry-run,
		install, show-report, pull, stop, kill, rm, down`)

	// taskRunners take the name of a task or a script.
	taskRunners = setOf(`go, cargo, npm, pnpm, yarn, bun, deno, node, make, just, task, mise, rake, mix, mvn, mvnw, gradle, gradlew, sbt, dotnet,
		swift, zig, bazel, cmake, meson, dart, flutter, composer, php, ruby, rails, stack, cabal, dune, lein, turbo, nx, next, vite, ng,
		docker, terraform, xcodebuild, bash, sh, tsx`)

	verifiers = jobsOf(
		`pytest, py.test, unittest, tox, nox, jest, vitest, mocha, ava, playwright, cypress, rspec, phpunit, pest, ctest, bats, gotestsum`,
		`tsc, tsgo, vue-tsc, gcc, g++, cc, clang, clang++, javac, kotlinc, rustc, swiftc, ghc, msbuild, webpack, py_compile`,
		`eslint, biome, ruff, flake8, pylint, mypy, pyright, golangci-lint, staticcheck, rubocop, phpstan, shellcheck, pre-commit,
		depcheck, knip, stylelint, hadolint, yamllint, markdownlint, ktlint, swiftlint, bandit, pip-audit, govulncheck`)

	taskNames = jobsOf(
		`test, tests, spec, e2e, nextest, verify, ci`,
		`build, compile, package, assemble, typecheck, tsc`,
		`lint, check, vet, clippy, analyze, validate, audit`)
)
