package survey

import (
	"cmp"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/discover"
)

// Spawn decides about a named agent, given the sessions that have had its name.
// With none, a conversation in dir that the user titled after it counts.
func Spawn(host hooks.Host, r restore.SpawnRequest, dir string, sessions []journal.Session, lookup Lookup) restore.Spawning {
	if len(sessions) == 0 {
		sessions = titled(host, r, dir, lookup)
	}
	s, _ := restore.Newest(sessions, r.Name)
	if !s.IsPlaceholder() || s.Phase == journal.Live {
		return restore.Spawn(r, sessions, paneWorld(host))
	}
	// The likeliest conversation decides, but the id is bound only by the resume.
	decision := restore.Spawn(r, []journal.Session{Examine(host, []journal.Session{s}, lookup)[0].Likeliest()}, paneWorld(host))
	decision.Session = s
	return decision
}

func titled(host hooks.Host, r restore.SpawnRequest, dir string, lookup Lookup) []journal.Session {
	agent, err := hooks.Lookup(cmp.Or(r.Agent, hooks.All()[0].Name))
	if err != nil {
		return nil
	}
	env := map[string]string{}
	for _, name := range agent.EnvNames() {
		if value := posix.Getenv(host.Env, name); value != "" {
			env[name] = value
		}
	}
	launch, _, _ := agent.Sanitize(nil, dir, env)
	anothers := func(id string) bool { // such as the same name's in another team
		s, _ := lookup(journal.Key{Agent: agent.Name, ID: id})
		return s.Name != journal.Name{}
	}
	c, found := discover.Named(discover.Query{Agent: agent, Home: host.Home, Launch: launch, Taken: anothers}, r.Name)
	if !found {
		return nil
	}
	s, known := lookup(journal.Key{Agent: agent.Name, ID: c.ID})
	if !known {
		s = journal.Session{Key: journal.Key{Agent: agent.Name, ID: c.ID}, Phase: journal.Ended, Gone: true,
			Launch: launch, Transcript: c.Path, Resumable: true, LastActive: c.Active}
	}
	s.Name = r.Name
	return []journal.Session{s}
}
