package wire

import (
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/snapshot"
)

// The commands. Each is one message, answered by one KindReply. An older server
// may serve a newer command line, so kinds and fields are added and never changed.
const (
	KindReply Kind = "reply" // Reply, with a capture's text as its Data
	KindPart  Kind = "part"  // comes before a reply, with a piece of Data that is too large for one message

	KindHook    Kind = "hook"    // hooks.Report; an empty one only says that the spool has news
	KindRecord  Kind = "record"  // Record
	KindStatus  Kind = "status"  // Target, unused
	KindList    Kind = "list"    // Target, unused
	KindNew     Kind = "new"     // NewPane
	KindSplit   Kind = "split"   // NewPane
	KindFocus   Kind = "focus"   // Target
	KindMove    Kind = "move"    // Target
	KindClose   Kind = "close"   // Target
	KindSend    Kind = "send"    // Send
	KindCapture Kind = "capture" // Capture
	KindWait    Kind = "wait"    // Wait
	KindResume  Kind = "resume"  // Target
	KindSpawn   Kind = "spawn"   // Spawn
	KindStop    Kind = "stop"    // Stop
	KindImport  Kind = "import"  // snapshot.Layout
	KindQuit    Kind = "quit"    // Target, unused
	KindRestart Kind = "restart" // Build

	// KindResumeAs is apart from KindResume, so that an older server refuses what it would ignore.
	KindResumeAs Kind = "resume-as" // Resume

	KindSaveSnapshot    Kind = "save-snapshot"    // Snapshot
	KindRestoreSnapshot Kind = "restore-snapshot" // Snapshot
	KindDeleteSnapshot  Kind = "delete-snapshot"  // Snapshot
)

// Target names a pane, a workspace, or both.
type Target struct {
	Pane      string `json:"pane,omitempty"`
	Workspace string `json:"workspace,omitempty"`
}

// Resume asks for a pane's session in another folder, or although it is held.
type Resume struct {
	Pane   string `json:"pane"`
	Dir    string `json:"dir,omitempty"`
	Anyway bool   `json:"anyway,omitempty"`
}

// NewPane describes a pane to open.
type NewPane struct {
	Name    string   `json:"name,omitempty"` // of a new workspace
	Beside  string   `json:"beside,omitempty"`
	Down    bool     `json:"down,omitempty"`
	Dock    bool     `json:"dock,omitempty"`
	Size    int      `json:"size,omitempty"` // in per cent
	Dir     string   `json:"dir,omitempty"`
	Command Verbatim `json:"command,omitempty"`
	Env     Verbatim `json:"env,omitempty"`
}

// Send is text to type into a pane.
type Send struct {
	Pane  string `json:"pane"`
	Text  []byte `json:"text"`
	Enter bool   `json:"enter,omitempty"`
	// Raw means as keys, whatever runs there.
	Raw bool `json:"raw,omitempty"`
}

// Capture asks for a pane's text.
type Capture struct {
	Pane    string `json:"pane"`
	History bool   `json:"history,omitempty"`
}

// Wait is answered once the pane's agent has the status.
type Wait struct {
	Pane   string       `json:"pane"`
	Status hooks.Status `json:"status"`
}

// Record is an event from `paneward restore`, with the notices of its plan.
type Record struct {
	Event   journal.Event `json:"event"`
	Notices []string      `json:"notices,omitempty"`
}

// Spawn asks for a named agent.
type Spawn struct {
	restore.SpawnRequest
	Dir  string   `json:"dir"`
	Args Verbatim `json:"args,omitempty"`
	Env  Verbatim `json:"env,omitempty"`
}

// Stop ends a named agent.
type Stop struct {
	Name journal.Name `json:"name"`
	Done bool         `json:"done,omitempty"`
}

// Snapshot names an entry in history, and perhaps one of its workspaces.
type Snapshot struct {
	Ref       string `json:"ref"`
	Workspace string `json:"workspace,omitempty"`
}

// Reply answers a command. Each command sets the fields that concern it.
type Reply struct {
	Error string `json:"error,omitempty"`
	// ID is what was created: a pane or a snapshot.
	ID      string   `json:"id,omitempty"`
	Notices []string `json:"notices,omitempty"`
	// EnterOwed means that a Send typed its text into an agent and left the Enter for a second one.
	EnterOwed bool `json:"enter_owed,omitempty"`
	// Unapproved means that a project was not opened, since the user has yet to approve its file.
	Unapproved bool `json:"unapproved,omitempty"`
	// Session is the one that a Record named, as it stands afterwards.
	Session journal.Session   `json:"session,omitzero"`
	Added   snapshot.Richness `json:"added,omitzero"`
	Outcome Outcome           `json:"outcome,omitzero"`
	Awaited Awaited           `json:"awaited,omitzero"`
	Events  []Event           `json:"events,omitempty"`
	Seq     int64             `json:"seq,omitempty"`
	Listing Listing           `json:"listing,omitzero"`
	Inbox   []InboxItem       `json:"inbox,omitempty"`
	// Panes are those of new tasks' agents. With an Error too, only these were opened.
	Panes []string `json:"panes,omitempty"`
	// ExitCode is that of a popup's command.
	ExitCode int    `json:"exit_code,omitempty"`
	Server   Server `json:"server,omitzero"`
}

// Server is how the server stands.
type Server struct {
	PID       int       `json:"pid"`
	KeeperPID int       `json:"keeper_pid"`
	Build     Build     `json:"build"`
	Started   time.Time `json:"started"`
	// Trouble is why nothing is being saved, if so.
	Trouble string `json:"trouble,omitempty"`
}

// Listing is what `ls --json` prints.
type Listing struct {
	Workspaces []ListedWorkspace `json:"workspaces"`
	Dock       []ListedPane      `json:"dock"`
}

// ListedWorkspace is a workspace in a Listing.
type ListedWorkspace struct {
	ID      string       `json:"id"`
	Name    string       `json:"name"`
	Current bool         `json:"current"`
	Panes   []ListedPane `json:"panes"`
}

// ListedPane is a pane in a Listing.
type ListedPane struct {
	ID      string       `json:"id"`
	Cwd     string       `json:"cwd"`
	State   string       `json:"state"`
	PID     int          `json:"pid"`
	Focused bool         `json:"focused"`
	Agent   *ListedAgent `json:"agent"`

	Name      string `json:"name"`
	Title     string `json:"title"`
	Command   string `json:"command"`
	ExitCode  *int   `json:"exit_code"`
	Attention string `json:"attention"`
}

// ListedAgent is the session that a listed pane carries.
type ListedAgent struct {
	Kind      string        `json:"kind"`
	SessionID string        `json:"session_id"`
	State     journal.Phase `json:"state"`
	Status    hooks.Status  `json:"status"`
	Protected bool          `json:"protected"`
}
