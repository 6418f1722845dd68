package server

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/restore/survey"
)

const (
	// typingWindow is how soon after the user's typing an agent's exit counts as a quit.
	typingWindow = 3 * time.Second
	// outlive is how long a pane must outlast an unclear goodbye to show that no shutdown caused it.
	outlive = 30 * time.Second
	// resumeReport is how long `paneward restore` gets to say how its agent ended.
	resumeReport = 500 * time.Millisecond
	// tidyTime is how long the last output of an agent that quit gets to arrive.
	tidyTime = 100 * time.Millisecond
)

func (m *model) watchSeats(s journal.Session) {
	for _, seat := range s.Seats() {
		m.watch(seat.Owner)
	}
}

// watch waits for a process to end, at no cost until it does.
func (m *model) watch(owner journal.Process) {
	if m.watched[owner] || owner.PID == 0 {
		return
	}
	m.watched[owner] = true
	m.do(func() step {
		_ = proc.Wait(context.Background(), proc.ID(owner)) // fails only when its context ends
		return func() {
			delete(m.watched, owner)
			if m.resumePending(owner) {
				m.after(resumeReport, func() { m.ownerExited(owner) })
			} else {
				m.ownerExited(owner)
			}
		}
	})
}

// resumePending reports whether the process's exit may yet turn out to be a failed resume.
func (m *model) resumePending(owner journal.Process) bool {
	return slices.ContainsFunc(m.state.OwnedBy(owner), func(s journal.Session) bool { return s.Resuming })
}

// ownerExited judges the sessions of an agent that has gone. Telling it twice does no harm.
func (m *model) ownerExited(owner journal.Process) {
	if owner.PID == 0 {
		return
	}
	died := false
	for _, s := range m.state.OwnedBy(owner) {
		p := m.panes[s.Pane]
		// The shell of a later launch proves nothing about an agent that was slow to die.
		witness := p != nil && (p.hosted || p.claimed)
		typed := witness && p.typedWithin(typingWindow) && !p.agent.leftItsFile()
		m.record(journal.Event{Kind: journal.Exited, Key: s.Key, Owner: owner, Typed: typed})
		now, _ := m.state.Session(s.Key)
		died = died || now.Phase == journal.Interrupted
		switch {
		case !witness || s.Phase != journal.Live || now.Phase != journal.Interrupted:
		case now.Unclear:
			m.outlastGoodbye(p, owner)
		case now.IsPlaceholder() && typed:
			m.dismissIfEmpty(now)
		}
	}
	for _, p := range m.panes {
		if p.agent.owner == owner {
			m.agentLeft(p, died)
		}
		if p.elsewhere.Owner == owner {
			p.elsewhere, p.seeded = journal.Session{}, false // the next visit seeds it
			m.redraw()
		}
	}
}

// leftItsFile reports whether an agent with no hooks left its live-session
// file behind, which shows that it was killed, whatever the user was typing.
func (a agent) leftItsFile() bool {
	if a.heard || a.sighting.File == "" {
		return false
	}
	_, err := os.Stat(a.sighting.File)
	return err == nil
}

// dismissIfEmpty forgets an agent that the user left before it had a
// conversation, as by refusing to trust a folder.
func (m *model) dismissIfEmpty(s journal.Session) {
	m.examine([]journal.Session{s}, func(found []survey.Finding) {
		if f := found[0]; f.Session.IsPlaceholder() && len(f.Matches) == 0 {
			m.record(journal.Event{Kind: journal.Dismissed, Key: s.Key})
		}
	})
}

// outlastGoodbye ends a dead agent's session once its pane has outlived its
// unclear goodbye, if that was its last word. The wait passes to the next server.
func (m *model) outlastGoodbye(p *slot, owner journal.Process) {
	inDoubt := func(s journal.Session) bool {
		return s.Phase == journal.Interrupted && s.Unclear && !s.Suspended && s.Seat == journal.Seat{Pane: p.id, Owner: owner}
	}
	for _, s := range m.state.OwnedBy(owner) {
		if owner.PID == 0 || !inDoubt(s) {
			continue
		}
		p.doubted = owner
		m.leaveNote(p)
		// A pane whose process died with no server to see it gets time to show that.
		m.after(max(time.Until(s.Left.Add(outlive)), time.Second), func() {
			if now, _ := m.state.Session(s.Key); p.phase == running && inDoubt(now) {
				m.record(journal.Event{Kind: journal.Dismissed, Key: s.Key})
			}
		})
	}
}

// agentLeft hands a pane back to the shell that the agent was typed into.
func (m *model) agentLeft(p *slot, died bool) {
	owner := p.agent.owner
	p.agent, p.notice = agent{}, ""
	if died { // what was typed to the agent must not explain its shell's exit, as at a shutdown
		p.typedAt = time.Time{}
	}
	m.leaveNote(p)
	m.redraw()
	if p.role != shellRole || p.process == nil || p.process.ID() == proc.ID(owner) {
		// Its process is about to end too, and then a fresh shell starts.
		if p.process != nil && p.process.ID() == proc.ID(owner) {
			p.role = commandRole
		}
		return
	}
	screen := p.screen
	m.do(func() step {
		if !died {
			time.Sleep(tidyTime)
		}
		// A program that started after the agent has set the modes that it wants.
		if group, err := screen.Foreground(); err == nil {
			if info, err := proc.Lookup(group); err == nil && info.ID.Start > owner.Start {
				return nil
			}
		}
		screen.LeaveRawMode()
		if modes := screen.Terminal().Modes(); !died && !modes.AltScreen && modes.Mouse == vt.MouseOff {
			return nil
		}
		screen.Terminal().ResetModes()
		screen.Nudge() // the shell's prompt may have gone with the agent's screen
		p.wake()
		return func() { m.leaveNote(p) }
	})
}

// waitFor reports whether the processes ended in time.
func waitFor(limit time.Duration, ids ...proc.ID) bool {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	for _, id := range ids {
		if proc.Wait(ctx, id) != nil {
			return false
		}
	}
	return true
}
