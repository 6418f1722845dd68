// Package feed numbers the changes that scripts care about, and remembers the
// latest. Readers come for what is new, so one that stalls holds nothing up.
package feed

import (
	"slices"
	"time"

	"github.com/paneward/paneward/app/server/internal/attention"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
)

const (
	// kept is how many events a reader may fall behind, at least.
	kept = 4096
	// perLaunch gives each server numbers of its own, above those of the last.
	perLaunch = 1_000_000_000
)

// Feed holds the latest events.
type Feed struct {
	attention *attention.Attention

	base   int64 // the number before this server's first
	latest int64
	events []wire.Event
	phases map[journal.Key]journal.Phase // as last told, of the sessions that are open
	needs  map[string]attention.Reason   // as last told, by pane
}

// New returns the feed of a server that so many others came before.
func New(a *attention.Attention, launches int64, open []journal.Session) *Feed {
	f := &Feed{attention: a, base: launches * perLaunch, latest: launches * perLaunch,
		phases: map[journal.Key]journal.Phase{}, needs: map[string]attention.Reason{}}
	for _, s := range open {
		f.phases[s.Key] = s.Phase
	}
	return f
}

// Latest is the number of the last event.
func (f *Feed) Latest() int64 { return f.latest }

// Since returns the events after a number. If some of those are gone, a "missed" event stands for them.
func (f *Feed) Since(seq int64) []wire.Event {
	before := f.latest - int64(len(f.events)) // the last one that is gone
	if seq == 0 {
		seq = f.base
	}
	if seq >= before && seq <= f.latest {
		return slices.Clone(f.events[seq-before:])
	}
	missed := wire.Event{Seq: before, Time: now(), Kind: "missed"}
	if seq >= f.base && seq < before { // what another server had left to tell is not known
		missed.Count = before - seq
	}
	return append([]wire.Event{missed}, f.events...)
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// Handle turns changes into events.
func (f *Feed) Handle(c change.Change) {
	switch c := c.(type) {
	case change.PaneOpened:
		f.add(wire.Event{Kind: "opened", Pane: c.Pane})
	case change.PaneClosed:
		delete(f.needs, c.Pane)
		f.add(wire.Event{Kind: "closed", Pane: c.Pane})
	case change.ProcessExited:
		f.add(wire.Event{Kind: "exited", Pane: c.Pane, ExitCode: c.Exit.ShellCode()})
	case change.PaneFocused:
		f.add(wire.Event{Kind: "focused", Pane: c.Pane})
	case change.LayoutChanged:
		f.add(wire.Event{Kind: "layout"})
	case change.StatusChanged:
		if c.Status != "" {
			f.add(wire.Event{Kind: "status", Pane: c.Pane, Status: c.Status})
		}
	case change.AttentionChanged:
		if reason := f.attention.Of(c.Pane).Reason; reason != f.needs[c.Pane] {
			f.needs[c.Pane] = reason
			f.add(wire.Event{Kind: "attention", Pane: c.Pane, Attention: new(string(reason))})
		}
	case change.SessionsChanged:
		for _, s := range c.Put {
			f.addSession(s)
		}
		for _, key := range c.Dropped {
			delete(f.phases, key)
		}
	}
}

func (f *Feed) addSession(s journal.Session) {
	if s.Phase == f.phases[s.Key] {
		return
	}
	f.phases[s.Key] = s.Phase
	if !s.Open() && !s.Running() {
		delete(f.phases, s.Key)
	}
	e := wire.Event{Kind: "session", Pane: s.Pane, Agent: s.Agent, State: string(s.Phase)}
	if !s.IsPlaceholder() {
		e.SessionID = s.ID
	}
	f.add(e)
}

func (f *Feed) add(e wire.Event) {
	f.latest++
	e.Seq, e.Time = f.latest, now()
	if len(f.events) == 2*kept {
		f.events = slices.Delete(f.events, 0, kept)
	}
	f.events = append(f.events, e)
}
