// Package searching is the dialogs that find a conversation, show it, and fork it or hand it off.
package searching

import (
	"errors"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/internal/search"
	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/forks"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/tui/dialogs"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
)

// Dialogs has no state of its own.
type Dialogs struct {
	Loop      *loop.Loop
	Machine   machine.Machine
	Settings  *settings.Settings
	Store     *store.Store
	Viewers   *viewers.Viewers
	Findings  *findings.Findings
	Forks     forks.Forks
	Terminals *terminal.List
	Sessions  dialogs.Sessions
	Dir       statedir.Dir
}

// Handlers gives the actions their behaviour.
func (d Dialogs) Handlers() map[action.Name]func(*terminal.Terminal) {
	shared := &indexer{Dialogs: d}
	return map[action.Name]func(*terminal.Terminal){
		action.Search: func(t *terminal.Terminal) { openSearch(d, shared, t) },
		action.Read:   d.onCarried(func(t *terminal.Terminal, s journal.Session) { d.read(t, s, opening{}) }),
		action.Fork:   d.onCarried(d.askToFork),
	}
}

// onCarried is the handler that acts on the session of the pane in front.
func (d Dialogs) onCarried(act func(*terminal.Terminal, journal.Session)) func(*terminal.Terminal) {
	return func(t *terminal.Terminal) {
		s, carries := d.Store.Carried(t.Front())
		if !carries {
			t.Flash.Say("There is no conversation in this pane")
			return
		}
		t.AwaitDialog()
		d.Findings.Likeliest(s, func(s journal.Session, guess []string) {
			act(t, s)
			t.Answer(loop.Result{Notices: guess})
		})
	}
}

func (d Dialogs) place() search.Place { return search.PlaceOf(d.Dir, d.Settings.Host()) }

var errDeleted = errors.New("the agent has deleted that conversation")

// withSession calls use with a hit's record, which is made up for a conversation that the journal lacks.
func (d Dialogs) withSession(t *terminal.Terminal, hit search.Hit, use func(journal.Session)) {
	if s, known := d.Store.Session(hit.Key); known {
		use(s)
		return
	}
	d.Store.Read(func(disk store.Disk) loop.Step {
		s, known := disk.Lookup(hit.Key)
		var err error
		if source, found := hit.Source(); !known && found {
			s, err = source.Session()
		} else if !known {
			err = errDeleted
		}
		return func() {
			if t.Flash.WarnOf(err); err == nil && t.Attached() {
				use(s)
			}
		}
	})
}

// goTo shows a conversation's pane, or resumes it. It may be running under an agent that has not told its id.
func (d Dialogs) goTo(t *terminal.Terminal, s journal.Session) {
	host, open := d.Settings.Host(), d.Store.Sessions()
	d.Store.Read(func(disk store.Disk) loop.Step {
		if running, found := survey.RunningAs(host, s.Key, open, disk.Lookup); found {
			s = running
		}
		return func() { d.Sessions.GoTo(t, s) }
	})
}
