package searching

import (
	"strings"

	"github.com/paneward/paneward/app/server/internal/forks"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/tui/labels"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/ui/dialog"
)

// askToFork asks which agent is to carry on, and then where.
func (d Dialogs) askToFork(t *terminal.Terminal, s journal.Session) {
	env := d.Settings.Host().Env
	t.AwaitDialog()
	d.Loop.Do(func() loop.Step {
		choices := takers(s.Agent, env)
		return func() {
			t.Dialog.Choose("Carry on in a copy", choices, func(agent string) { d.askWhere(t, forks.Request{Session: s, Agent: agent}) })
		}
	})
}

// takers lists a conversation's own agent, and then the others.
func takers(own string, env []string) []dialog.Choice {
	choices := []dialog.Choice{{ID: own, Label: "Fork with " + hooks.Title(own)}}
	for _, agent := range labels.InstalledFirst(env) {
		if agent.ID != own {
			agent.Label = "Hand off to " + agent.Label
			choices = append(choices, agent)
		}
	}
	return choices
}

func (d Dialogs) askWhere(t *terminal.Terminal, r forks.Request) {
	const inTask = "task"
	choices := []dialog.Choice{{Label: "A new pane", Detail: "the same files"}, {ID: inTask, Label: "A new task…", Detail: "a worktree of its own"}}
	t.Dialog.Choose("Start "+hooks.Title(r.Agent)+" in", choices, func(where string) {
		if where != inTask {
			d.fork(t, r)
			return
		}
		t.Dialog.Prompt("Name of the task", "", func(name string) {
			if r.Task = strings.TrimSpace(name); r.Task != "" {
				d.fork(t, r)
			}
		})
	})
}

func (d Dialogs) fork(t *terminal.Terminal, r forks.Request) {
	t.Flash.Say("Starting " + hooks.Title(r.Agent) + "…")
	d.Forks.Fork(r, func(result loop.Result) {
		if !t.Attached() {
			return
		}
		if t.Flash.Clear(); result.Pane != "" {
			d.Viewers.Focus(t.Viewer, result.Pane)
		}
		if result.Err != nil { // git's are too long for a line
			t.Dialog.Message("No copy was started", result.Err.Error())
		} else {
			t.Answer(result)
		}
	})
}
