// Package change names everything that one part of the server tells the
// others. Calls go down the list of packages; news goes up as these values.
package change

import (
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
)

// Change is one of the types below. Panes are named by id, and a pane may have
// been closed by the time a change about it is handled.
type Change interface{ isChange() }

// From settings and store.
type (
	// ConfigLoaded follows each reading of config.toml. After an Err the last good config holds.
	// Manifests is what is wrong with the user's manifests, which are read with it.
	ConfigLoaded struct{ Err, Manifests error }
	// SaveErrorChanged means that saving has begun to fail, or works again if Err is nil.
	SaveErrorChanged struct{ Err error }
	// StoreRepaired means that a damaged database was set aside, or a missing one written back.
	StoreRepaired struct{ Notice string }
	// OlderLayoutRestored means that the launch could not use the layout saved last.
	OlderLayoutRestored struct{ Notice string }
	// SessionsChanged follows each journal event that changed something.
	SessionsChanged struct {
		Put     []journal.Session
		Dropped []journal.Key
	}
)

// From the mending of what is outside the server.
type (
	// FolderMended names what had been removed from the state folder, and is back.
	FolderMended struct{ Renewed []string }
	// KeeperReplaced follows the keeper's death. Err is why there is no new one yet.
	KeeperReplaced struct{ Err error }
	// SessionsRestored counts the running sessions that the database lacked at the launch.
	SessionsRestored struct{ Count int }
)

// From layout and viewers.
type (
	// LayoutChanged covers workspaces, splits, focus and the Dock.
	LayoutChanged struct{}
	// LayoutEdited means that the user changed the layout, as opposed to a restore doing so.
	LayoutEdited struct{}
	// PaneFocused means that a key, a click or a command went to a pane.
	PaneFocused struct{ Pane string }
	// ViewerAttached means that a terminal has attached.
	ViewerAttached struct{}
	// ViewersChanged means that a terminal detached, was resized, or gained or lost the user's attention.
	ViewersChanged struct{}
)

// From mux: panes and their processes.
type (
	// PaneOpened is a pane that the user asked for. Command is empty for a shell.
	PaneOpened struct {
		Pane    string
		Command []string
	}
	// CommandStarted means that a pane that was already there has been given a command to run.
	CommandStarted struct {
		Pane    string
		Command []string
	}
	// PaneClosed means that a pane is gone for good.
	PaneClosed struct{ Pane string }
	// LastPaneClosed means that the user has closed everything.
	LastPaneClosed struct{}
	// PaneChanged covers a pane's state, role, folder, branch, program, command and import.
	PaneChanged struct{ Pane string }
	// ProcessStarting means that a pane has let go of its process, and a new one is on its way.
	ProcessStarting struct{ Pane string }
	// ProcessExited means that a pane's own process has ended.
	ProcessExited struct {
		Pane    string
		Process journal.Process
		Exit    pane.Exit
	}
	// UnreadChanged is about what the saved layout remembers of a pane's need for the user, such as a turn in flight.
	UnreadChanged struct{ Pane string }
	// PopupExited is ProcessExited for a popup.
	PopupExited struct {
		Pane string
		Exit pane.Exit
	}
	// PopupClosed is PaneClosed for a popup.
	PopupClosed struct{ Pane string }
	// SuspendTyped means that Ctrl-Z was sent to a pane's own command.
	SuspendTyped struct{ Pane string }
	// ScanDue means that it is time to check what runs in a pane.
	ScanDue struct{ Pane string }
	// Rewrapped means that a pane's text has caught up with a resize.
	Rewrapped struct{ Pane string }
)

// From mux: what a pane's program asked of its terminal.
type (
	// ModesChanged covers the keyboard, mouse and screen modes.
	ModesChanged struct{ Pane string }
	// TitleChanged means that the program set its window title.
	TitleChanged struct{ Pane string }
	// BellRang means that the program rang the bell.
	BellRang struct{ Pane string }
	// TextCopied means that the program put text on the clipboard.
	TextCopied struct{ Text string }
	// NotificationSent is a desktop notification that the program asked for.
	NotificationSent struct{ Pane, Title, Body string }
	// StatusReported is a program's own word on what it is doing (OSC 7501).
	StatusReported struct{ Pane, State, Message string }
)

// TaskArchived is from tasks. With Err the archive failed after it had stopped the panes, and whoever asked may have been in one.
type TaskArchived struct {
	Name    string
	Notices []string
	Err     error
}

