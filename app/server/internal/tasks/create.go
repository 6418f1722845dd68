package tasks

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/paneward/paneward/app/internal/git"
	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/prompts"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/snapshot/project"
)

// Request asks for a task for each agent, or for one with the project's agent.
type Request struct {
	Name, Base, Prompt string
	Agents             []string
	Command            []string // what starts the agent, if not its name or the project's command
	Dir                string   // any folder of the checkout to start from
	Env                []string // the newest terminal's if nil
}

// Create makes the tasks and opens their workspaces. Done hears of the agents' panes once all
// have started, or gets a Question if the project's file is not approved.
func (ts *Tasks) Create(r Request, done func(panes []string, result loop.Result)) {
	refuse := loop.Answer(func(result loop.Result) { done(nil, result) })
	agents, err := check(r)
	if err != nil {
		refuse.Fail(err)
		return
	}
	files, env := ts.Files(r.Env), ts.Environ(r.Env)
	ts.do(func() loop.Step {
		from, err := git.Open(r.Dir, env)
		if err != nil {
			return func() { refuse.Fail(err) }
		}
		file, approved, err := ts.parts.Projects.Load(from.Root)
		switch {
		case err != nil:
			return func() { refuse.Fail(err) }
		case !approved:
			return func() { ts.parts.Projects.AskToAllow(from.Root, file, func() { ts.Create(r, done) }, refuse) }
		}
		made, err := files.Create(task.Request{Name: r.Name, Count: len(agents), Base: r.Base, From: from, Copy: file.Task.Copy})
		var layouts []snapshot.Layout
		for i, t := range made {
			saved := layoutOf(t, file, agents[i], r.Command)
			if setup := project.Argv(file.Task.Setup); setup != nil {
				start := task.Start{Setup: setup, Prompt: r.Prompt}
				saved = holdForSetup(saved, &start, ts.parts.Self)
				err = errors.Join(err, files.SaveStart(t, start))
			}
			layouts = append(layouts, saved)
		}
		if file.Task.Setup != "" {
			r.Prompt = "" // it waits with the agent
		}
		return func() { ts.openEach(layouts, r, nil, loop.Result{Err: err}, done) }
	})
}

// check returns an agent for each task. Nil stands for the project's.
func check(r Request) (agents []*hooks.Agent, err error) {
	for _, name := range r.Agents {
		agent, err := hooks.Lookup(name)
		if err != nil {
			return nil, err
		}
		agents = append(agents, agent)
	}
	if len(agents) == 0 {
		agents = append(agents, nil)
	}
	if r.Prompt != "" {
		err = prompts.Check(r.Prompt)
	}
	return agents, err
}

// layoutOf is the project's layout in a task's worktree, with the focus on the agent's pane.
// That is the project's first agent, which keeps its flags unless another takes its place, or else a new pane on the left.
func layoutOf(t task.Task, file project.Project, agent *hooks.Agent, command []string) snapshot.Layout {
	saved := file.Layout(t.Path)
	w := &saved.Workspaces[0]
	at := slices.IndexFunc(saved.Panes, func(p snapshot.Pane) bool { return agentOf(p.Command) != nil })
	switch {
	case at >= 0:
		agent = cmp.Or(agent, agentOf(saved.Panes[at].Command))
	case len(saved.Panes) == 1 && saved.Panes[0].Command == nil:
		at = 0
	default:
		at = addAgentPane(&saved, t)
	}
	p := &saved.Panes[at]
	if command != nil {
		p.Command, p.RCFiles = command, true
	} else if agent = cmp.Or(agent, hooks.All()[0]); agentOf(p.Command) != agent {
		p.Command, p.RCFiles = []string{agent.Executable}, true
	}
	w.Name, w.Focus = t.Name, p.ID
	return saved
}

// agentOf takes a bare `pi` in a project for the agent, but not `goose up`, which migrates a database.
func agentOf(command []string) *hooks.Agent {
	if len(command) == 1 || len(command) > 1 && strings.HasPrefix(command[1], "-") {
		return hooks.Namesake(command)
	}
	return hooks.Recognize(command)
}

