package server

import (
	"fmt"
	"os"
	"path/filepath"
	"testing/synctest"
	"time"

	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/machine/fake"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
)

// agent is a fake process in one conversation, with the hooks and the transcript of a real one.
type agent struct {
	*fake.Process
	desk *desk
	key  journal.Key
	// restore is the `paneward restore` that started it, if one did.
	restore       *fake.Process
	silent, inner bool
}

// startAgent runs an agent in a pane's shell.
func (d *desk) startAgent(pane, name string) *agent {
	a := &agent{Process: d.machine.Pane(pane).Run(name), desk: d}
	return a.begin(name)
}

// converse is startAgent and one prompt, typed by the user.
func (d *desk) converse(pane, name string) *agent {
	a := d.startAgent(pane, name)
	d.send(pane, "hello\r")
	a.prompt()
	return a
}

// begin has the process open a new conversation.
func (a agent) begin(name string) *agent {
	a.desk.ids++
	a.key = journal.Key{Agent: name, ID: fmt.Sprintf("00000000-0000-4000-8000-%012d", a.desk.ids)}
	a.hook(journal.Started)
	return &a
}

func (a *agent) transcript() string { return filepath.Join(a.desk.home, a.key.ID+".jsonl") }

func (a *agent) event(kind journal.Kind) journal.Event {
	return journal.Event{Kind: kind, At: time.Now(), Key: a.key, Pane: a.Pane, Owner: a.Owner(), Silent: a.silent, Inner: a.inner,
		Launch: journal.Launch{Argv: []string{a.key.Agent}, Dir: a.Dir}, Transcript: a.transcript()}
}

func (a *agent) hook(kind journal.Kind) {
	ask(a.desk, wire.KindHook, hooks.Report{Event: a.event(kind), TTY: a.Device()})
}

func (a *agent) report(status hooks.Status) {
	ask(a.desk, wire.KindHook, hooks.Report{Event: a.event(journal.Active), Status: status, TTY: a.Device()})
}

func (a *agent) prompt() {
	const line = `{"type":"user","content":"hello","message":{"content":"hello"}}` // as Gemini and as Claude Code write it
	a.desk.check(os.WriteFile(a.transcript(), []byte(line+"\n"), 0o600))
	a.hook(journal.Prompted)
}

// exit ends the process, after a goodbye unless that is empty.
func (a *agent) exit(goodbye journal.Kind) {
	if goodbye != "" {
		a.hook(goodbye)
	}
	a.End(pane.Exit{})
	if a.restore != nil {
		ask(a.desk, wire.KindRecord, wire.Record{Event: a.event(journal.Exited)})
		a.restore.End(pane.Exit{})
	}
	synctest.Wait()
}

// resuming returns a pane's process if that was started to resume a session.
func (d *desk) resuming(pane string) *fake.Process {
	if p := d.machine.Pane(pane); p != nil && p.Role == machine.Resume {
		return p
	}
	return nil
}

// claim plays a pane's `paneward restore` up to the start of its agent, which has yet to report.
func (d *desk) claim(pane string) *agent {
	d.t.Helper()
	restore := d.resuming(pane)
	if restore == nil {
		d.t.Fatalf("no resume has been started in %s", pane)
	}
	a := &agent{Process: restore, desk: d, key: restore.Session, restore: restore}
	if s := ask(d, wire.KindRecord, wire.Record{Event: a.event(journal.Claimed)}).Session; s.Owner != restore.Owner() {
		d.t.Fatalf("the claim in %s was refused: %+v", pane, s)
	}
	a.Process = restore.Run(a.key.Agent)
	ask(d, wire.KindRecord, wire.Record{Event: a.event(journal.Launched)})
	return a
}

// session is the agent's conversation as it is on disk.
func (a *agent) session() journal.Session {
	a.desk.openDB()
	s, _, err := a.desk.db.Session(a.key)
	a.desk.check(err)
	return s
}

func (a *agent) want(phase journal.Phase) {
	a.desk.t.Helper()
	if s := a.session(); s.Phase != phase || s.Pane != a.Pane {
		a.desk.t.Fatalf("the session is %s in %s, want %s in %s", s.Phase, s.Pane, phase, a.Pane)
	}
}
