# `make test` is all that a fresh machine with Go needs. See docs/testing.md.

CLAUDE_VERSION  := 2.1.358
CODEX_VERSION   := 0.177.3
CCUSAGE_VERSION := 20.0.24
LINT_VERSION    := 2.12.2

# What `make drift` installs: every agent with a detector of its own whose program is on npm.
NEWEST := claude=@anthropic-ai/claude-code codex=@openai/codex gemini=@google/gemini-cli qwen=@qwen-code/qwen-code \
	opencode=opencode-ai opencode2=@opencode/cli kilo=@kilocode/cli pi=@earendil-works/pi-coding-agent \
	copilot=@github/copilot cline=cline continue=@continuedev/cli grok=@vibe-kit/grok-cli

# Where fetched tools go. The test harness reads the same variable.
AGENTWATCH_TOOLS ?= .tools
export AGENTWATCH_TOOLS

TESTFLAGS ?=
BENCH     ?= .
FUZZ      ?= .
FUZZTIME  ?= 2m
SCREENS   ?= dist/screens
TARGETS   ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

FETCH := sh scripts/fetch-tool.sh
LINT  := $(AGENTWATCH_TOOLS)/golangci-lint-$(LINT_VERSION)/bin/golangci-lint

# Prints each package and what its tests import, one package a line.
LIST_TESTS := go list -f '{{.ImportPath}} {{join .TestImports " "}} {{join .XTestImports " "}} ' ./...
USES_LAB   := ' agentwatch/internal/lab '

.PHONY: build dist test lint bench soak fuzz promises record drift screenshot tools test-tools lint-tool

build:
	CGO_ENABLED=0 go build -trimpath -o agentwatch ./cmd/agentwatch

# VERSION=v1.2.3 replaces the version of the sources. See docs/install.md.
dist:
	CGO_ENABLED=0 go run -trimpath ./scripts/dist -version '$(VERSION)' $(TARGETS)

# Packages that start real programs run one at a time. Their tests mostly wait, so four share even two cores.
test: tools
	go test $(TESTFLAGS) $$($(LIST_TESTS) | grep -v $(USES_LAB) | cut -d' ' -f1)
	go test $(TESTFLAGS) -p 1 -parallel 4 -timeout 30m $$($(LIST_TESTS) | grep $(USES_LAB) | cut -d' ' -f1)

lint: lint-tool
	@unformatted=$$(gofmt -l cmd internal) && test -z "$$unformatted" || { echo "Run gofmt -w on:" $$unformatted; exit 1; }
	go vet -tags record,soak,drift ./...
	"$(LINT)" run --build-tags record,soak,drift ./...

bench: test-tools
	@$(FETCH) ccusage $(CCUSAGE_VERSION)
	go test -p 1 -timeout 0 -run '^$$' -bench '$(BENCH)' -benchmem ./...

soak: test-tools
	go test -tags soak -count 1 -timeout 0 -v ./internal/acceptance -run TestSoak $(TESTFLAGS)

promises:
	AGENTWATCH_PROMISE=add go test -count 1 -run '^TestPromised' $$(grep -rl 'lab/promise"' internal | xargs -n 1 dirname | sort -u | sed 's|^|./|')

fuzz:
	sh scripts/fuzz.sh $(FUZZTIME) '$(FUZZ)'

record: test-tools
	go test -tags record -count 1 -timeout 30m $(TESTFLAGS) ./internal/lab/record -out "$(abspath $(SCREENS))"

drift:
	@$(FETCH) system
	@$(FETCH) newest $(NEWEST)
	PATH="$(abspath $(AGENTWATCH_TOOLS))/newest/node/bin:$$PATH" \
		go test -tags drift -count 1 -timeout 0 -parallel 4 $(TESTFLAGS) ./internal/lab/drift -out "$(abspath dist/drift)"

screenshot: test-tools
	go test -tags record -count 1 ./internal/lab/picture -out "$(abspath docs/dashboard.png)"

tools: test-tools lint-tool

test-tools:
	@$(FETCH) system
	@$(FETCH) agents $(CLAUDE_VERSION) $(CODEX_VERSION)

lint-tool:
	@$(FETCH) golangci-lint $(LINT_VERSION)
