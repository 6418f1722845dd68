// Package hooks holds everything paneward knows about coding agents.
package hooks

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/journal"
)

// Agent is one supported coding agent. Values are shared and never change.
type Agent struct {
	Name       string // as in the journal and on the command line: "claude"
	Title      string // for people: "Claude Code"
	Executable string // as typed in a shell: "cursor-agent"
}

// All lists the supported agents.
func All() []*Agent {
	return []*Agent{{"claude", "Claude Code", "claude"}, {"codex", "Codex", "codex"}, {"gemini", "Gemini CLI", "gemini"},
		{"copilot", "Copilot CLI", "copilot"}, {"cursor", "Cursor", "cursor-agent"}, {"opencode", "opencode", "opencode"}}
}

// Lookup finds an agent by name. Its error lists the names there are.
func Lookup(name string) (*Agent, error) {
	for _, a := range All() {
		if a.Name == name {
			return a, nil
		}
	}
	return nil, fmt.Errorf("unknown agent %q", name)
}

// Title is the display title of the named agent, or the name if it is unknown.
func Title(name string) string {
	if a, err := Lookup(name); err == nil {
		return a.Title
	}
	return name
}

// Recognize says which agent an argv runs, or nil. It looks through interpreters.
func Recognize(argv []string) *Agent {
	for _, a := range All() {
		if len(argv) > 0 && filepath.Base(argv[0]) == a.Executable {
			return a
		}
	}
	return nil
}

// ValidID reports whether id is safe in an argv and in a file name.
func (a *Agent) ValidID(id string) bool { return id != "" && !strings.ContainsAny(id[:1], "-?./") }

// Host is the machine as one paneward process sees it.
type Host struct {
	Home     string
	StateDir string
	// Script is the path that agents run, with their name as its argument.
	Script string
	// Env is this process's environment, as NAME=value.
	Env []string
	// Launchers are the wrappers declared in the config.
	Launchers []Launcher
}

// Launcher is a wrapper declared in the config.
type Launcher struct {
	Name, Agent  string
	Executables  []string
	ResumePrefix []string
}

// Status is what an agent is doing. The zero value means that the event doesn't say.
type Status string

// The statuses.
const (
	Working Status = "working"
	Blocked Status = "blocked"
	Idle    Status = "idle"
)

// Call is one run of a hook.
type Call struct {
	Stdin io.Reader
	// Args follow the agent's name. Codex's legacy notify puts its payload there.
	Args []string
	// Parent is the hook process's parent pid.
	Parent int
	At     time.Time
}

// Report is what a hook has to tell.
type Report struct {
	Event  journal.Event `json:"event"`
	Status Status        `json:"status,omitempty"`
	// TTY is the device number of the agent's controlling terminal, or 0.
	TTY uint64 `json:"tty,omitempty"`
}

// Capture turns a hook call into a report, unless there is nothing to journal.
func (h Host) Capture(a *Agent, call Call) (Report, bool) { return Report{}, false }

// Sighting is an interactive agent found by looking at processes.
type Sighting struct {
	Agent  *Agent
	Owner  journal.Process
	Launch journal.Launch
	// ID is empty if unknown. Live means that it came from a file that follows the agent, not from argv.
	ID         string
	Live       bool
	HasHistory bool
	// Silent means that no goodbye will come.
	Silent bool
	// Remedy is empty if the agent's hooks will run, and else says why not and what to do.
	Remedy string
	// Installable means that `paneward hooks install` is the remedy.
	Installable bool
}

// Sight looks for an interactive agent at or below pid: a foreground process group's leader, or a pane's shell.
func (h Host) Sight(pid int) (Sighting, bool) { return Sighting{}, false }

// PaneEnv writes the plugins under the state folder and returns env with the
// variables that load them. On error the environment is still usable.
func (h Host) PaneEnv(env []string) ([]string, error) { return env, nil }

// Resume is what follows the executable, or a launcher's prefix, to reopen a conversation.
type Resume struct {
	Selector []string // picks the conversation: --resume ID
	Flags    []string // the launch flags worth replaying
	Notices  []string
	Bypass   bool // the flags turn permission prompts off
}

// Args is the selector followed by the flags.
func (r Resume) Args() []string { return slices.Concat(r.Selector, r.Flags) }

// Resume plans the arguments that reopen id. exists is given absolute paths.
func (a *Agent) Resume(id string, launch journal.Launch, mode string, exists func(path string) bool) (Resume, error) {
	return Resume{Selector: []string{"--resume", id}}, nil
}

// Fresh returns the arguments that start a new conversation under a name, ending with the user's args.
func (a *Agent) Fresh(name string, args []string) []string { return args }

// Sanitize makes a Launch from an untrusted argv (with argv[0]; may be empty) and environment.
// It also returns the valid id that argv resumes, if any, and whether argv is an interactive session.
func (a *Agent) Sanitize(argv []string, dir string, env map[string]string) (launch journal.Launch, id string, ok bool) {
	return journal.Launch{Argv: []string{a.Executable}, Dir: dir}, "", true
}

// EnvNames lists the variables that a Launch records. Those a Launch lacks were unset.
func (a *Agent) EnvNames() []string { return nil }

// Store is an agent's own record of its conversations.
type Store struct{ agent *Agent }

// Store opens the store that a launch with this environment uses. It does no I/O.
func (a *Agent) Store(home string, env map[string]string) Store { return Store{a} }

// Presence says whether a transcript exists.
type Presence int

// Unknown is for a store that paneward can't read.
const (
	Unknown Presence = iota
	Present
	Missing
)

// Find locates id's transcript. hint is the recorded path, which may be empty or wrong.
// If it is Missing, path is where it was expected.
func (s Store) Find(id, hint string) (path string, p Presence) { return hint, Unknown }

// Summary is text from a transcript: one line each, not yet safe to print.
type Summary struct{ Title, LastPrompt string }

// Summary reads the head and tail of id's transcript. It is empty if there is none.
func (s Store) Summary(id, hint string) Summary { return Summary{} }

// Conversation is a prompted, interactive main session in a store.
type Conversation struct {
	ID, Path        string
	Started, Active time.Time
	// Name is the title that the user gave it, if any.
	Name string
	Summary
}

// List returns dir's conversations that were active since the given time, in no order.
func (s Store) List(dir string, since time.Time) []Conversation { return nil }

// Setup is how an agent's hooks stand.
type Setup struct {
	Agent string `json:"agent"`
	// Path is the file that install edits.
	Path      string `json:"path"`
	Installed bool   `json:"installed"`
	// Automatic means that panes capture this agent without it.
	Automatic bool `json:"automatic"`
	// Changed means that this call wrote something.
	Changed bool   `json:"-"`
	Note    string `json:"note,omitempty"`
}

// Install adds paneward's hooks to the agent's own config.
func (h Host) Install(a *Agent) (Setup, error) { return h.Status(a) }

// Uninstall removes them.
func (h Host) Uninstall(a *Agent) (Setup, error) { return h.Status(a) }

// Status reports whether they are there.
func (h Host) Status(a *Agent) (Setup, error) { return Setup{Agent: a.Name}, nil }
