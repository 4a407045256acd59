//go:build drift

package drift

import (
	"cmp"
	"fmt"
	"strings"

	"agentwatch/internal/lab"
)

// cli is one npm package, and what a person must know to use it. The patterns only tell the scenario when to go on.
type cli struct {
	// name is its folder among the tools, and program the name of its detector.
	name, program string
	start         func(*lab.Lab, lab.Options, setting) *lab.Pane
	// asks matches a request for permission. It is empty for an agent that never asks.
	asks string
	// allow answers that request, refuse closes it or a question, and interrupt ends a turn.
	allow, refuse, interrupt []string
	// asksQuestions is set if the model has a tool for that in the usual mode.
	asksQuestions bool
	// neverHangsUp is set if it leaves its request open when it is interrupted.
	neverHangsUp bool
	settings     []setting
}

// setting is one way to change an agent's screen.
type setting struct {
	name string
	// config is added to its main settings: members of a JSON object, or lines for Codex.
	config    string
	files     map[string]string
	env, args []string
	// attached makes tmux answer as a terminal does, with its colours. Agents then draw other boxes.
	attached bool
	// keys are pressed once the agent has started.
	keys []string
	// vim is set if the box has modes.
	vim bool
	// interrupt replaces the agent's own keys.
	interrupt []string
	// asks is set if the setting makes the agent ask for permission.
	asks string
}

const madeUpKey = "made-up-key"

var (
	escape     = []string{"Escape"}
	twoEscapes = []string{"Escape", "Escape"}
	enter      = []string{"Enter"}
	one        = []string{"1"}
	trueColour = []string{"COLORTERM=truecolor", "CLAUDE_CODE_TMUX_TRUECOLOR=1"}
	noColour   = []string{"NO_COLOR=1"}
)

// statusLine is a footer as users write them: two rows, a bar of braille, and a timer that runs all the time.
const (
	statusLinePath = lab.Bin + "/status-line"
	statusLine     = "#!/bin/sh\ncat >/dev/null\nnow=$(date +%s)\n" +
		`printf '\033[36mshop\033[0m (main) | $0.12 | %s\n⣿⣿⣀⣀⣀⣀ 31%% | ⏱ %dm %ds\n' "$(date +%T)" $((now / 60 % 60)) $((now % 60))` + "\n"
	statusLineCommand = `{"type": "command", "command": "` + statusLinePath + `", "refreshInterval": 1}`
)

var withStatusLine = map[string]string{statusLinePath: statusLine}

