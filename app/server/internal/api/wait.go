package api

import (
	"fmt"
	"slices"

	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/wire"
)

// waiters serves `wait`.
type waiters struct {
	mux    *mux.Mux
	agents *agents.Agents

	waiting []*waiter
	due     bool // something has changed since they last looked
}

// waiter is a `paneward wait` that has no answer yet.
type waiter struct {
	wire.Wait
	request  *request
	sawAgent bool
}

func (ws *waiters) add(r *request, wait wire.Wait) {
	ws.waiting, ws.due = append(ws.waiting, &waiter{Wait: wait, request: r}), true
}

func (ws *waiters) answer() {
	if ws.due {
		ws.waiting, ws.due = slices.DeleteFunc(ws.waiting, ws.over), false
	}
}

// over answers a waiter if it can, and reports whether the wait is over.
func (ws *waiters) over(w *waiter) bool {
	select {
	case <-w.request.gone:
		return true
	default:
	}
	_, err := ws.mux.FindPane(w.Pane)
	switch status := ws.agents.Status(w.Pane); {
	case err != nil, status == w.Status:
		w.request.finish(wire.Reply{}, err)
	case status == "" && w.sawAgent:
		w.request.fail(fmt.Errorf("the agent in pane %s ended before it was %s", w.Pane, w.Status))
	default:
		w.sawAgent = w.sawAgent || status != ""
		return false
	}
	return true
}
