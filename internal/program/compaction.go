package program

// SelfCompacting names the programs that, unless told otherwise, summarise or cut their context before it overflows.
// Aider is not among them: it shortens the chat but not the files, and then fails.
var SelfCompacting = []string{"claude", "cline", "codex", "copilot", "gemini", "openclaw", "opencode", "pi", "qwen"}
