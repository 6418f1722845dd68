package api

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane"
)

// waiters serves `wait`.
type waiters struct {
	loop   *loop.Loop
	agents *agents.Agents

	waiting []*waiter
	due     bool // something has changed since they last looked
}

// waiter is a `paneward wait` that has no answer yet.
type waiter struct {
	wire.WaitFor
	request *request
	pane    *mux.Pane

	sawAgent bool
	reached  hooks.Status // one of Statuses, though a later step of the same batch may have replaced it
	exit     *pane.Exit   // since the wait began
	search   *search
}

// addOne serves an older paneward's `wait`, which asks for a single status.
func (ws *waiters) addOne(r *request, wait wire.Wait) {
	ws.add(r, wire.WaitFor{Pane: wait.Pane, Statuses: []hooks.Status{wait.Status}})
}

func (ws *waiters) add(r *request, wait wire.WaitFor) {
	r.withPane(wait.Pane, func(p *mux.Pane) {
		w := &waiter{WaitFor: wait, request: r, pane: p}
		if wait.Match != "" {
			pattern, err := regexp.Compile("(?m)" + wait.Match)
			if err != nil {
				r.fail(err)
				return
			}
			w.search = &search{pattern: pattern, due: true}
		}
		ws.waiting, ws.due = append(ws.waiting, w), true
	})
}

func (ws *waiters) handle(c change.Change) {
	ws.due = true
	for _, w := range ws.waiting {
		exited, _ := c.(change.ProcessExited)
		printed, _ := c.(change.ScanDue)
		if exited.Pane == w.pane.ID() && w.exit == nil {
			w.exit = &exited.Exit
		}
		if changed, _ := c.(change.StatusChanged); changed.Pane == w.pane.ID() {
			if status := ws.agents.Status(changed.Pane); slices.Contains(w.Statuses, status) {
				w.reached = status
			}
		}
		if w.search != nil && (exited.Pane == w.pane.ID() || printed.Pane == w.pane.ID()) {
			w.search.due = true
		}
	}
}

func (ws *waiters) answer() {
	if ws.due {
		ws.waiting, ws.due = slices.DeleteFunc(ws.waiting, ws.over), false
	}
}

// over answers a waiter if it can, and reports whether the wait is over.
func (ws *waiters) over(w *waiter) bool {
	if w.request.abandoned() {
		return true
	}
	look := ws.awaitStatus
	switch {
	case w.Exit:
		look = awaitExit
	case w.search != nil:
		look = ws.awaitMatch
	}
	awaited, over, err := look(w)
	if over || err != nil {
		w.request.finish(wire.Reply{Awaited: awaited}, err)
	}
	return over || err != nil
}

func closedError(p *mux.Pane) error {
	if p.Closed() {
		return fmt.Errorf("pane %s has been closed", p.ID())
	}
	return nil
}

func (ws *waiters) awaitStatus(w *waiter) (_ wire.Awaited, over bool, _ error) {
	status := cmp.Or(w.reached, ws.agents.Status(w.pane.ID()))
	if status == "" && w.sawAgent && !w.pane.Closed() {
		wanted := make([]string, len(w.Statuses))
		for i, s := range w.Statuses {
			wanted[i] = string(s)
		}
		return wire.Awaited{}, true, fmt.Errorf("the agent in pane %s ended before it was %s", w.pane.ID(), strings.Join(wanted, " or "))
	}
	w.sawAgent = w.sawAgent || status != ""
	return wire.Awaited{Status: status}, slices.Contains(w.Statuses, status), closedError(w.pane)
}

func awaitExit(w *waiter) (_ wire.Awaited, over bool, _ error) {
	code, known := w.pane.ExitCode()
	if w.exit != nil && w.exit.ShellCode() != nil {
		code, known = *w.exit.ShellCode(), true
	}
	switch {
	case known:
		return wire.Awaited{ExitCode: code}, true, nil
	case w.exit != nil, w.pane.State() == mux.Exited:
		return wire.Awaited{}, true, fmt.Errorf("the process in pane %s has ended, but its exit code is not known", w.pane.ID())
	case w.pane.State() == mux.FailedToStart:
		return wire.Awaited{}, true, fmt.Errorf("pane %s could not start: %s", w.pane.ID(), w.pane.Problem())
	}
	return wire.Awaited{}, false, closedError(w.pane)
}

// awaitMatch has new output read outside Update. A pane that has ended fails the wait only once its last output has been read.
func (ws *waiters) awaitMatch(w *waiter) (_ wire.Awaited, over bool, _ error) {
	s, screen := w.search, w.pane.Screen()
	switch {
	case s.reading:
		return wire.Awaited{}, false, nil
	case s.found:
		return wire.Awaited{Line: s.line}, true, nil
	case s.due && screen != nil:
		s.due, s.reading = false, true
		next := *s
		ws.loop.Do(func() loop.Step {
			next.read(screen.Terminal())
			return func() {
				next.due, next.reading = s.due, false
				*s, ws.due = next, true
			}
		})
		return wire.Awaited{}, false, nil
	case w.pane.State() == mux.Exited, w.pane.State() == mux.FailedToStart:
		return wire.Awaited{}, true, fmt.Errorf("pane %s ended with no match: %s", w.pane.ID(), w.pane.Problem())
	}
	return wire.Awaited{}, false, closedError(w.pane)
}
