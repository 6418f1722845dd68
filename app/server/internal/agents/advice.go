package agents

import (
	"time"

	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
)

// greetingTime is how long an agent that reports at its launch may take to do so.
const greetingTime = 5 * time.Second

// Advice is what the user can do about an agent whose hooks do not run. The zero value is none.
type Advice struct {
	Remedy string
	// Installable means that `paneward hooks install` is the remedy.
	Installable bool
	Dismissed   bool
}

// Advice returns that for a pane's agent.
func (a *Agents) Advice(pane string) Advice {
	running := a.get(pane).agent
	if running.starting() && !running.advice.Installable {
		return Advice{}
	}
	return running.advice
}

// starting reports whether the agent is at a question that comes before its hooks, such as whether to trust the folder.
func (running agent) starting() bool {
	return running.status == hooks.Blocked && !running.heard && !running.worked
}

// awaitGreeting gives an agent the time to report afresh, now that its opening question has been answered.
func (a *Agents) awaitGreeting(p *mux.Pane) {
	running := &a.edit(p.ID()).agent
	running.seenAt = time.Now()
	if !running.advice.Installable {
		running.advice.Remedy = ""
	}
	a.loop.After(greetingTime, func() { a.mux.Scan(p) })
}

// DismissAdvice hides it for as long as this agent runs.
func (a *Agents) DismissAdvice(pane string) {
	a.edit(pane).agent.advice.Dismissed = true
	a.changed(pane)
}

// Protected reports whether a crash would find the id of a pane's agent on
// record. Some agents' own files are enough for that, though their hooks are still offered.
func (a *Agents) Protected(pane string) bool {
	advice := a.Advice(pane)
	return advice.Remedy == "" || advice.Installable && a.get(pane).agent.sighting.Live
}
