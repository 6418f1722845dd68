package server

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore/importer"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/ui/dialog"
)

// importLayout carries another tool's panes over, each queued for its first visit.
func (m *model) importLayout(c *client, foreign snapshot.Layout, done answer) {
	foreign = importer.Result{Layout: foreign}.Without(m.imported).Layout
	if len(foreign.Panes) == 0 {
		done(wire.Reply{})
		return
	}
	if err := errors.Join(foreign.Validate(), m.roomFor(len(foreign.Panes))); err != nil {
		done.fail(err)
		return
	}
	m.imported = append(m.imported, foreign.Imported...)
	m.withdraw("import")
	done(m.addLayout(c, foreign))
}

// seed looks up what an imported pane's agent has come to, at the last moment.
func (m *model) seed(p *slot, done answer) {
	p.preparing, p.seeded = true, true
	id, queued, host := p.id, *p.queued, m.host
	m.read(func() step {
		var seeding survey.Seeding
		captures, err := m.store.Captures()
		if err == nil {
			seeding, err = survey.Seed(host, id, queued, captures, m.stored)
		}
		return func() {
			p.preparing = false
			m.redraw()
			switch s := seeding.Session; {
			case !m.has(p) || p.queued == nil:
			case err != nil:
				err = fmt.Errorf("cannot look up pane %s's session; the next launch tries again: %w", id, err)
				m.announceLong("seed", "Import", err.Error())
			case seeding.Running.PID != 0 && m.panes[s.Pane] == nil:
				p.elsewhere, p.elsewhere.Owner = s, seeding.Running
				m.watch(seeding.Running)
			default:
				m.plant(p, s)
			}
			if m.has(p) && p.phase == deferred {
				m.openShell(p)
			}
			done.with(wire.Reply{}, err)
		}
	})
}

// plant makes a seeded session the pane's interrupted binding, and takes the pane off the queue.
func (m *model) plant(p *slot, s journal.Session) {
	m.unqueue(p)
	if _, taken := m.state.Carried(p.id); taken || s.Agent == "" {
		return
	}
	if s.Pane != "" { // it came from the journal
		m.state.Recall(s)
	}
	if known, ok := m.state.Session(s.Key); ok && known.Open() && m.panes[known.Pane] != nil {
		return
	}
	e := journal.Event{Kind: journal.Placed, Key: s.Key, Pane: p.id, Launch: s.Launch, Mode: s.Mode, Transcript: s.Transcript, HasHistory: s.Resumable}
	if s.IsPlaceholder() { // its conversation is sought from when the agent started, if that is known
		if e.At = s.Seated; e.At.IsZero() {
			e.At = time.Unix(0, 0)
		}
	}
	m.record(e)
}

func (m *model) unqueue(p *slot) {
	if p.queued != nil {
		p.queued, p.elsewhere = nil, journal.Session{}
		m.changed()
	}
}

// takeOver stops an agent that the old tool still runs, if the user agrees, and resumes it here.
func (m *model) takeOver(c *client, p *slot, done answer) {
	s, source := p.elsewhere, p.queued.Source
	running := fmt.Sprintf("%s is still running in %s (pid %d)", hooks.Title(s.Agent), source, s.Owner.PID)
	if c == nil {
		done.fail(errors.New(running + "; close it there, or take it over from the pane's banner"))
		return
	}
	m.confirm(c, "Stop it in "+source+" and resume here?", running+". A turn in progress is cut short.", func() {
		m.takenOver[s.Owner] = true
		m.do(func() step {
			err := stopProcess(proc.ID(s.Owner))
			return func() {
				if err != nil {
					done.fail(err)
					return
				}
				m.ownerExited(s.Owner)
				m.resumeHere(c, p, done)
			}
		})
	})
}

// stopProcess asks a process to end, and insists after the usual grace.
func stopProcess(id proc.ID) error {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		if err := proc.Signal(id, signal); err != nil && !errors.Is(err, proc.ErrGone) {
			return fmt.Errorf("stop process %d: %w", id.PID, err)
		}
		if waitFor(pane.Grace, id) {
			return nil
		}
	}
	return fmt.Errorf("process %d will not end; close it in the other tool", id.PID)
}

// pruneCaptures forgets what was captured in panes of other tools that have gone without being imported.
func (m *model) pruneCaptures() {
	present := m.snapshot()
	m.read(func() step {
		captures, _ := m.store.Captures() // the next launch tries again
		stale := survey.Stale(captures, present)
		return func() {
			for _, s := range captures {
				if slices.Contains(stale, s.Key) {
					m.state.Recall(s)
					if now, _ := m.state.Session(s.Key); now.Pane == s.Pane {
						m.record(journal.Event{Kind: journal.Forgotten, Key: s.Key})
					}
				}
			}
		}
	})
}

// hintAtImport says, on the first launch, that there is something to bring over.
func (m *model) hintAtImport() {
	host := m.host
	m.do(func() step {
		sources := importer.Detect(host)
		return func() {
			if len(sources) > 0 && len(m.imported) == 0 {
				m.announce(notice{id: "import", text: "Found " + strings.Join(sources, ", ") + " to import", verb: "import", accept: m.askToImport})
			}
		}
	})
}

func (m *model) askToImport(c *client) {
	var choices []dialog.Choice
	for _, source := range importer.Sources() {
		choices = append(choices, dialog.Choice{ID: source, Label: source})
	}
	m.choose(c, "Import from", choices, func(source string) {
		host := m.host
		m.do(func() step {
			result, err := importer.Read(host, source, "")
			return func() {
				if err != nil {
					m.message(c, "Nothing was imported", err.Error())
					return
				}
				result = result.Without(m.imported)
				m.importLayout(c, result.Layout, func(reply wire.Reply) {
					if m.tell(c)(reply); reply.Error == "" {
						m.message(c, "Imported", result.Summary())
					}
				})
			}
		})
	})
}
