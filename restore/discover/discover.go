// Package discover finds a conversation in an agent's own store when its id
// was never captured. It only reads, and treats what it can't read as absent.
package discover

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// slack allows for file systems with coarse times, and for a last write that
// lands just after the agent was noted as gone.
const slack = 2 * time.Second

// Query describes an agent whose conversation is sought.
type Query struct {
	Agent *hooks.Agent
	Home  string
	// Launch gives the directory and the config folder.
	Launch journal.Launch
	// From and To bound the agent's life. Either is zero if unknown.
	From, To time.Time
	// Taken, if set, reports whether a conversation is somebody else's.
	Taken func(id string) bool
}

// summarized is how many candidates get their title and last prompt read:
// more than anyone chooses among, and few enough to stay quick.
const summarized = 50

// Candidates lists the conversations that the agent may have held, most
// recently active first. With more than one, the first is only a guess.
func Candidates(q Query) []hooks.Conversation {
	found := slices.DeleteFunc(q.search(), q.taken)
	for i := range found[:min(summarized, len(found))] {
		found[i].Summary = q.store().Summary(found[i].ID, found[i].Path)
	}
	return found
}

// Named finds the newest candidate that the user titled after a named agent:
// NAME, TEAM-NAME or NAME-NAME.
func Named(q Query, name journal.Name) (hooks.Conversation, bool) {
	titles := []string{name.Label, name.Label + "-" + name.Label}
	if name.Team != "" {
		titles = append(titles, name.Team+"-"+name.Label)
	}
	for _, c := range q.search() {
		if c.Name != "" && slices.Contains(titles, c.Name) && !q.taken(c) {
			c.Summary = q.store().Summary(c.ID, c.Path)
			return c, true
		}
	}
	return hooks.Conversation{}, false
}

func (q Query) store() hooks.Store { return q.Agent.Store(q.Home, q.Launch.Env) }

func (q Query) search() []hooks.Conversation {
	var since time.Time
	if !q.From.IsZero() {
		since = q.From.Add(-slack)
	}
	found := q.store().List(q.Launch.Dir, since)
	sort.Slice(found, func(i, j int) bool {
		return cmp.Or(found[j].Active.Compare(found[i].Active), cmp.Compare(found[i].ID, found[j].ID)) < 0
	})
	listed := map[string]bool{} // an id may have more than one file
	return slices.DeleteFunc(found, func(c hooks.Conversation) bool {
		again := listed[c.ID]
		listed[c.ID] = true
		// One begun during the agent's life counts even if it was continued later.
		return again || !q.during(c.Active) && !q.during(c.Started)
	})
}

func (q Query) taken(c hooks.Conversation) bool { return q.Taken != nil && q.Taken(c.ID) }

func (q Query) during(t time.Time) bool {
	return !t.IsZero() && (q.From.IsZero() || !t.Before(q.From.Add(-slack))) && (q.To.IsZero() || !t.After(q.To.Add(slack)))
}
