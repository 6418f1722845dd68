package hooks

import (
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/hooks/internal/manifest"
	"github.com/paneward/paneward/pane/posix"
)

// Recognize says which agent an argv runs, or nil. It looks through interpreters.
// A name that other programs have too, such as pi, counts only with a path that proves it.
func Recognize(argv []string) *Agent {
	p := programOf(argv)
	if a := p.namesake(nil); a != nil && a.provenIn(p.line()) {
		return a
	}
	return nil
}

// Namesake is Recognize for a command that is yet to be run, and that may turn out to be another program of that name.
func Namesake(argv []string) *Agent { return programOf(argv).namesake(nil) }

// namesake is the agent that a program is called like. likely may be nil.
func (p program) namesake(likely *Agent) *Agent {
	switch {
	case p.path == "" || p.isCommon():
		return nil
	case likely != nil && likely.isCalled(p):
		return likely
	}
	for _, a := range current().suspects(p) {
		if a.isCalled(p) {
			return a
		}
	}
	return nil
}

func (a *Agent) isCalled(p program) bool { return p.isCalled(a.spec) }

// isCalled reports whether a program has one of an agent's names, or is in one of its folders.
func (p program) isCalled(m *manifest.Manifest) bool {
	name := p.name()
	return name == program{path: m.Command}.name() || m.Match.Some(func(match string) bool {
		return name == match || strings.Contains(match, "/") && strings.Contains(p.path, match)
	})
}

// line is the program's path and first argument, in which a proof may be.
func (p program) line() string {
	return strings.Join(append([]string{p.path}, p.args[:min(1, len(p.args))]...), " ")
}

func (a *Agent) provenIn(text string) bool {
	return len(a.spec.Proof) == 0 || a.spec.Proof.Some(func(proof string) bool { return strings.Contains(text, proof) })
}

// recognizer is a processTable that knows which processes are agents.
type recognizer struct {
	processTable
	likely *Agent
}

func (t recognizer) lookup(pid int) (process, bool) {
	p, ok := t.processTable.lookup(pid)
	a := p.namesake(t.likely)
	if !ok || a == nil {
		return p, ok
	}
	if a.spec.Retitles && p.interpreter == "" && !strings.Contains(p.path, "/") {
		p.path, p.args = a.Executable, nil
		// The shell has noted which file it ran, which need not be on PATH.
		if ran := parseVars(t.environ(pid))["_"]; filepath.Base(ran) == a.Executable {
			p.path = ran
		}
	}
	if a.provenIn(p.line()) || a.provenIn(t.exe(pid)) || a.provenIn(t.source(p)) {
		p.agent = a
	}
	return p, true
}

// source is the file that a process was started from, with its links followed. For a script, its exe is only the interpreter.
func (t recognizer) source(p process) string {
	path := absolute(t.cwd(p.ID.PID), p.path)
	if !strings.Contains(p.path, "/") && p.interpreter == "" {
		path, _ = posix.LookPath(p.path, t.environ(p.ID.PID))
	}
	return resolved(path)
}
