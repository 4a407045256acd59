#!/bin/sh
# Fetches a tool that the tests need, unless it is there. The Makefile calls this with the versions.
set -eu

tools=${AGENTWATCH_TOOLS:-.tools}

have() { command -v "$1" >/dev/null 2>&1; }

fail() {
	echo "$*" >&2
	exit 1
}

fetch_system() {
	missing=
	have tmux || missing="$missing tmux"
	have git || missing="$missing git"
	have curl || missing="$missing curl"
	have node || missing="$missing nodejs"
	have npm || missing="$missing npm"
	have dbus-daemon || [ "$(uname)" != Linux ] || missing="$missing dbus"
	# Ubuntu has Chromium only as a snap, which cannot run in the lab.
	have chromium || [ "$(uname)" != Linux ] || grep -Eqs '^ID(_LIKE)?=.*ubuntu' /etc/os-release || missing="$missing chromium"
	[ -n "$missing" ] || return 0

	echo "Installing$missing"
	advice="The tests need$missing. Install that with your package manager, then run make again."
	if [ "$(uname)" = Darwin ] && have brew; then
		brew install $(echo "$missing" | sed 's/ nodejs npm/ node/; s/ nodejs/ node/; s/ npm/ node/') || fail "$advice"
	elif have apt-get; then
		sudo=
		if [ "$(id -u)" != 0 ]; then
			have sudo || fail "$advice"
			sudo=sudo
		fi
		$sudo apt-get update -qq || echo "Some package lists could not be updated; trying with the others." >&2
		$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing || fail "$advice"
	else
		fail "$advice"
	fi
}

fetch_agents() {
	if [ "$(uname)" != Linux ]; then
		echo "The tests with real agents need Linux and will be skipped."
		return 0
	fi
	dir=$tools/agents
	versions="claude $1, codex $2"
	[ "$(cat "$dir/versions" 2>/dev/null)" != "$versions" ] || return 0

	echo "Installing $versions into $dir"
	mkdir -p "$dir"
	rm -f "$dir/versions"
	npm install --prefix "$dir" --save-exact --ignore-scripts --no-audit --no-fund --loglevel error \
		"@anthropic-ai/claude-code@$1" "@openai/codex@$2"
	# This puts Claude Code's native program in place. Whether npm would run it depends on npm's version.
	(cd "$dir/node_modules/@anthropic-ai/claude-code" && node install.cjs)
	chmod -R a+rX "$dir" # the sandbox has a user of its own
	echo "$versions" >"$dir/versions"
}

# It lies among the agents, which is all that the lab sees.
fetch_ccusage() {
	dir=$tools/agents/ccusage
	[ "$(uname)" = Linux ] && [ "$(cat "$dir/version" 2>/dev/null)" != "$1" ] || return 0

	echo "Installing ccusage $1 into $dir"
	mkdir -p "$dir"
	npm install --prefix "$dir" --save-exact --ignore-scripts --no-audit --no-fund --loglevel error "ccusage@$1"
	install -m 755 "$dir"/node_modules/@ccusage/ccusage-*/bin/ccusage "$dir/native"
	echo "$1" >"$dir/version"
}

# Each agent gets a folder of its own, as two of them install a command of the same name.
fetch_newest() {
	mkdir -p "$tools/newest"
	newest=$(cd "$tools/newest" && pwd)
	PATH=$newest/node/bin:$PATH
	if ! node -e 'process.exit(parseInt(process.versions.node) < 24 ? 1 : 0)'; then
		have micromamba || fail "The newest agents need Node 24 or later. Put that, or micromamba, on PATH."
		micromamba create --quiet --yes --prefix "$newest/node" --override-channels --channel conda-forge 'nodejs=24'
	fi
	for agent in "$@"; do
		fetch_agent "$newest/${agent%%=*}" "${agent#*=}" || echo "${agent#*=} could not be installed, so its runs will fail." >&2
	done
	chmod -R a+rX "$newest" # the sandbox has a user of its own
}

fetch_agent() {
	version=$(npm view "$2" version) || return
	[ "$(cat "$1/version" 2>/dev/null)" != "$version" ] || return 0

	echo "Installing $2 $version into $1"
	rm -rf "$1"
	mkdir -p "$1"
	npm install --prefix "$1" --save-exact --ignore-scripts --no-audit --no-fund --loglevel error "$2@$version" || return
	# Some put their native program in place with a script, which may start it. So that runs cut off, as in the lab.
	env -i HOME="$1" PATH="$PATH" unshare --map-root-user --net --pid --fork \
		npm run --prefix "$1/node_modules/$2" --if-present --loglevel error postinstall || return
	echo "$version" >"$1/version"
}

fetch_golangci_lint() {
	dir=$tools/golangci-lint-$1
	[ ! -x "$dir/bin/golangci-lint" ] || return 0

	echo "Installing golangci-lint $1 into $dir"
	mkdir -p "$tools"
	dir=$(cd "$tools" && pwd)/golangci-lint-$1
	rm -rf "$dir"
	if have micromamba; then
		micromamba create --quiet --yes --prefix "$dir" --override-channels --channel conda-forge "golangci-lint=$1" && return 0
		echo "micromamba could not install it; building it instead." >&2
	fi
	CGO_ENABLED=0 GOBIN=$dir/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$1"
}

case ${1:-} in
system) fetch_system ;;
agents) fetch_agents "$2" "$3" ;;
newest) shift && fetch_newest "$@" ;;
ccusage) fetch_ccusage "$2" ;;
golangci-lint) fetch_golangci_lint "$2" ;;
*) fail "Usage: $0 system | agents CLAUDE_VERSION CODEX_VERSION | newest NAME=PACKAGE... | ccusage VERSION | golangci-lint VERSION" ;;
esac
