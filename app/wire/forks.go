package wire

import "github.com/paneward/paneward/journal"

// The requests about a conversation.
const (
	KindFork    Kind = "fork"    // Fork
	KindCarried Kind = "carried" // Target; the reply has the pane's Session
)

// ForkCommand is the hidden command that a fork's pane runs, with an agent's name and a session's id.
const ForkCommand = "exec-fork"

// Fork asks for a copy of a session. The reply has its pane's ID or, if nothing was done for want of approval, Unapproved.
type Fork struct {
	Session journal.Session `json:"session"`
	Agent   string          `json:"agent,omitempty"`
	Task    string          `json:"task,omitempty"`
	Env     Verbatim        `json:"env,omitempty"`
}
