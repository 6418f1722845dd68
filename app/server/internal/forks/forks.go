// Package forks starts a copy of a conversation in a new pane or task: by its agent's
// own fork, or by a hand-off. It changes nothing of the original.
package forks

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/paneward/paneward/app/internal/handoff"
	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/internal/transcript"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/prompts"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/tasks"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/restore/survey"
)

// Forks has no state of its own.
type Forks struct {
	Loop     *loop.Loop
	Settings *settings.Settings
	Store    *store.Store
	Layout   *layout.Layout
	Mux      *mux.Mux
	Prompts  *prompts.Queue
	Tasks    *tasks.Tasks
	// Self gives the path by which a pane runs this program. It reads the disk.
	Self func() string
}

// Request asks for a copy of a session, which the journal need not have.
type Request struct {
	Session journal.Session
	// Agent is the one to carry on, if not the session's own.
	Agent string
	// Task names a new task for the copy. With none it gets a new pane.
	Task string
	Env  []string // the newest terminal's if nil
}

// start is what a copy's pane runs.
type start struct {
	agent   *hooks.Agent
	dir     string
	command []string
	prompt  string // for a hand-off
	notices []string
}

// Fork answers with the new pane once its process runs, or with a Question if a task's project is not approved.
func (f Forks) Fork(r Request, done loop.Answer) {
	host, files := f.Settings.Host(), f.Tasks.Files(r.Env)
	f.Loop.Do(func() loop.Step {
		s, err := f.prepare(host, files, r)
		switch {
		case err != nil:
			return func() { done.Fail(err) }
		case r.Task != "":
			return func() { f.inTask(r, s, done.Noting(s.notices...)) }
		}
		return func() { f.inPane(r, s, done.Noting(s.notices...)) }
	})
}

// prepare runs outside Update. A fork that cannot work gets no pane.
func (f Forks) prepare(host hooks.Host, files task.Store, r Request) (s start, err error) {
	if s.agent, err = hooks.Lookup(cmp.Or(r.Agent, r.Session.Agent)); err != nil {
		return s, err
	}
	source, err := transcript.Of(host, r.Session)
	if err != nil {
		return s, err
	}
	if s.dir = r.Session.Launch.Dir; !posix.IsDir(s.dir) {
		return s, fmt.Errorf("its folder %s is missing; put it back, or run `paneward fork %s %s --cwd DIR`", s.dir, r.Session.Agent, r.Session.ID)
	}
	if r.Task != "" && hasUncommitted(files, s.dir) {
		s.notices = append(s.notices, "the task starts from the last commit; the uncommitted changes stay in "+s.dir)
	}
	if s.agent.Name == r.Session.Agent {
		switch plan, err := survey.Fork(host, r.Session); {
		case errors.Is(err, hooks.ErrNoFork):
			s.notices = append(s.notices, s.agent.Title+" cannot fork from its command line, so this is a hand-off to a new conversation")
		case err != nil:
			return s, fmt.Errorf("cannot fork %s: %w", s.agent.Title, err)
		default:
			s.dir, s.command = plan.Dir, []string{f.Self(), wire.ForkCommand, r.Session.Agent, r.Session.ID}
			return s, nil
		}
	}
	s.prompt, err = handoff.Write(host.StateDir, files, handoff.Request{Source: source, Dir: s.dir, Elsewhere: r.Task != ""})
	return s, err
}

// hasUncommitted is false if git cannot tell, which making the task will then report.
func hasUncommitted(files task.Store, dir string) bool {
	t, err := files.Of(dir)
	if err != nil {
		return false
	}
	t.Base = "HEAD"
	diff, _ := files.Diff(t, false)
	return diff.Patch != ""
}

func (f Forks) inTask(r Request, s start, done loop.Answer) {
	wanted := tasks.Request{Name: r.Task, Agents: []string{s.agent.Name}, Command: s.command, Prompt: s.prompt, Dir: s.dir, Env: r.Env}
	f.Tasks.Create(wanted, func(panes []string, result loop.Result) {
		if len(panes) > 0 {
			result.Pane = panes[0]
		}
		done(result)
	})
}

// inPane goes beside the original if that is in a pane with room to spare, and else to a new workspace.
func (f Forks) inPane(r Request, s start, done loop.Answer) {
	spec := mux.Spec{Dir: s.dir, Command: s.command, RCFiles: true, Env: r.Env}
	if s.command == nil {
		spec.Command = []string{s.agent.Executable}
	}
	started := func(result loop.Result) {
		if result.Err == nil && s.prompt != "" {
			result.Err = f.Prompts.Add(result.Pane, s.prompt, loop.Ignore)
		}
		done(result)
	}
	if carried, _ := f.Store.Carried(r.Session.Pane); carried.Key == r.Session.Key || carried.IsPlaceholder() && carried.Seat == r.Session.Seat {
		if spec.From = f.Mux.Pane(r.Session.Pane); spec.From != nil && isWide(spec.From) {
			f.Mux.Split(f.Layout.Home(spec.From.ID()), split.Row, spec, started)
			return
		}
	}
	f.Mux.OpenWorkspace("", spec, started)
}

// isWide reports whether half of a pane is enough for an agent.
func isWide(p *mux.Pane) bool {
	const narrowest = 60
	if p.Screen() == nil {
		return false
	}
	cols, _ := p.Screen().Terminal().Size()
	return cols > 2*narrowest
}