var clis = []cli{
	{
		name: "claude", program: "claude", start: startClaude, asksQuestions: true,
		asks: `Do you want to`, allow: one, refuse: escape, interrupt: escape,
		settings: []setting{
			{name: "classic", config: `"tui": "default"`},
			{name: "reduced-motion", config: `"prefersReducedMotion": true, "showTurnDuration": false`, env: trueColour},
			{name: "light-verbose", config: `"theme": "light", "viewMode": "verbose"`, env: trueColour},
			{name: "ansi-focus", config: `"theme": "dark-ansi", "viewMode": "focus"`},
			{name: "vim", config: `"editorMode": "vim"`, interrupt: twoEscapes, vim: true},
			{name: "status-line", config: `"statusLine": ` + statusLineCommand, files: withStatusLine},
			{
				name: "keys-verbs", config: `"spinnerVerbs": {"mode": "replace", "verbs": ["Zu Werke"]}`, interrupt: []string{"C-q"},
				files: map[string]string{".claude/keybindings.json": `{"bindings": [
					{"context": "Chat", "bindings": {"escape": null, "ctrl+q": "chat:cancel"}}]}`},
			},
			{name: "no-colour", env: noColour},
		},
	},
	{
		name: "codex", program: "codex", start: startCodex,
		asks: `Would you like to`, allow: one, refuse: escape, interrupt: escape,
		settings: []setting{
			{name: "no-animations", config: "tui.animations=false"},
			{name: "attached-status-line", config: `tui.status_line=["git-branch","used-tokens"]` + "\n" + `tui.theme="github"`, attached: true},
			{name: "sidebar", keys: []string{"Left", "Right"}},
			{name: "inline", config: `tui.alternate_screen="never"`},
			{name: "raw-no-title", config: "tui.raw_output_mode=true\ntui.terminal_title=[]"},
			{name: "vim", config: "tui.vim_mode_default=true", vim: true, interrupt: twoEscapes},
			{name: "status-line", config: `tui.status_line=["git-branch","context-remaining","used-tokens","run-state"]`},
			{name: "no-status-line", config: "tui.status_line=[]\ntui.animations=false\ntui.terminal_title=[]"},
			{name: "keys", config: `tui.keymap.chat.interrupt_turn="f9"` + "\ntui.animations=false", interrupt: []string{"F9"}},
		},
	},
	{
		name: "gemini", program: "gemini", start: startGemini, asksQuestions: true,
		asks: `Allow once`, allow: one, refuse: escape, interrupt: escape,
		settings: []setting{
			{name: "alternate-light", config: `"ui": {"useAlternateBuffer": true, "theme": "GitHub"}`, env: trueColour},
			{name: "no-spinner", config: `"ui": {"showSpinner": false, "hideWindowTitle": true, "loadingPhrases": "off"}`},
			{name: "no-footer", config: `"ui": {"hideFooter": true, "hideBanner": true, "useBackgroundColor": false}`},
			{name: "vim", config: `"general": {"vimMode": true, "enableAutoUpdate": false}`, interrupt: []string{"C-c"}, vim: true},
		},
	},
	{
		name: "qwen", program: "qwen", start: startQwen, asksQuestions: true,
		asks: `[Aa]llow once`, allow: one, refuse: escape, interrupt: escape,
		settings: []setting{
			{name: "inline-light", config: `"ui": {"useTerminalBuffer": false, "theme": "GitHub"}`, env: trueColour},
			{name: "plain", config: `"ui": {"hideWindowTitle": true, "compactMode": true, "accessibility": {"enableLoadingPhrases": false}}`},
			{name: "status-line", config: `"ui": {"statusLine": ` + statusLineCommand + `}`, files: withStatusLine},
			{name: "vim", config: `"general": {"vimMode": true, "enableAutoUpdate": false}`, interrupt: twoEscapes, vim: true},
		},
	},
	{
		name: "opencode", program: "opencode", start: startOpencode("opencode"), asksQuestions: true,
		asks: `Permission required`, allow: enter, refuse: escape, interrupt: twoEscapes,
		settings: []setting{
			{name: "no-animations-light", files: map[string]string{
				".local/state/opencode/kv.json": `{"animations_enabled": false, "theme_mode_lock": "light", "scrollbar_visible": true}`,
			}},
			{name: "system-theme-keys", interrupt: []string{"F9", "F9"}, files: map[string]string{
				".config/opencode/tui.json": `{"theme": "system", "keybinds": {"session_interrupt": "f9", "command_list": "f1"}}`,
			}},
		},
	},
	{
		name: "opencode2", program: "opencode", start: startOpencode("opencode"), asksQuestions: true,
		asks: `Permission required`, allow: enter, refuse: escape, interrupt: twoEscapes,
		settings: []setting{
			{name: "no-animations-light", files: map[string]string{
				".config/opencode/cli.json": `{"animations": false, "theme": {"name": "github", "mode": "light"}, "tabs": {"layout": "vertical"}}`,
			}},
			{name: "system-theme-keys", interrupt: []string{"F9", "F9"}, files: map[string]string{
				".config/opencode/cli.json": `{"theme": {"name": "system"}, "keybinds": {"session.interrupt": "f9"}}`,
			}},
		},
	},
	{
		name: "kilo", program: "kilo", start: startOpencode("kilo"), asksQuestions: true,
		asks: `Permission required`, allow: enter, refuse: []string{"Escape", "Enter"}, interrupt: twoEscapes,
	},
	{
		name: "pi", program: "pi", start: startPi, allow: enter, refuse: escape, interrupt: escape,
		settings: []setting{
			{name: "inline-light", config: `"tuiMode": "regular", "theme": "light", "quietStartup": true`, env: trueColour},
			{name: "padding", config: `"editorPaddingX": 2, "outputPad": 0, "fullscreenScrollbar": "always", "showHardwareCursor": true`},
			{
				name: "keys-vim", args: []string{"-e", piExamples + "modal-editor.ts"}, interrupt: []string{"F9"},
				files: map[string]string{".pi/agent/keybindings.json": `{"app.interrupt": "f9"}`},
			},
			{name: "footer-gate", asks: `Allow\?`, args: []string{"-e", lab.Home + "/own.ts"}, files: map[string]string{"own.ts": piExtension}},
		},
	},
	{
		name: "copilot", program: "copilot", start: startCopilot, asksQuestions: true,
		asks: `Do you want to`, allow: one, refuse: escape, interrupt: twoEscapes,
		settings: []setting{
			{name: "status-line", config: `"statusLine": ` + statusLineCommand + `, "tabs": {"enabled": false}`, files: withStatusLine},
			{name: "sidebar", keys: []string{"Left"}},
			{name: "high-contrast", config: `"theme": "high-contrast", "scrollbar": false`, attached: true},
		},
	},
	{
		name: "cline", program: "cline", start: startCline, asksQuestions: true,
		allow: []string{"y"}, refuse: []string{"n"}, interrupt: escape,
		settings: []setting{{name: "asking", asks: `needs permission`, args: []string{"--auto-approve", "false"}, env: trueColour}},
	},
	{
		name: "continue", program: "continue", start: startContinue,
		asks: `Would you like to continue`, allow: enter, refuse: escape, interrupt: escape,
	},
	{
		name: "grok", program: "grok", start: startGrok, neverHangsUp: true,
		asks: `Do you want to proceed`, allow: enter, refuse: escape, interrupt: escape,
	},
}

