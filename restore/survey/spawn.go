package survey

import (
	"cmp"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/discover"
)

// Spawn decides about a named agent, given the sessions that have had its name.
// With none, a conversation in dir that the user titled after it counts.
func Spawn(host hooks.Host, r restore.SpawnRequest, dir string, sessions []journal.Session, lookup Lookup) restore.Spawning {
	if len(sessions) == 0 {
		sessions = titled(host, r, dir, lookup)
	}
	if s, _ := restore.Newest(sessions, r.Name); s.IsPlaceholder() && s.Phase != journal.Live {
		if f := Examine(host, []journal.Session{s}, lookup)[0]; len(f.Matches) > 0 {
			return restore.Spawning{Verdict: restore.ResumeNamed, Session: s, Notice: "resuming " + r.Name.Label}
		}
	}
	world := World(host)
	world.CanRun = func(string) bool { return true }
	return restore.Spawn(r, sessions, world)
}

func titled(host hooks.Host, r restore.SpawnRequest, dir string, lookup Lookup) []journal.Session {
	agent, err := hooks.Lookup(cmp.Or(r.Agent, hooks.All()[0].Name))
	if err != nil {
		return nil
	}
	env := map[string]string{}
	for _, name := range agent.EnvNames() {
		if value := Getenv(host.Env, name); value != "" {
			env[name] = value
		}
	}
	launch, _, _ := agent.Sanitize(nil, dir, env)
	c, found := discover.Named(discover.Query{Agent: agent, Home: host.Home, Launch: launch}, r.Name)
	if !found {
		return nil
	}
	s, known := lookup(journal.Key{Agent: agent.Name, ID: c.ID})
	switch {
	case !known:
		s = journal.Session{Key: journal.Key{Agent: agent.Name, ID: c.ID}, Phase: journal.Ended, Gone: true,
			Launch: launch, Transcript: c.Path, Resumable: true, LastActive: c.Active}
	case s.Name != (journal.Name{}):
		return nil // it is another team's
	}
	s.Name = r.Name
	return []journal.Session{s}
}
