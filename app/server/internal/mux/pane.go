package mux

import (
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/snapshot"
)

// State is how a pane stands with its process.
type State int

// The states.
const (
	Deferred      State = iota // it has none until its first visit
	Running                    // it has one, or one is on its way
	Exited                     // it had one, and shows its last output
	FailedToStart              // none could be started
)

// Pane is a place in the layout, with or without a screen and a process. Which
// session it carries is for the journal to say.
type Pane struct {
	emit func(change.Change)

	id       string
	name     string
	dir      string
	command  []string
	rcFiles  bool // the command needs them
	job      Job
	env      []string // of the command line that asked for the pane, if one did
	imported *snapshot.Import
	unread   snapshot.Unread
	closed   bool
	over     string // of a popup: the pane that it was opened from

	screen   *Screen // nil until something runs
	process  pane.Process
	tty      uint64
	state    State
	role     machine.Role
	starts   int
	exited   bool // since the last start
	problem  string
	exitCode *int // nil if it is not known
	blank    bool // it failed to start, and its screen has no text

	typedAt    time.Time
	typedCtrlC bool
	mendsTTY   bool
	info       info
	// keepsDir stops scans from taking the process's folder for the pane's.
	keepsDir bool
}

// ID never changes, and is never given to another pane.
func (p *Pane) ID() string { return p.id }

// Name is the user's name for it, or "".
func (p *Pane) Name() string { return p.name }

// SetName sets that.
func (p *Pane) SetName(name string) {
	p.name = name
	p.changed()
}

// Closed reports whether the pane is gone. Check it in a step that comes later.
func (p *Pane) Closed() bool { return p.closed }

// State is how it stands with its process.
func (p *Pane) State() State { return p.state }

// Problem says why it is Exited or FailedToStart.
func (p *Pane) Problem() string { return p.problem }

// ExitCode is that of an Exited pane, as a shell would give it, if it is known.
func (p *Pane) ExitCode() (code int, known bool) {
	if p.state != Exited || p.exitCode == nil {
		return 0, false
	}
	return *p.exitCode, true
}

// Blank reports whether it FailedToStart and has no earlier text to show.
func (p *Pane) Blank() bool { return p.state == FailedToStart && p.blank }

// Starts counts its processes, so that a late step can tell that it is about an earlier one.
func (p *Pane) Starts() int { return p.starts }

// Screen is nil until something has run in the pane.
func (p *Pane) Screen() *Screen { return p.screen }

// Process is the pane's own process. Its PID is 0 if there is none, or none yet.
func (p *Pane) Process() journal.Process {
	if p.process == nil {
		return journal.Process{}
	}
	return journal.Process(p.process.ID())
}

// HasProcess reports whether a process is attached.
func (p *Pane) HasProcess() bool { return p.process != nil }

// Exiting reports whether its process has ended, and it has yet to be decided what comes next.
func (p *Pane) Exiting() bool { return p.exited && p.state == Running }

// Role is what its process was started as, or has turned out to be.
func (p *Pane) Role() machine.Role { return p.role }

// SetRole corrects the role, as when a shell has replaced itself with an agent.
func (p *Pane) SetRole(role machine.Role) {
	p.role = role
	p.changed()
}

// Dir is the folder that it is in, as of the last scan.
func (p *Pane) Dir() string { return p.dir }

// SetDir sets the folder for its next process.
func (p *Pane) SetDir(dir string) {
	p.dir = dir
	p.changed()
}

// FollowDir lets scans move the pane again, once a resume is past the rc files, which may cd anywhere.
func (p *Pane) FollowDir() { p.keepsDir = false }

// Checkout is where its folder stands in git.
func (p *Pane) Checkout() Checkout { return p.info.checkout }

// Program names the job that has the keyboard, unless that is the pane's own process.
func (p *Pane) Program() string { return p.info.program }

// Command is what to offer to run again. It is never an agent.
func (p *Pane) Command() []string { return p.command }

// SetCommand sets that, or with nil drops the offer.
func (p *Pane) SetCommand(argv []string) {
	p.command = argv
	p.changed()
}

// SetEnv gives its next processes an environment other than the newest terminal's.
func (p *Pane) SetEnv(env []string) { p.env = env }

// Import says which pane of another tool this one stands for, until its session has been found.
func (p *Pane) Import() *snapshot.Import { return p.imported }

// SetImport replaces that entry. Never change the old one: a save on its way to disk shares it.
func (p *Pane) SetImport(entry *snapshot.Import) {
	p.imported = entry
	p.changed()
}

// SetUnread says what the saved layout is to remember of the pane's need for the user.
func (p *Pane) SetUnread(unread snapshot.Unread) {
	if unread != p.unread {
		p.unread = unread
		p.emit(change.UnreadChanged{Pane: p.id})
	}
}

func (p *Pane) changed() { p.emit(change.PaneChanged{Pane: p.id}) }