const piExamples = "/opt/agents/node_modules/@earendil-works/pi-coding-agent/examples/extensions/"

// piExtension replaces pi's footer and its spinner, and asks before each command.
const piExtension = `export default function (pi) {
  pi.on("session_start", (_, ctx) => {
    ctx.ui.setFooter(() => ({ render: () => ["main | lab-model"], invalidate() {} }));
    ctx.ui.setWorkingIndicator({ frames: ["●"] });
  });
  pi.on("tool_call", async (event, ctx) => {
    if (event.toolName !== "bash") return;
    const choice = await ctx.ui.select("Command:\n\n  " + event.input.command + "\n\nAllow?", ["Yes", "No"]);
    if (choice !== "Yes") return { block: true, reason: "Refused by the user" };
  });
}
`

// object lays a setting's members over those that every run has. Of two with one name, each agent takes the later.
func object(members ...string) string {
	var given []string
	for _, member := range members {
		if member != "" {
			given = append(given, member)
		}
	}
	return "{" + strings.Join(given, ", ") + "}"
}

func launch(l *lab.Lab, options lab.Options, command, ready string) *lab.Pane {
	pane := l.Shell(options)
	pane.Submit(strings.Join(append([]string{command}, options.Args...), " "))
	pane.WaitFor(ready)
	return pane
}

func startClaude(l *lab.Lab, options lab.Options, s setting) *lab.Pane {
	options.Settings = object(s.config)
	return l.StartClaude(options)
}

func startCodex(l *lab.Lab, options lab.Options, s setting) *lab.Pane {
	options.Settings, options.Ready = s.config, `Ask Codex to do(?s:.*)(?:for agents|context left)`
	return l.StartCodex(options)
}

