package server

import (
	"os"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore/survey"
)

// A pane is looked at only after it has printed, so an idle one costs nothing.
// A second look follows the last, for what happened without a word on screen.
const (
	probeDelay = 250 * time.Millisecond
	probeRest  = 450 * time.Millisecond
	// patience is how long an agent that greets at launch may take to do so.
	patience = 5 * time.Second
)

// sight is what the last look at a pane's processes showed.
type sight struct {
	cwd      string // of the foreground job
	reported string // by OSC 7
	branch   string
	program  string // that has the keyboard, unless it is the pane's own process
}

// probe looks at a pane's folder, and for an agent that no hook has told of.
func (m *model) probe(p *slot) {
	if !m.has(p) {
		return
	}
	m.look(p)
	m.after(probeRest, func() {
		p.stirred.Store(false)
		m.look(p)
	})
}

func (m *model) look(p *slot) {
	if !m.has(p) || p.process == nil {
		return
	}
	screen, process, last, dir, host := p.screen, p.process, p.sight, p.dir, m.host
	heard, known, settled := p.agent.heard, p.agent.sighting, p.role != resumeRole || p.claimed
	m.do(func() step {
		now := sight{cwd: foregroundDir(screen, process), reported: screen.Terminal().Dir()}
		switch {
		case now.reported != last.reported && survey.IsDir(now.reported):
			dir = now.reported
		case now.cwd != last.cwd && now.cwd != "" && settled && !sameDir(now.cwd, dir):
			dir = now.cwd
		}
		now.branch = gitBranch(dir)
		job := foregroundJob(screen, process)
		if job != process.ID().PID {
			info, _ := proc.Lookup(job)
			now.program = info.Name
		}
		var seen hooks.Sighting
		var started time.Time
		if !heard {
			if seen, _ = host.SightAgain(job, known); seen.Agent != nil {
				info, _ := proc.Lookup(seen.Owner.PID)
				started = info.Started
				if proc.Redirected(seen.Owner.PID) { // a pipe brings on print mode without any flag
					seen = hooks.Sighting{}
				}
			}
		}
		if now == last && seen.Agent == nil {
			return nil
		}
		return func() {
			if !m.has(p) || p.process != process {
				return
			}
			if now != p.sight {
				p.sight, p.dir = now, dir
				m.changed()
			}
			if seen.Agent != nil && !p.agent.heard {
				m.sighted(p, seen, started)
			}
		}
	})
}

// foregroundJob is the leader of the job that has the keyboard or, if a
// pipeline has lost its leader, the pane's own process.
func foregroundJob(screen *pane.Pane, process pane.Process) int {
	if group, err := screen.Foreground(); err == nil {
		if _, err := proc.Lookup(group); err == nil {
			return group
		}
	}
	return process.ID().PID
}

// sighted journals an agent whose hooks have not spoken, under its id if that can be seen.
func (m *model) sighted(p *slot, seen hooks.Sighting, started time.Time) {
	if !survey.Alive(seen.Owner) {
		return
	}
	e := sightingEvent(seen, p.id)
	// An agent that greets only when prompted says no goodbye until then.
	e.Silent = e.Silent || !seen.Agent.Greets
	current, _ := m.state.Carried(p.id)
	switch following := current.Phase == journal.Live && (current.Owner == seen.Owner || current.Resuming); {
	case following && !seen.Live && current.Resuming && seen.Silent:
		e.Key = current.Key // no hook will ever say that the resume is up
		m.record(e)
	case following && !seen.Live:
		// Its argv says where it began, not where it is.
	case seen.ID == "":
		e.Key, e.At = journal.Placeholder(seen.Agent.Name, p.id, seen.Owner), started
		m.record(e)
	case !following || current.Key != e.Key || seen.HasHistory && !current.Resumable || current.Resuming:
		m.record(e)
	}
	stranger := p.agent.owner != seen.Owner
	m.meet(p, seen.Owner)
	if seen.Live != p.agent.sighting.Live {
		m.redraw()
	}
	p.agent.sighting = seen
	if stranger {
		if p.role != resumeRole {
			m.writer.saver.Release()
		}
		m.after(patience, func() { m.look(p) })
	}

	remedy := seen.Remedy
	if remedy == "" && seen.Agent.Greets && time.Since(p.agent.seenAt) >= patience {
		remedy = "it has not reported yet; answer any question that it asks, or else run `paneward doctor`"
	}
	if remedy != p.agent.remedy {
		p.agent.remedy, p.agent.installable = remedy, seen.Installable
		m.redraw()
	}
}

func sightingEvent(seen hooks.Sighting, pane string) journal.Event {
	return journal.Event{Kind: journal.Started, Key: journal.Key{Agent: seen.Agent.Name, ID: seen.ID}, Pane: pane,
		Owner: seen.Owner, Launch: seen.Launch, HasHistory: seen.HasHistory, Silent: seen.Silent}
}

// foregroundDir is the folder of the job that has the keyboard, or "" if it has been deleted.
func foregroundDir(screen *pane.Pane, process pane.Process) string {
	group, _ := screen.Foreground()
	for _, pid := range []int{group, process.ID().PID} {
		if cwd, err := proc.Cwd(pid); err == nil && survey.IsDir(cwd) {
			return cwd
		}
	}
	return ""
}

// sameDir keeps a path through a symbolic link as the user wrote it.
func sameDir(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
