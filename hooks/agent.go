// Package hooks holds everything paneward knows about coding agents: how to
// hear from one, spot one, resume one and read its transcripts.
//
//	hook call ── Capture ──► journal event      Launch + id ── Resume ──► arguments
//	process ──── Sight ────► Sighting           Launch + id ── Store ───► transcript, title, messages
//
// An agent is a manifest in the folder agents (which builtin.go is made from), or in the user's.
// What a manifest can't say is a dialect, in files named for the agent. No other file names one.
package hooks

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"github.com/google/uuid"

	"github.com/paneward/paneward/hooks/internal/manifest"
)

// Agent is one supported coding agent. Values are shared and never change.
type Agent struct {
	Name       string // as in the journal and on the command line: "claude"
	Title      string // for people: "Claude Code"
	Executable string // as typed in a shell: "cursor-agent"
	// Greets means that its first hook fires at launch, not at the first prompt.
	Greets bool

	spec    *manifest.Manifest
	dialect dialect
	// grammar is made at its first use, which most commands never get to.
	grammar func() grammar
	// file is the user's manifest, if there is one.
	file string
}

func newAgent(m *manifest.Manifest, file string) *Agent {
	return &Agent{
		Name: m.Name, Title: cmp.Or(m.Title, m.Name), Executable: m.Command, Greets: m.Hooks.Greets,
		spec: m, dialect: dialectNamed(m.Code), grammar: sync.OnceValue(func() grammar { return grammarOf(m) }), file: file,
	}
}

// ValidID reports whether id is safe in an argv and in a file name. It asks no
// more than that, so that an agent may change how it makes its ids.
func (a *Agent) ValidID(id string) bool {
	return spelledWith(id, 128, "._-") && isAlnum(rune(id[0])) && id != "latest"
}

// madeID reports whether id looks like the agent's own work. An argv may hold a
// conversation's name in the same place, and a store may hold stray files.
func (a *Agent) madeID(id string) bool {
	if a.spec.ID == "uuid" {
		return isUUID(id)
	}
	return a.ValidID(id) && compiled("^"+manifest.IDPattern(a.spec.ID)+"$").MatchString(id)
}

const uuidLength = 36

func isUUID(id string) bool {
	return len(id) == uuidLength && id[8] == '-' && id[23] == '-' && uuid.Validate(id) == nil // its errors are slow to make
}

// EnvNames lists the variables that a Launch records, unless they hold a secret.
func (a *Agent) EnvNames() []string {
	return slices.Concat(a.StoreEnvNames(), a.spec.Provider.EndpointEnv, a.spec.Env)
}

// StoreEnvNames lists those that move the agent's files. One that a Launch
// lacks must be unset on resume, or the agent looks in the wrong folder.
func (a *Agent) StoreEnvNames() []string {
	return append(a.homeEnv(), a.spec.Store.Path.Variables()...)
}

// homeEnv are those of StoreEnvNames whose value, if it is a relative path, starts from the launch's
// folder, as CLAUDE_CONFIG_DIR does. The rest, such as OPENCODE_DB, start from the agent's home.
func (a *Agent) homeEnv() manifest.List {
	return append(a.spec.Home.Variables(), a.spec.Variables.Store...)
}

// home is the agent's own folder.
func (a *Agent) home(userHome string, env vars) string { return a.spec.Home.In(env, userHome, "") }

// placed is where one of the manifest's places is, in an environment.
func (a *Agent) placed(place manifest.Place, userHome string, env vars) string {
	return place.In(env, userHome, a.home(userHome, env))
}

var patterns memo[string, *regexp.Regexp]

// compiled is a pattern that was checked when its manifest was read. It is compiled at its first use, which few hooks get to.
func compiled(pattern string) *regexp.Regexp { return patterns.get(pattern, regexp.MustCompile) }