func startGemini(l *lab.Lab, options lab.Options, s setting) *lab.Pane {
	l.WriteFile(".gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, lab.Project))
	l.WriteFile(".gemini/settings.json", object(`"general": {"enableAutoUpdate": false}`,
		`"privacy": {"usageStatisticsEnabled": false}`, `"security": {"auth": {"selectedType": "gemini-api-key"}}`, s.config))
	options.Env = append(options.Env, "GOOGLE_GEMINI_BASE_URL="+l.ModelURL(), "GEMINI_API_KEY="+madeUpKey)
	return launch(l, options, "gemini", `Type your message|INSERT`)
}

func startQwen(l *lab.Lab, options lab.Options, s setting) *lab.Pane {
	l.WriteFile(".qwen/settings.json", object(`"general": {"enableAutoUpdate": false}`, `"tools": {"approvalMode": "default"}`,
		`"privacy": {"usageStatisticsEnabled": false}`, `"security": {"auth": {"selectedType": "openai"}}`, s.config))
	options.Env = append(options.Env, "OPENAI_BASE_URL="+l.ModelURL()+"/v1", "OPENAI_API_KEY="+madeUpKey, "OPENAI_MODEL=lab-model")
	return launch(l, options, "qwen", `Type your message|INSERT`)
}

const opencodeConfig = `{
  "autoupdate": false, "share": "disabled", "enabled_providers": ["lab"], "model": "lab/lab-model",
  "permission": {"bash": "ask"},
  "provider": {"lab": {
    "npm": "@ai-sdk/openai-compatible", "name": "Lab", "options": {"baseURL": "%s/v1", "apiKey": %q},
    "models": {"lab-model": {"name": "Lab Model", "limit": {"context": 128000, "output": 8192}}}
  }}
}`

// startOpencode also starts its fork, which has the same settings under its own name.
func startOpencode(command string) func(*lab.Lab, lab.Options, setting) *lab.Pane {
	return func(l *lab.Lab, options lab.Options, _ setting) *lab.Pane {
		l.WriteFile(".config/"+command+"/"+command+".json", fmt.Sprintf(opencodeConfig, l.ModelURL(), madeUpKey))
		for _, feature := range []string{"MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"} {
			options.Env = append(options.Env, strings.ToUpper(command)+"_DISABLE_"+feature+"=1")
		}
		options.Env = append(options.Env, "npm_config_offline=true")
		return launch(l, options, command, `Lab Model`)
	}
}

func startPi(l *lab.Lab, options lab.Options, s setting) *lab.Pane {
	l.WriteFile(".pi/agent/settings.json", object(s.config))
	l.WriteFile(".pi/agent/models.json", fmt.Sprintf(`{"providers": {"lab": {"baseUrl": "%s/v1", "api": "openai-completions",
		"apiKey": %q, "models": [{"id": "lab-model", "reasoning": true}]}}}`, l.ModelURL(), madeUpKey))
	options.Env = append(options.Env, "PI_OFFLINE=1", "PI_TELEMETRY=0")
	return launch(l, options, "pi", `lab-model`)
}

func startCopilot(l *lab.Lab, options lab.Options, s setting) *lab.Pane {
	l.WriteFile(".copilot/settings.json", object(`"banner": "never"`, s.config))
	options.Env = append(options.Env, "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=lab-model",
		"COPILOT_PROVIDER_BASE_URL="+l.ModelURL()+"/v1", "COPILOT_PROVIDER_API_KEY="+madeUpKey)
	pane := launch(l, options, "copilot", `Do you trust`)
	pane.Choose("Enter", `Do you trust`)
	pane.WaitFor(`/ commands`)
	return pane
}

func startCline(l *lab.Lab, options lab.Options, _ setting) *lab.Pane {
	l.WriteFile(".cline/data/settings/global-settings.json", `{"telemetryOptOut": true, "autoUpdateEnabled": false}`)
	options.Env = append(options.Env, "CLINE_NO_AUTO_UPDATE=1")
	signIn := "cline auth --provider openai-compatible --modelid lab-model --apikey " + madeUpKey + " --baseurl " + l.ModelURL() + "/v1"
	const advert = `any other key`
	pane := launch(l, options, signIn+" && clear && cline", advert)
	pane.Choose("Escape", advert)
	return pane
}

func startContinue(l *lab.Lab, options lab.Options, _ setting) *lab.Pane {
	l.WriteFile("continue.yaml", fmt.Sprintf("name: Lab\nversion: 1.0.0\nschema: v1\nmodels:\n"+
		"  - {name: Lab, provider: openai, model: lab-model, apiBase: '%s/v1', apiKey: %s, capabilities: [tool_use]}\n", l.ModelURL(), madeUpKey))
	return launch(l, options, "cn --config ~/continue.yaml", `Ask anything`)
}

func startGrok(l *lab.Lab, options lab.Options, _ setting) *lab.Pane {
	options.Env = append(options.Env, "GROK_BASE_URL="+l.ModelURL()+"/v1", "GROK_API_KEY="+madeUpKey)
	return launch(l, options, "grok", `Ask me anything`)
}

func (c cli) under(s setting) cli {
	c.asks = cmp.Or(s.asks, c.asks)
	if s.interrupt != nil {
		c.interrupt = s.interrupt
	}
	return c
}
