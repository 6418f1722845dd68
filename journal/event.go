// Package journal keeps the record of agent sessions: the SQLite file, the
// append-only events in it, and the pure fold from those events to state.
package journal

import (
	"fmt"
	"strings"
	"time"
)

// Kind says what an event reports. The values are stored, so they never change.
type Kind string

// What an agent reports, through a hook or its live-session file.
const (
	Started  Kind = "started"  // a conversation opened
	Prompted Kind = "prompted" // the user said something, so there is history to resume
	Active   Kind = "active"   // any other sign of life
	Quit     Kind = "quit"     // the user quit, or left this conversation for another
	Gasp     Kind = "gasp"     // the agent is dying without the user's say
	Farewell Kind = "farewell" // a goodbye that could be either of the two
)

// What paneward itself sees or does.
const (
	Exited     Kind = "exited"      // Owner has gone
	Dismissed  Kind = "dismissed"   // an interrupted session is no longer wanted
	PaneClosed Kind = "pane-closed" // the user closed Pane
	Suspended  Kind = "suspended"   // paneward will resume the session without asking
	Placed     Kind = "placed"      // Pane carries the session, to be resumed on request
	Identified Kind = "identified"  // the placeholder Was turned out to be this session
	Claimed    Kind = "claimed"     // Owner is about to resume the session
	Launched   Kind = "launched"    // the claimant started the agent as Owner
	Failed     Kind = "failed"      // the resume did not work, for Reason
	Named      Kind = "named"       // the session answers to Name
	Retired    Kind = "retired"     // the session's name starts fresh next time
	Forgotten  Kind = "forgotten"   // the record is dropped
	Switched   Kind = "switched"    // Owner's screen shows that it is now in Mode
	Moved      Kind = "moved"       // the conversation works in Launch.Dir from now on
)

// Event is one agent-neutral fact. It never holds prompt text or secrets.
type Event struct {
	Kind Kind      `json:"kind"`
	At   time.Time `json:"at"`
	Key
	// Pane is empty when the session could not be placed.
	Pane string `json:"pane,omitempty"`
	// Owner is the agent's outermost process: its npm launcher, if it has one.
	Owner      Process `json:"owner,omitzero"`
	Launch     Launch  `json:"launch,omitzero"`
	Mode       string  `json:"mode,omitempty"`
	Model      string  `json:"model,omitempty"`
	Effort     string  `json:"effort,omitempty"`
	Transcript string  `json:"transcript,omitempty"`
	Name       Name    `json:"name,omitzero"`
	// HasHistory marks a conversation that is resumable without a prompt:
	// it began as a resume or a fork, or its transcript was seen.
	HasHistory bool `json:"has_history,omitempty"`
	// Silent means that no goodbye will come, because the agent never sends
	// one or its hooks do not run.
	Silent bool `json:"silent,omitempty"`
	// Inner means that Owner is on a terminal that another program made, such as an editor or tmux.
	Inner bool `json:"inner,omitempty"`
	// Killed, on Exited, means that Owner is known to have died by a signal or in the middle of a turn.
	Killed bool `json:"killed,omitempty"`
	// Shared means that Owner may serve other conversations too, as a daemon
	// does, so a new id from it replaces nothing.
	Shared bool `json:"shared,omitempty"`
	// Typed, on Exited, means that the user typed in the pane just before.
	Typed bool `json:"typed,omitempty"`
	// Held, on Failed, means that paneward chose not to start the agent.
	Held   bool   `json:"held,omitempty"`
	Was    string `json:"was,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Key names a session. Ids are unique only within one agent.
type Key struct {
	Agent string `json:"agent,omitempty"`
	ID    string `json:"id,omitempty"`
}

// No agent's id starts with this, as ids are validated before they get here.
const placeholderMark = "?"

// Placeholder is the key of an agent that was seen in a pane but has not told its id.
func Placeholder(agent, pane string, owner Process) Key {
	return Key{Agent: agent, ID: fmt.Sprintf("%s%s.%d.%d", placeholderMark, pane, owner.PID, owner.Start)}
}

// IsPlaceholder reports whether the session's real id is unknown.
func (k Key) IsPlaceholder() bool { return strings.HasPrefix(k.ID, placeholderMark) }

// Process identifies a process beyond doubt, although pids are reused.
// It converts to and from proc.ID.
type Process struct {
	PID   int    `json:"pid"`
	Start uint64 `json:"start"`
	Boot  string `json:"boot"`
}

// Launch is how an agent was started, less prompt and secrets.
type Launch struct {
	// Argv[0] is the agent's plain name if PATH found it, else its full path.
	Argv []string `json:"argv,omitempty"`
	// Dir follows the conversation into a worktree, or to its folder's new name.
	Dir string `json:"dir,omitempty"`
	// Chosen means that the user has named Dir for a resume, so it outranks the agent's own record.
	Chosen bool `json:"chosen,omitempty"`
	// Checkout is the repository's main checkout, if Dir is in a git worktree.
	Checkout string            `json:"checkout,omitempty"`
	Env      map[string]string `json:"env,omitempty"`
	// ScriptBypass is the flags by which Argv[0], a script under the agent's own name, switches permission prompts off.
	ScriptBypass []string `json:"script_bypass,omitempty"`
	// Dropped names the flags and variables left out because they held secrets.
	Dropped      []string     `json:"dropped,omitempty"`
	Launcher     Launcher     `json:"launcher,omitzero"`
	Surroundings Surroundings `json:"surroundings,omitzero"`
}

// MovedTo is the launch with a folder that the user has chosen.
func (l Launch) MovedTo(dir string) Launch {
	l.Dir, l.Chosen, l.Checkout = dir, true, ""
	return l
}

// LauncherKind says how a wrapper was recognised.
type LauncherKind string

// The kinds of launcher. A direct launch has none.
const (
	Routed     LauncherKind = "routed"
	Declared   LauncherKind = "declared"
	Undeclared LauncherKind = "undeclared"
)

// Launcher is a wrapper that started the agent and should start it again.
type Launcher struct {
	Kind LauncherKind `json:"kind"`
	Name string       `json:"name"`
	// Prefix is the argv that stands in place of the agent's executable.
	Prefix []string `json:"prefix,omitempty"`
	// Account is a routed launch's pinned account.
	Account string `json:"account,omitempty"`
	// Bypasses means that the launcher itself switches the agent's permission prompts off.
	Bypasses bool `json:"bypasses,omitempty"`
}

// Name is what a named agent answers to.
type Name struct {
	Team  string `json:"team,omitempty"`
	Label string `json:"label,omitempty"`
}

const tmuxMark = "tmux:"

// TmuxPane names a pane of a tmux server. It includes the server's identity
// because every server numbers its panes from %0.
func TmuxPane(server Process, pane string) string {
	return fmt.Sprintf("%s%d:%d:%s", tmuxMark, server.PID, server.Start, pane)
}

// ParseTmuxPane undoes TmuxPane, apart from the server's Boot.
func ParseTmuxPane(name string) (server Process, pane string) {
	_, _ = fmt.Sscanf(name, tmuxMark+"%d:%d:%s", &server.PID, &server.Start, &pane) // any other name gives no process
	return server, pane
}

// IsForeign reports whether pane belongs to another tool.
func IsForeign(pane string) bool { return strings.HasPrefix(pane, tmuxMark) }