// addAgentPane puts a shell on the left of a layout's first workspace, and returns its place among the panes.
func addAgentPane(saved *snapshot.Layout, t task.Task) int {
	w := &saved.Workspaces[0]
	saved.Panes = append(saved.Panes, snapshot.Pane{ID: "agent", Dir: t.Path})
	w.Tree = split.Join(split.Row, 0.5, split.Leaf("agent"), w.Tree)
	return len(saved.Panes) - 1
}

// setupName is the name of an agent's pane until the set-up has succeeded.
const setupName = "set-up"

// holdForSetup moves a layout's commands to start. The agent's pane runs the set-up, and the others a shell.
func holdForSetup(saved snapshot.Layout, start *task.Start, self string) snapshot.Layout {
	w := saved.Workspaces[0]
	for _, id := range w.Tree.Panes() {
		p := &saved.Panes[slices.IndexFunc(saved.Panes, func(p snapshot.Pane) bool { return p.ID == id })]
		if id == w.Focus {
			start.Agent, p.Command, p.Name = p.Command, []string{self, "task", "setup"}, setupName
		} else {
			start.Others, p.Command = append(start.Others, *p), nil
		}
	}
	return saved
}

// openEach builds the workspaces one after another, and gathers their agents' panes and their notices.
func (ts *Tasks) openEach(layouts []snapshot.Layout, r Request, panes []string, sum loop.Result, done func([]string, loop.Result)) {
	if len(layouts) == 0 {
		done(panes, sum)
		return
	}
	ts.parts.Projects.Build(layouts[0], r.Env, func(built loop.Result) {
		if built.Err == nil {
			panes = append(panes, built.Pane)
			built.Notices = append(built.Notices, ts.prompt(built.Pane, r.Prompt)...)
		}
		sum.Notices, sum.Err = append(sum.Notices, built.Notices...), errors.Join(sum.Err, built.Err)
		ts.openEach(layouts[1:], r, panes, sum, done)
	})
}

func (ts *Tasks) prompt(pane, text string) (notices []string) {
	if text == "" {
		return nil
	}
	if err := ts.parts.Prompts.Add(pane, text, loop.Ignore); err != nil {
		return []string{"the prompt was not sent: " + err.Error()}
	}
	return nil
}

// FinishSetup starts what was waiting for the set-up that has just succeeded in a pane. The agent takes that pane.
func (ts *Tasks) FinishSetup(p *mux.Pane, worktree string, done loop.Answer) {
	files := ts.Files(nil)
	ts.do(func() loop.Step {
		start, err := files.TakeStart(task.Task{Path: worktree})
		return func() {
			if err != nil || p.Closed() {
				done(loop.Result{Err: err}) // a closed pane wants nothing started, which is no error
				return
			}
			others := slices.DeleteFunc(ts.parts.Mux.PanesOf(ts.parts.Layout.Home(p.ID())), func(other *mux.Pane) bool { return other == p })
			for i, wanted := range start.Others {
				ts.startOther(wanted, others[min(i, len(others)):], p)
			}
			if p.Name() == setupName {
				p.SetName("")
			}
			ts.parts.Mux.Run(p, start.Agent, func(r loop.Result) {
				r.Notices = ts.prompt(p.ID(), start.Prompt)
				done(r)
			})
		}
	})
}

// startOther runs a command in the first of some panes or, if the user has closed that or put it to use meanwhile, in a new one.
func (ts *Tasks) startOther(wanted snapshot.Pane, panes []*mux.Pane, agent *mux.Pane) {
	m := ts.parts.Mux
	switch {
	case wanted.Command == nil:
	case len(panes) > 0 && isIdleShell(panes[0]):
		panes[0].SetDir(wanted.Dir)
		m.Run(panes[0], wanted.Command, loop.Ignore)
	default:
		m.Split(ts.parts.Layout.Home(agent.ID()), split.Column, mux.Spec{From: agent, Dir: wanted.Dir, Command: wanted.Command, RCFiles: true}, loop.Ignore)
	}
}

func isIdleShell(p *mux.Pane) bool {
	return p.State() == mux.Running && p.Role() == machine.Shell && !p.Busy()
}
