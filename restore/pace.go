package restore

import (
	"slices"
	"time"

	"github.com/paneward/paneward/journal"
)

const (
	maxBooting  = 3
	maxFailures = 3
	// BootTime is how long an agent that sends no hook counts as booting.
	BootTime = 5 * time.Second
	// Probation is how long after a resume a non-zero exit counts as its
	// failure, and how long a pane's shell may take to get to the resume.
	Probation = 15 * time.Second
)

// StartOrder sorts sessions as they should start: those on screen first, then
// the most recently active.
func StartOrder(sessions []journal.Session, onScreen func(pane string) bool) []journal.Session {
	order := slices.Clone(sessions)
	slices.SortStableFunc(order, func(a, b journal.Session) int {
		switch {
		case onScreen(a.Pane) == onScreen(b.Pane):
			return b.LastActive.Compare(a.LastActive)
		case onScreen(a.Pane):
			return -1
		default:
			return 1
		}
	})
	return order
}

// Pacer lets a few agents boot at a time, and stops when they keep failing.
// It starts nothing: the caller starts the panes that Next hands out, and
// reports how each fared. The zero value is ready.
type Pacer struct {
	queue    []string
	booting  []string
	failures int
}

// Add queues a pane, unless it is queued or booting already.
func (p *Pacer) Add(pane string) {
	if !slices.Contains(p.queue, pane) && !slices.Contains(p.booting, pane) {
		p.queue = append(p.queue, pane)
	}
}

// Next returns a pane that may start now.
func (p *Pacer) Next() (string, bool) {
	if len(p.queue) == 0 || len(p.booting) >= maxBooting || p.Paused() {
		return "", false
	}
	pane := p.queue[0]
	p.Begin(pane)
	return pane, true
}

// Begin counts a pane as booting although it did not wait for its turn.
func (p *Pacer) Begin(pane string) {
	p.Remove(pane)
	p.booting = append(p.booting, pane)
}

// Remove frees a pane's place, in the queue or among the booting.
func (p *Pacer) Remove(pane string) {
	is := func(id string) bool { return id == pane }
	p.queue, p.booting = slices.DeleteFunc(p.queue, is), slices.DeleteFunc(p.booting, is)
}

// Booted reports a resume that worked, which also ends a pause.
func (p *Pacer) Booted(pane string) {
	if slices.Contains(p.booting, pane) {
		p.Remove(pane)
		p.failures = 0
	}
}

// Failed reports a resume that did not work.
func (p *Pacer) Failed(pane string) {
	p.Remove(pane)
	p.failures++
}

// Paused reports whether so many resumes failed in a row that the rest should wait.
func (p *Pacer) Paused() bool { return p.failures >= maxFailures }

// Reset empties the queue and ends a pause.
func (p *Pacer) Reset() { p.queue, p.failures = nil, 0 }
