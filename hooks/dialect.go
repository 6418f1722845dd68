package hooks

import "github.com/paneward/paneward/journal"

// dialect is the code that a manifest names, for what data can't say. Besides its
// one method it may be any of the interfaces below, or a display or configured.
type dialect interface {
	// archive is the agent's own reader of its store, which may lean on the one that its manifest describes.
	archive(described files) archive
}

// interpreter corrects what the manifest makes of a hook's payload.
type interpreter interface {
	interpret(s signal, c hookContext) signal
}

// observer adds to what the manifest finds out about a running agent.
type observer interface {
	observe(h Host, r *run, seen observation) observation
}

// reopener bends a launch's flags to what the user last chose. It leaves the selector empty.
type reopener interface {
	reopen(a *Agent, launch journal.Launch, last Choices, kept options) Resume
}

// installer has hooks that are not JSON.
type installer interface {
	editor(h Host, a *Agent) editor
}

// plugin gives a pane the agent's hooks through its environment.
type plugin interface {
	// files has the text of each file that the agent is to load, by its path.
	files(h Host, a *Agent) map[string][]byte
	// plug adds to env what names those files.
	plug(h Host, a *Agent, env []string) ([]string, error)
}

// router knows of a launcher that no process tree shows. See Host.launcher.
type router interface {
	route(a *Agent, cmd *command, env vars) (l journal.Launcher, settings string, ok bool)
	// account finds the router among an agent's ancestors, and the account that it was told to use.
	account(r *run, settings string) (router process, account string)
}

// plain is the dialect of an agent that is all data.
type plain struct{}

func (plain) archive(described files) archive { return described }

var dialects = [...]struct {
	name string
	dialect
}{
	{"claude", claude{}}, {"cline", cline{}}, {"codex", codex{}}, {"copilot", copilot{}}, {"cursor", cursor{}},
	{"gemini", gemini{}}, {"kimi", kimi{}}, {"opencode", opencode{}}, {"pi", pi{}},
}

func dialectNamed(name string) dialect {
	for _, d := range dialects {
		if d.name == name {
			return d.dialect
		}
	}
	return plain{}
}

func dialectNames() (names []string) {
	for _, d := range dialects {
		names = append(names, d.name)
	}
	return names
}
