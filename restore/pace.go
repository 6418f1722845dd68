package restore

import (
	"slices"
	"sort"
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
	sort.SliceStable(order, func(i, j int) bool {
		a, b := &order[i], &order[j]
		if shown := onScreen(a.Pane); shown != onScreen(b.Pane) {
			return shown
		}
		return a.LastActive.After(b.LastActive)
	})
	return order
}

// Pacer lets a few agents boot at a time, and stops when they keep failing.
// It starts nothing: the caller starts the panes that Next hands out, and
// reports how each fared. The zero value is ready.
type Pacer struct {
	queue []string
	// attempts are in the order of their starts, which is what "in a row" means:
	// an agent may boot, and fail only after later ones have booted too.
	attempts []attempt
}

type attempt struct {
	pane    string
	outcome outcome
}

type outcome int

const (
	booting outcome = iota
	booted
	failed
)

// Add queues a pane, unless it is queued or booting already.
func (p *Pacer) Add(pane string) {
	if !slices.Contains(p.queue, pane) && !slices.Contains(p.attempts, attempt{pane, booting}) {
		p.queue = append(p.queue, pane)
	}
}

// Next returns a pane that may start now. None may while those that are booting
// could still complete a run of failures.
func (p *Pacer) Next() (string, bool) {
	busy, unproven := 0, 0
	for _, a := range p.attempts {
		unproven++
		switch a.outcome {
		case booted:
			unproven = 0
		case booting:
			busy++
		default:
		}
	}
	if len(p.queue) == 0 || busy >= maxBooting || unproven >= maxFailures || p.Paused() {
		return "", false
	}
	pane := p.queue[0]
	p.Begin(pane)
	return pane, true
}

// Begin counts a pane as booting although it did not wait for its turn.
func (p *Pacer) Begin(pane string) {
	p.Remove(pane)
	p.attempts = append(p.attempts, attempt{pane, booting})
}

// Remove forgets a pane, as if it had never been queued or started.
func (p *Pacer) Remove(pane string) {
	p.queue = slices.DeleteFunc(p.queue, func(id string) bool { return id == pane })
	p.attempts = slices.DeleteFunc(p.attempts, func(a attempt) bool { return a.pane == pane })
}

// Booted reports that a pane's agent has spoken, or has had its time to.
func (p *Pacer) Booted(pane string) {
	if at := slices.Index(p.attempts, attempt{pane, booting}); at >= 0 {
		p.attempts[at].outcome = booted
	}
}

// Failed reports a resume that did not work. Only those that were paced count.
func (p *Pacer) Failed(pane string) {
	if at := slices.IndexFunc(p.attempts, func(a attempt) bool { return a.pane == pane }); at >= 0 {
		p.attempts[at].outcome = failed
	}
}

// Paused reports whether so many resumes failed in a row that the rest should wait.
func (p *Pacer) Paused() bool {
	run := 0
	for _, a := range p.attempts {
		run++
		if a.outcome != failed {
			run = 0
		} else if run == maxFailures {
			return true
		}
	}
	return false
}

// Reset empties the queue and ends a pause. Those that are booting keep their places.
func (p *Pacer) Reset() {
	p.queue = nil
	p.attempts = slices.DeleteFunc(p.attempts, func(a attempt) bool { return a.outcome != booting })
}
