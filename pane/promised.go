package pane

// promisedMarks are the marks of agents that callers of Environ have always had removed.
// It never grows: paneward's own panes lose the marks that each agent's manifest lists.
var promisedMarks = []string{
	"CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_ENTRYPOINT",
	"CLAUDE_PID", "CODEX_THREAD_ID", "GEMINI_CLI", "CURSOR_AGENT",
}
