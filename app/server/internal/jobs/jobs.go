// Package jobs notices a long-running command that was typed into a pane's shell,
// such as a dev server, so that it is saved with the pane and offered after a crash.
package jobs

import (
	"slices"
	"time"

	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/pane/proc"
)

const (
	// lastingAfter is how long a job runs before it is saved. A wrapper has started its agent by then.
	lastingAfter = 5 * time.Second
	// typingWindow is how soon after the user's typing a job's end counts as theirs.
	typingWindow = 3 * time.Second
	// forgetAfter is how long a pane must outlive a job's end to show that no shutdown caused it.
	forgetAfter = 30 * time.Second
)

// Jobs looks only when a pane is scanned, and leaves what it finds with the pane.
type Jobs struct {
	loop    *loop.Loop
	machine machine.Machine
	mux     *mux.Mux
	agents  *agents.Agents

	timing map[string]bool // panes that will be scanned again, since a young job may print nothing
}

// New returns the listener.
func New(l *loop.Loop, m machine.Machine, mx *mux.Mux, a *agents.Agents) *Jobs {
	return &Jobs{loop: l, machine: m, mux: mx, agents: a, timing: map[string]bool{}}
}

// Handle follows each shell's job.
func (j *Jobs) Handle(c change.Change) {
	switch c := c.(type) {
	case change.ScanDue:
		if p := j.mux.Pane(c.Pane); p != nil && j.mayHaveJob(p) {
			j.look(p)
		}
	case change.AgentBound: // the job is an agent, or its wrapper, and the journal brings that back
		if p := j.mux.Pane(c.Pane); p != nil {
			p.SetJob(mux.Job{})
		}
	}
}

func (j *Jobs) mayHaveJob(p *mux.Pane) bool {
	return p.HasProcess() && p.Role() == machine.Shell && j.agents.Owner(p.ID()).PID == 0
}

func (j *Jobs) look(p *mux.Pane) {
	screen, shell, known := p.Screen(), p.Process(), p.Job()
	j.loop.Do(func() loop.Step {
		var now mux.Job
		if leader, found := machine.ForegroundJob(j.machine, screen, shell); found {
			now = inspect(j.machine, leader, known)
		}
		if now.Command == nil && known.Command == nil {
			return nil
		}
		return func() {
			if !p.Closed() && p.Process() == shell && j.mayHaveJob(p) {
				j.update(p, now)
			}
		}
	})
}

// inspect describes the job of that leader. It returns the zero Job for one that is not to be saved.
func inspect(m machine.Machine, info proc.Info, known mux.Job) mux.Job {
	job, leader := known, info.ID.PID
	if journal.Process(info.ID) != known.Process {
		job = mux.Job{Process: journal.Process(info.ID), Dir: m.Cwd(info.Parent), Seen: time.Now()}
	} else if job.Lasting || time.Since(job.Seen) < lastingAfter { // it is read when it begins, and again when it is saved
		return job
	}
	job.Lasting = time.Since(job.Seen) >= lastingAfter
	switch argv := m.Argv(leader); {
	// Part of a pipeline is another command than the one typed. `(cd web; serve)` shows as the shell that forked it.
	case len(argv) == 0, m.Redirected(leader), slices.Equal(argv, m.Argv(info.Parent)):
		return mux.Job{}
	case !isTitle(argv):
		job.Command = asTyped(argv, m.Environ(leader))
	case job.Command == nil:
		job.Command = fromTitle(argv[0])
	}
	if !worthOffering(job.Command) || !posix.IsDir(job.Dir) || !agents.Savable(job.Dir, job.Command) {
		return mux.Job{}
	}
	return job
}

func (j *Jobs) update(p *mux.Pane, now mux.Job) {
	if was := p.Job(); now.Command == nil && was.Lasting && !p.TypedWithin(typingWindow) {
		j.loop.After(forgetAfter, func() {
			if p.HasProcess() && p.Job().Process == was.Process {
				p.SetJob(mux.Job{})
			}
		})
		return
	}
	p.SetJob(now)
	if now.Command != nil && !now.Lasting && !j.timing[p.ID()] {
		j.timing[p.ID()] = true
		j.loop.After(lastingAfter-time.Since(now.Seen), func() {
			delete(j.timing, p.ID())
			j.mux.Scan(p)
		})
	}
}
