package agents

import (
	"cmp"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// scan looks among a pane's processes for an agent that no hook has told of.
func (a *Agents) scan(p *mux.Pane) {
	known := a.get(p.ID()).agent
	if known.heard && !known.inner || !p.HasProcess() {
		return
	}
	screen, process, host := p.Screen(), p.Process(), a.settings.Host()
	a.loop.Do(func() loop.Step {
		leader, _ := machine.ForegroundJob(a.machine, screen, process)
		seen := a.machine.FindAgent(host, cmp.Or(leader.ID.PID, process.PID), known.sighting)
		if seen.Agent == nil {
			return nil
		}
		info, err := a.machine.Lookup(seen.Owner.PID)
		if err != nil || journal.Process(info.ID) != seen.Owner {
			return nil
		}
		return func() {
			// Its first hook, or its exit, may have overtaken this step.
			if now := a.get(p.ID()); !p.Closed() && p.Process() == process && !now.find(seen.Owner).heard && (!now.agent.heard || now.agent.inner) && now.left != seen.Owner {
				a.recordSighting(p, seen, info.Started)
				a.bindSighted(p, seen)
			}
		}
	})
}

// SightingEvent is the event for an agent that was seen in a pane, and did not report itself.
func SightingEvent(seen hooks.Sighting, pane string) journal.Event {
	return journal.Event{Kind: journal.Started, Key: journal.Key{Agent: seen.Agent.Name, ID: seen.ID}, Pane: pane,
		Owner: seen.Owner, Launch: seen.Launch, HasHistory: seen.HasHistory, Silent: seen.Silent, Inner: seen.Inner}
}

// recordSighting journals an agent under its id if that can be seen, and else under a placeholder.
func (a *Agents) recordSighting(p *mux.Pane, seen hooks.Sighting, started time.Time) {
	e := SightingEvent(seen, p.ID())
	// Some agents run no hook before their first prompt, and so none if the user quits before it.
	e.Silent = e.Silent || !seen.Agent.Greets
	current := a.sessionOf(p, seen.Owner)
	switch following := current.Phase == journal.Live && (current.Owner == seen.Owner || current.Resuming); {
	case following && !seen.Live && current.Resuming && seen.Silent:
		e.Key = current.Key // no hook will ever say that the resume is up
		a.store.Record(e)
	case following && !seen.Live:
		// The id in its argv says where it began. The user may have switched conversations since.
	case seen.ID == "":
		e.Key, e.At = journal.Placeholder(seen.Agent.Name, p.ID(), seen.Owner), started
		a.store.Record(e)
	case !following || current.Key != e.Key || seen.HasHistory && !current.Resumable || current.Resuming:
		a.store.Record(e)
	}
	if now := a.sessionOf(p, seen.Owner); now.Owner == seen.Owner && !now.IsPlaceholder() && now.Launch.Dir != seen.Launch.Dir {
		a.store.Record(journal.Event{Kind: journal.Moved, Key: now.Key, Owner: now.Owner, Launch: seen.Launch})
	}
}

// sessionOf is the session that a process has open in a pane or, failing that, the one that the pane carries.
func (a *Agents) sessionOf(p *mux.Pane, owner journal.Process) journal.Session {
	for _, s := range a.store.OwnedBy(owner) {
		if s.Phase == journal.Live && s.Seat == (journal.Seat{Pane: p.ID(), Owner: owner}) {
			return s
		}
	}
	s, _ := a.store.Carried(p.ID())
	return s
}

func (a *Agents) bindSighted(p *mux.Pane, seen hooks.Sighting) {
	if a.get(p.ID()).find(seen.Owner).owner != seen.Owner {
		if p.Role() != machine.Resume {
			a.loop.Emit(change.AgentStarted{})
		}
		a.loop.After(greetingTime, func() { a.mux.Scan(p) }) // to warn if it is still silent then
	}
	running := a.bind(p, seen.Owner, seen.Inner)
	remedy := seen.Remedy
	if remedy == "" && seen.Agent.Greets && time.Since(running.seenAt) >= greetingTime {
		remedy = "it has not reported yet; answer any question that it asks, or else run `paneward doctor`"
	}
	if remedy != running.advice.Remedy || seen.Live != running.sighting.Live {
		a.changed(p.ID())
	}
	if remedy != running.advice.Remedy {
		running.advice.Remedy, running.advice.Installable = remedy, seen.Installable
	}
	running.sighting = seen
}
