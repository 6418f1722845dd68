package named

import (
	"errors"
	"fmt"

	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
)

// Stop closes a named agent's pane. Its conversation resumes at the next Spawn, unless it is retired.
func (n *Names) Stop(name journal.Name, retire bool, done loop.Answer) {
	if err := restore.CheckName(name); err != nil {
		done.Fail(err)
		return
	}
	n.withSessions(name, done, func(sessions []journal.Session) {
		s, found := restore.Newest(sessions, name)
		p := n.paneOf(name)
		if carried, _ := n.store.Carried(s.Pane); p == nil && found && carried.Key == s.Key {
			p = n.mux.Pane(s.Pane)
		}
		switch {
		case p == nil && !found:
			done.Fail(fmt.Errorf("no agent is named %q; `paneward sessions` lists the names", restore.FullName(name)))
			return
		case p == nil && s.Phase == journal.Live:
			done.Fail(errors.New(restore.Whereabouts(s)))
			return
		case found && retire:
			n.store.Recall(s)
			n.store.Record(journal.Event{Kind: journal.Retired, Key: s.Key})
		}
		if p == nil {
			done(loop.Result{Notices: []string{name.Label + " was not running"}})
			return
		}
		n.close(p, done)
	})
}

// close first looks for a lost id, since a placeholder does not outlast its pane.
func (n *Names) close(p *mux.Pane, done loop.Answer) {
	closeNow := func() {
		if !p.Closed() {
			n.mux.Close(p)
		}
		done(loop.Result{})
	}
	s, _ := n.store.Carried(p.ID())
	if !s.IsPlaceholder() {
		closeNow()
		return
	}
	n.store.Record(journal.Event{Kind: journal.Suspended, Key: s.Key}) // only a session that is not live can be identified
	release := n.resumes.Hold(p.ID())
	n.findings.ExamineOne(s, func(survey.Finding) {
		release()
		closeNow()
	})
}
