// Package hooks holds everything paneward knows about coding agents: how to
// hear from one, spot one, resume one and read its transcripts.
//
//	hook call ── Capture ──► journal event      Launch + id ── Resume ──► arguments
//	process ──── Sight ────► Sighting           Launch + id ── Store ───► transcript, title
//
// Each agent is one file, holding its Agent value and its dialect, and one
// entry in All. The other files are machinery that knows no agent by name.
package hooks

import (
	"fmt"
	"strings"
	"sync"

	"github.com/paneward/paneward/journal"
)

// Agent is one supported coding agent. Values are shared and never change.
type Agent struct {
	Name       string // as in the journal and on the command line: "claude"
	Title      string // for people: "Claude Code"
	Executable string // as typed in a shell: "cursor-agent"
	// Greets means that its first hook fires at launch, not at the first prompt.
	Greets bool

	dialect dialect
	grammar grammar
	// paths are pieces of the agent's install path, for when its file has another name.
	paths words
	// respawns means that the agent may run a copy of itself as its child.
	respawns bool
	// silent means that it never says goodbye.
	silent bool
	// idPrefix starts the ids that the agent makes. If empty, they are UUIDs.
	idPrefix string
	// nameFlag titles a new conversation.
	nameFlag string
	// storeEnv are the variables that move the agent's files; otherEnv are the
	// rest of those that a launch records.
	storeEnv, otherEnv words
	// storeFileEnv names a file in the store's folder, and so is not relative to the launch's.
	storeFileEnv words
	routing      routing
	// reports means that it sends OSC 7501 at every change of status.
	reports bool
	// signs are how its status shows on its terminal. The first that matches holds.
	signs []sign
	// banner and message are patterns for an agent that takes prompts before it has loaded a resumed
	// conversation. It has loaded one once a message shows after its last banner.
	banner, message string
	// hookMark is a variable that it sets for its hooks. It is for an agent whose hooks other programs run too.
	hookMark string
	// roams means that the conversation can work in another folder than its
	// process does, and that hooks name that one.
	roams bool
}

// dialect is what differs between agents and can't be said as data.
type dialect interface {
	// root is the folder of the agent's conversations.
	root(home string, env vars) string
	// readPayload translates a hook's payload. The zero signal means "not ours to journal".
	readPayload(p payload, c hookContext) signal
	// observe says what a running agent's own files tell of it.
	observe(h Host, r *run) observation
	// reopen selects a conversation, and bends the launch's flags to what the user last chose.
	reopen(id string, launch journal.Launch, last Choices, kept options) Resume
	// bypasses reports whether flags switch permission prompts off.
	bypasses(flags options) bool
	// wiring says where and how hooks go into the agent's own config.
	wiring(h Host, env vars) wiring
	archive
}

var agents = sync.OnceValue(func() []*Agent {
	return []*Agent{newClaude(), newCodex(), newGemini(), newCopilot(), newCursor(), newOpencode()}
})

// All lists the supported agents.
func All() []*Agent { return agents() }

// Lookup finds an agent by name. Its error lists the names there are.
func Lookup(name string) (*Agent, error) {
	var names []string
	for _, a := range All() {
		if a.Name == name {
			return a, nil
		}
		names = append(names, a.Name)
	}
	return nil, fmt.Errorf("unknown agent %q: use one of %s", name, strings.Join(names, ", "))
}

// Title is the display title of the named agent, or the name if it is unknown.
func Title(name string) string {
	if a, err := Lookup(name); err == nil {
		return a.Title
	}
	return name
}

// ValidID reports whether id is safe in an argv and in a file name. It asks no
// more than that, so that an agent may change how it makes its ids.
func (a *Agent) ValidID(id string) bool {
	return spelledWith(id, 128, "._-") && isAlnum(rune(id[0])) && id != "latest"
}

// madeID reports whether id looks like the agent's own work. An argv may hold a
// conversation's name in the same place, and a store may hold stray files.
func (a *Agent) madeID(id string) bool {
	if a.idPrefix != "" {
		return a.ValidID(id) && strings.HasPrefix(id, a.idPrefix)
	}
	return isUUID(id)
}

// EnvNames lists the variables that a Launch records, unless they hold a secret.
func (a *Agent) EnvNames() []string {
	return append(a.StoreEnvNames(), strings.Fields(string(a.routing.endpointEnv+" "+a.otherEnv))...)
}

// StoreEnvNames lists those that move the agent's files. One that a Launch
// lacks must be unset on resume, or the agent looks in the wrong folder.
func (a *Agent) StoreEnvNames() []string {
	return strings.Fields(string(a.storeEnv + " " + a.storeFileEnv))
}
