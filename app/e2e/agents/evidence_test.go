//go:build agents

package agents

import (
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/pane/proc"
)

func TestAnAgentKilledWhileTheUserTypesIsOfferedAgain(t *testing.T) {
	t.Parallel()
	for _, a := range All {
		t.Run(a.Name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			term := m.Open()
			a.Start(term)
			a.Say(term, "hello MARK-a", "a")
			p := m.Pane("p1")
			rig.Eventually(t, "it to be known, and idle", func() bool { return p.Info().Agent.State == "live" && p.Info().Agent.Status == "idle" })
			shell, processes := p.Info().PID, m.Processes()
			job := processes[slices.IndexFunc(processes, func(p proc.Info) bool { return p.Parent == shell })]

			m.Run("send", p.ID, "a draft")
			for _, process := range processes {
				if process.Group == job.Group {
					m.Kill(process.ID.PID)
				}
			}
			term.Expect("was interrupted")
		})
	}
}

func TestAnAgentInTmuxInAPaneComesBackInThatPane(t *testing.T) {
	t.Parallel()
	for _, a := range All {
		t.Run(a.Name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			m.Need("tmux")
			m.WriteFile(".tmux.conf", "set -s escape-time 0\nset -g default-terminal xterm-256color\n")
			term := m.Open()
			term.Expect(rig.Prompt)
			term.Enter("tmux -u -L inner")
			term.Expect("[0] 0:")
			a.Start(term)
			a.Say(term, "hello MARK-a", "a")
			rig.Eventually(t, "it to be known", func() bool { return m.Pane("p1").Info().Agent.State == "live" })
			rig.Eventually(t, "it to store its reply", func() bool { return strings.Contains(m.Try("transcript", "p1", "--last").Stdout, "seen=a") })

			term = m.Recover(1)
			a.AwaitResumed(term, "a")
			a.Say(term, "again MARK-b", "a", "b")
			m.ExpectShape("w1 [p1]")
		})
	}
}

func TestASpawnedClaudeGoesOnAfterCtrlZ(t *testing.T) {
	t.Parallel()
	m := New(t)
	m.Run("spawn", "reviewer")
	term := m.Open()
	Claude.AwaitReady(term)
	Claude.Say(term, "hello MARK-a", "a")
	before := len(term.Raw())
	term.Press("ctrl+z")
	rig.Eventually(t, "it to let go of the screen", func() bool { return len(term.Raw()) > before })
	Claude.AwaitResumed(term, "a")
	Claude.Say(term, "again MARK-b", "a", "b")
}
