package hooks

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/paneward/paneward/pane/posix"
)

// Description says where an agent is defined, and what works for it.
type Description struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	// Source is "built-in", or the path of the user's manifest.
	Source    string `json:"source"`
	Installed bool   `json:"installed"`
	// Tested is the version that paneward's tests run. It is empty if they run none.
	Tested string `json:"tested"`
	// Capture is how a pane learns its id: "automatic", by "hooks" once those are installed,
	// by a "search" of its store after a crash, or only from its "arguments".
	Capture string `json:"capture"`
	// Status means that it is known when it works and waits, and Transcript that its conversations can be read.
	Status     bool `json:"status"`
	Transcript bool `json:"transcript"`
	Fork       bool `json:"fork"`
}

// Describe looks for the agent on PATH.
func (h Host) Describe(a *Agent) Description {
	path, found := posix.LookPath(a.Executable, h.Env)
	signs := &a.spec.Status
	d := Description{
		Name: a.Name, Title: a.Title, Source: cmp.Or(a.file, "built-in"), Tested: a.spec.Tested,
		Installed:  found && (a.provenIn(resolved(path)) || a.hasHome(h)),
		Status:     a.HasHooks() || a.spec.Hooks.Env != "" || signs.Reports || len(signs.Working)+len(signs.Blocked) > 0,
		Transcript: a.Store(h.Home, nil).readable(), Fork: len(a.spec.Fork) > 0,
	}
	switch {
	case a.automatic():
		d.Capture = "automatic"
	case a.HasHooks():
		d.Capture = "hooks"
	case len(a.spec.Store.Cwd) > 0:
		d.Capture = "search"
	default:
		d.Capture = "arguments"
	}
	return d
}

// hasHome reports whether the agent has made its own folder, which another program of its name would not have.
func (a *Agent) hasHome(h Host) bool {
	home := a.home(h.Home, parseVars(h.Env))
	return home != h.Home && posix.IsDir(home)
}

// Verdict is why one process is or is not an agent's session. Its text is not safe to print.
type Verdict struct {
	PID     int
	Program string
	Detail  string
	// Remedy is empty if there is nothing to do.
	Remedy string
}

// Explain gives a verdict on each process that Sight looks at, from pid down to the first agent.
func (h Host) Explain(pid int) (verdicts []Verdict) {
	for p := range h.descend(pid) {
		v := Verdict{PID: p.ID.PID, Program: p.path}
		if p.agent != nil {
			v.Detail, v.Remedy = h.explainAgent(p)
			return append(verdicts, v)
		}
		switch a := p.namesake(nil); {
		case p.isCommon():
			v.Detail = "is a shell or a tool, and never an agent"
		case a != nil:
			v.Detail = fmt.Sprintf("is called like %s, but so are other programs, and its path has none of %s", a.Title, strings.Join(a.spec.Proof, ", "))
			v.Remedy = fmt.Sprintf("if it is %s, write proof = [] in %s", a.Title, current().fileOf(a.Name))
		default:
			v.Detail = fmt.Sprintf("is no agent: no manifest has the command %q, or matches its path", p.name())
			v.Remedy = "if it is one, describe it in " + current().fileOf("NAME")
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

func (h Host) explainAgent(p process) (detail, remedy string) {
	seen, isSession := h.SightAgain(p.ID.PID, Sighting{})
	detail = "is " + p.agent.Title
	switch {
	case !isSession:
		return detail + ", but in print mode or running a subcommand, which is no session", ""
	case seen.Live:
		detail += "; its own files say that it has " + seen.ID + " open"
	case seen.ID != "":
		detail += "; its arguments say that it began with " + seen.ID
	case seen.Remedy == "":
		detail += "; it tells its id when it has one"
	}
	return detail, seen.Remedy
}
