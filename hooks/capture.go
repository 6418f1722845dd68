package hooks

import (
	"bytes"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/paneward/paneward/hooks/internal/record"
	"github.com/paneward/paneward/journal"
)

const largestPayload = 16 << 20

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
	// Args follow the agent's name. An agent may put its payload there.
	Args []string
	// Parent is the hook process's parent pid.
	Parent int
	At     time.Time
}

// Report is what a hook has to tell.
type Report struct {
	Event  journal.Event `json:"event"`
	Status Status        `json:"status,omitempty"`
	// Question is what a Blocked agent asks, and Failure is why its turn failed, or Cancelled.
	// Both are the agent's words, which is why they are no part of Event.
	Question string `json:"question,omitempty"`
	Failure  string `json:"failure,omitempty"`
	// Reply is the agent's last word in the turn that it has just ended, if its hook says. It is no part of Event either.
	Reply string `json:"reply,omitempty"`
	// TTY is the device number of the terminal that shows the agent, or 0.
	TTY uint64 `json:"tty,omitempty"`
}

// Capture turns a hook call into a report, unless there is nothing to journal:
// bad input, a sub-agent, a nested or print-mode run, or another agent's call.
// It waits for Stdin to end; the caller sets the deadline.
func (h Host) Capture(a *Agent, call Call) (Report, bool) {
	h.likely = a
	c := hookContext{env: parseVars(h.Env)}
	c.store = a.Store(h.Home, c.env)
	// Processes come first: an agent that is dying may not outlive the read.
	c.run = h.caller(a, call.Parent)
	c.input = record.Parse(call.payload())
	var p process
	if c.run != nil {
		p = c.run.inner()
		if c.run.agent.Name != a.Name {
			return Report{}, false
		}
	}
	s := a.signal(c)
	if s.kind == "" || !a.ValidID(s.id) {
		return Report{}, false
	}

	if c.run != nil && c.run.presumed && !a.provenBy(s, c) {
		return Report{}, false
	}

	report := Report{Status: s.status, Reply: s.reply, Event: s.event(a, call.At)}
	report.Question, report.Failure = oneLine(s.question), oneLine(s.failure)
	e := &report.Event
	if c.run != nil && !s.shared {
		if s.args != nil {
			c.run.reveal(s.args)
		}
		if c.run.command.batch || h.nested(c.run) || !s.isGoodbye() && h.printing(c.run) {
			return Report{}, false
		}
		if len(c.run.env) == 0 {
			c.run.env = c.env
		}
		at := h.place(c.run, s.kind == journal.Started || s.kind == journal.Prompted)
		e.Owner, e.Launch, e.Pane, e.Inner = journal.Process(c.run.outer().ID), h.launch(c.run), at.pane, at.inner
		if a.spec.Roams {
			e.Launch = reportedIn(e.Launch, s.dir, c.run.env["PWD"])
		}
		report.TTY = at.tty
	} else {
		e.Owner, e.Launch = journal.Process(p.ID), a.record(a.Executable, command{}, "", c.env)
	}
	if e.Launch.Dir == "" && filepath.IsAbs(s.dir) {
		e.Launch.Dir = s.dir
	}
	if s.inherited && e.Pane == "" {
		return Report{}, false
	}
	return report, true
}

// provenBy reports whether a call from an unknown program shows that program to be the agent under another name.
func (a *Agent) provenBy(s signal, c hookContext) bool {
	return a.spec.Hooks.Mark == "" || c.env[a.spec.Hooks.Mark] != "" || strings.Contains(s.transcript, "/"+filepath.Base(c.store.root)+"/")
}

func (call Call) payload() payload {
	if n := len(call.Args); n > 0 {
		return payload(call.Args[n-1])
	}
	if call.Stdin == nil {
		return nil
	}
	data, err := io.ReadAll(io.LimitReader(call.Stdin, largestPayload+1))
	if err != nil || len(data) > largestPayload {
		_, _ = io.Copy(io.Discard, call.Stdin) // a broken pipe would show as a failed hook
		return nil
	}
	return bytes.TrimPrefix(data, []byte(bom))
}

func (s signal) event(a *Agent, at time.Time) journal.Event {
	const longestPath = 4096
	e := journal.Event{
		Kind: s.kind, At: at, Key: journal.Key{Agent: a.Name, ID: s.id},
		HasHistory: s.history, Silent: s.silent || a.spec.Hooks.Silent, Shared: s.shared,
	}
	if spelledWith(s.mode, 64, "-_") {
		e.Mode = s.mode
	}
	e.Model, e.Effort = setting(s.model), setting(s.effort)
	// A goodbye may already carry the path of the next conversation.
	if !s.isGoodbye() && filepath.IsAbs(s.transcript) && len(s.transcript) < longestPath {
		e.Transcript = s.transcript
	}
	return e
}

func (s signal) isGoodbye() bool {
	return s.kind == journal.Quit || s.kind == journal.Gasp || s.kind == journal.Farewell
}
