package main

// kind holds the traits in which the real agents differ.
type kind struct {
	configVar, configDir string
	store                store
	// hookFiles are patterns under the config folder.
	hookFiles []string
	// hooksKeepTTY is false when hooks run in a session of their own.
	hooksKeepTTY bool

	promptEvent, stopEvent string
	// lateStart holds SessionStart back until the next prompt.
	lateStart   bool
	freshSource string
	// defaultMode is empty when events do not tell the mode.
	defaultMode string
	// footers are what the screen shows of a mode, under a rule.
	footers map[string]string

	// The reasons that SessionEnd gives; with none, it is not sent.
	quitReason, deathReason, clearReason string
	goodbyes                             int

	unknownID     string
	unknownIDExit int

	modesOn, modesOff string
	reportsStatus     bool
}

const (
	inlineOn  = "\x1b[?2004h\x1b[?1004h"
	inlineOff = "\x1b[?2004l\x1b[?1004l"
	fullOn    = inlineOn + "\x1b[?1049h\x1b[?1000h\x1b[?1002h\x1b[?1003h\x1b[?1006h"
	fullOff   = inlineOff + "\x1b[?1006l\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?1049l"
)

var kinds = map[string]kind{
	"claude": {
		configVar: "CLAUDE_CONFIG_DIR", configDir: ".claude", store: claudeStore{},
		hookFiles:   []string{"settings.json"},
		promptEvent: "UserPromptSubmit", stopEvent: "Stop", freshSource: "startup", defaultMode: "auto",
		footers:    map[string]string{"plan": "  ⏸ plan mode on", "default": "  ⏸ manual mode on", bypass: "  ⏵⏵ bypass permissions on"},
		quitReason: "prompt_input_exit", deathReason: "other", clearReason: "clear", goodbyes: 1,
		unknownID: "No conversation found with session ID: ", unknownIDExit: 1,
		modesOn: fullOn + "\x1b[>5u\x1b[>4;2m", modesOff: "\x1b[>4m\x1b[<u" + fullOff, reportsStatus: true,
	},
	"codex": {
		configVar: "CODEX_HOME", configDir: ".codex", store: codexStore{},
		hookFiles:   []string{"hooks.json"},
		promptEvent: "UserPromptSubmit", stopEvent: "Stop", lateStart: true, freshSource: "startup", defaultMode: "default",
		quitReason: "other", goodbyes: 1,
		unknownID: "ERROR: No saved session found with ID ", unknownIDExit: 1,
		modesOn: fullOn + "\x1b[>7u", modesOff: "\x1b[<u" + fullOff, reportsStatus: true,
	},
	"gemini": {
		configDir: ".gemini", store: geminiStore{},
		hookFiles: []string{"settings.json", "extensions/*/hooks/hooks.json"}, hooksKeepTTY: true,
		promptEvent: "BeforeAgent", stopEvent: "AfterAgent", freshSource: "startup",
		footers:    map[string]string{"default": " Shift+Tab to accept edits", "yolo": " YOLO Ctrl+Y"},
		quitReason: "exit", deathReason: "exit", clearReason: "clear", goodbyes: 3,
		unknownID: "Error resuming session: invalid session identifier ", unknownIDExit: 42,
		modesOn: inlineOn + "\x1b[>1u", modesOff: "\x1b[<u" + inlineOff,
	},
	"copilot": {
		configVar: "COPILOT_HOME", configDir: ".copilot", store: copilotStore{},
		hookFiles:   []string{"settings.json", "hooks/*.json"},
		promptEvent: "UserPromptSubmit", stopEvent: "Stop", lateStart: true, freshSource: "new",
		quitReason: "user_exit", deathReason: "user_exit", clearReason: "user_exit", goodbyes: 1,
		unknownID: "Error: No session matched ", unknownIDExit: 1,
		modesOn: fullOn + "\x1b[>4;2m", modesOff: "\x1b[>4m" + fullOff,
	},
}