// From findings and agents.
type (
	// FindingsChanged means that a session has been examined, or its title read.
	FindingsChanged struct{}
	// AgentStarted means that the user started an agent, as opposed to paneward resuming one.
	AgentStarted struct{}
	// AgentBound means that a pane has a new agent process.
	AgentBound struct{ Pane string }
	// HookReceived follows every hook of a pane's own agent. Reply is that of a turn that it ends, if it says.
	HookReceived struct{ Pane, Reply string }
	// AgentChanged covers all that is known of a pane's agent, apart from its status.
	AgentChanged struct{ Pane string }
	// StatusChanged is an agent's new status. Finished means that it ended a turn that was not cancelled, and Failure says why if that failed.
	StatusChanged struct {
		Pane     string
		Status   hooks.Status
		Finished bool
		Failure  string
	}
	// AgentLeft means that a pane no longer has an agent.
	AgentLeft struct{ Pane string }
	// AgentExited means that an agent's process has ended, in a pane or elsewhere.
	AgentExited struct{ Owner journal.Process }
	// SessionClaimed means that `paneward restore` is about to start the agent in a pane.
	SessionClaimed struct {
		Pane    string
		Notices []string
	}
)

// From imports, recovery and history.
type (
	// ImportChanged means that an imported pane has moved to another state.
	ImportChanged struct{ Pane string }
	// ImportResolved is the outcome of looking an imported pane's session up.
	ImportResolved struct {
		Pane string
		Err  error
	}
	// LayoutImported means that another tool's panes have been added.
	LayoutImported struct{}
	// ResumeChanged means that a pane's resume has moved to another state.
	ResumeChanged struct{ Pane string }
	// ResumesPaused means that so many resumes failed that the rest wait for the user.
	ResumesPaused struct{}
	// RecoveryOffered means that the user is to choose which lost sessions come back.
	RecoveryOffered struct{}
	// RecoveryDecided means that the user, or the config, has chosen.
	RecoveryDecided struct{}
	// SnapshotsChanged means that a snapshot has been saved under a name, or deleted.
	SnapshotsChanged struct{}
)

// AttentionChanged is from attention: a pane needs the user, no longer does, or has
// another detail. New means that it has just come to need them, or for another reason.
type AttentionChanged struct {
	Pane string
	New  bool
}

// NotifyCommandRan is from away. Err is nil if notify.command succeeded.
type NotifyCommandRan struct{ Err error }

// From prompts.
type (
	// PromptsChanged means that a pane's prompts have come, gone or moved on, or wait for another reason.
	PromptsChanged struct{ Pane string }
	// PromptFailed means that a prompt whose sender no longer waits did not reach its agent.
	PromptFailed struct {
		Pane string
		Err  error
	}
)

// TranscriptFailed is from transcripts: a session's file can't be synced or kept. Title says which.
type TranscriptFailed struct {
	Title string
	Err   error
}

// ChromeChanged is from tui: a terminal's dialog, bottom line or copy mode has to be drawn again.
type ChromeChanged struct{}

func (ConfigLoaded) isChange()        {}
func (SaveErrorChanged) isChange()    {}
func (StoreRepaired) isChange()       {}
func (OlderLayoutRestored) isChange() {}
func (SessionsChanged) isChange()     {}
func (LayoutChanged) isChange()       {}
func (LayoutEdited) isChange()        {}
func (PaneFocused) isChange()         {}
func (ViewerAttached) isChange()      {}
func (ViewersChanged) isChange()      {}
func (PaneOpened) isChange()          {}
func (CommandStarted) isChange()      {}
func (PaneClosed) isChange()          {}
func (LastPaneClosed) isChange()      {}
func (PaneChanged) isChange()         {}
func (ProcessStarting) isChange()     {}
func (ProcessExited) isChange()       {}
func (TaskArchived) isChange()        {}
func (UnreadChanged) isChange()       {}
func (PopupExited) isChange()         {}
func (PopupClosed) isChange()         {}
func (SuspendTyped) isChange()        {}
func (ScanDue) isChange()             {}
func (Rewrapped) isChange()           {}
func (ModesChanged) isChange()        {}
func (TitleChanged) isChange()        {}
func (BellRang) isChange()            {}
func (TextCopied) isChange()          {}
func (NotificationSent) isChange()    {}
func (StatusReported) isChange()      {}
func (FindingsChanged) isChange()     {}
func (AgentStarted) isChange()        {}
func (AgentBound) isChange()          {}
func (HookReceived) isChange()        {}
func (AgentChanged) isChange()        {}
func (StatusChanged) isChange()       {}
func (AgentLeft) isChange()           {}
func (AgentExited) isChange()         {}
func (SessionClaimed) isChange()      {}
func (ImportChanged) isChange()       {}
func (ImportResolved) isChange()      {}
func (LayoutImported) isChange()      {}
func (ResumeChanged) isChange()       {}
func (ResumesPaused) isChange()       {}
func (RecoveryOffered) isChange()     {}
func (RecoveryDecided) isChange()     {}
func (SnapshotsChanged) isChange()    {}
func (AttentionChanged) isChange()    {}
func (NotifyCommandRan) isChange()    {}
func (PromptsChanged) isChange()      {}
func (PromptFailed) isChange()        {}
func (TranscriptFailed) isChange()    {}
func (ChromeChanged) isChange()       {}
func (FolderMended) isChange()        {}
func (KeeperReplaced) isChange()      {}
func (SessionsRestored) isChange()    {}
