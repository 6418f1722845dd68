package agents

import (
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
)

// follow journals what the user can change with no hook running: the permission
// mode, which shows on screen, and the name of the agent's folder.
func (a *Agents) follow(p *mux.Pane) {
	s, _ := a.store.Carried(p.ID())
	agent, err := hooks.Lookup(s.Agent)
	if err != nil || s.Phase != journal.Live || s.Owner != a.Owner(p.ID()) || !p.HasProcess() {
		return
	}
	terminal := p.Screen().Terminal()
	a.loop.Do(func() loop.Step {
		var events []journal.Event
		if agent.ShowsMode() && !s.Inner { // tmux may be showing another agent's mode
			if mode := agent.ShownMode(terminal.Drawn(), s.Launch); mode != "" && mode != s.Mode {
				events = append(events, journal.Event{Kind: journal.Switched, Key: s.Key, Owner: s.Owner, Mode: mode})
			}
		}
		// A conversation in a worktree that was removed is not moved to where its process happens to be.
		if s.Launch.Checkout == "" && !posix.IsDir(s.Launch.Dir) {
			if cwd := a.machine.Cwd(s.Owner.PID); posix.IsDir(cwd) {
				events = append(events, journal.Event{Kind: journal.Moved, Key: s.Key, Owner: s.Owner, Launch: journal.Launch{Dir: cwd}})
			}
		}
		if len(events) == 0 {
			return nil
		}
		return func() {
			for _, e := range events {
				a.store.Record(e)
			}
		}
	})
}
