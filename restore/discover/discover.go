// Package discover finds a conversation in an agent's own store when its id
// was never captured. It only reads, and treats what it can't read as absent.
package discover

import (
	"cmp"
	"slices"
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
	// Taken holds the ids that other panes carry.
	Taken map[string]bool
}

// Candidates lists the conversations that the agent may have held, most
// recently active first. With more than one, the first is only a guess.
func Candidates(q Query) []hooks.Conversation {
	var since time.Time
	if !q.From.IsZero() {
		since = q.From.Add(-slack)
	}
	found := q.Agent.Store(q.Home, q.Launch.Env).List(q.Launch.Dir, since)
	found = slices.DeleteFunc(found, func(c hooks.Conversation) bool {
		// One that was continued later may still have been this agent's; one begun later was not.
		return q.Taken[c.ID] || !q.To.IsZero() && c.Started.After(q.To.Add(slack))
	})
	slices.SortFunc(found, func(a, b hooks.Conversation) int {
		return cmp.Or(b.Active.Compare(a.Active), cmp.Compare(a.ID, b.ID))
	})
	return slices.CompactFunc(found, func(a, b hooks.Conversation) bool { return a.ID == b.ID })
}

// Named finds the newest candidate that the user titled after a named agent:
// NAME, TEAM-NAME or NAME-NAME.
func Named(q Query, name journal.Name) (hooks.Conversation, bool) {
	titles := []string{name.Label, name.Label + "-" + name.Label}
	if name.Team != "" {
		titles = append(titles, name.Team+"-"+name.Label)
	}
	for _, c := range Candidates(q) {
		if c.Name != "" && slices.Contains(titles, c.Name) {
			return c, true
		}
	}
	return hooks.Conversation{}, false
}
