package wire

import "time"

// The commands that talk to agents.
const (
	KindAsk Kind = "ask" // Ask
	// KindTyping comes from the server, before the reply to a KindAsk.
	KindTyping Kind = "typing" // Typing
	// KindPress is apart from KindSend, so that an older server refuses what it would ignore.
	KindPress Kind = "press" // Press
)

// LongestPrompt is in bytes.
const LongestPrompt = 128 << 10

// Ask is a prompt for a pane's agent.
type Ask struct {
	Pane   string `json:"pane"`
	Text   string `json:"text"`
	NoWait bool   `json:"no_wait,omitempty"`
	// From is the pane that the command runs in, if any.
	From string `json:"from,omitempty"`
	// Typed is when an earlier server said that it would type the prompt. The next one never types it again.
	Typed time.Time `json:"typed,omitzero"`
}

// Typing says that the server is about to type a prompt. The zero time takes that back.
type Typing struct {
	Pane string    `json:"pane"`
	At   time.Time `json:"at,omitzero"`
}

// Outcome is how an Ask ended, if not in an error.
type Outcome struct {
	Reply     string `json:"reply,omitempty"`
	Delivered bool   `json:"delivered,omitempty"`
	Blocked   bool   `json:"blocked,omitempty"`
	Question  string `json:"question,omitempty"`
}

// Press is keys to press in a pane, by their names.
type Press struct {
	Pane string   `json:"pane"`
	Keys []string `json:"keys"`
}
