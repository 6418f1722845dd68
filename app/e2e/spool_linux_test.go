package e2e

import (
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
)

func TestAnEventStuckInTheSpoolOfAFullDiskCountsOnce(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	first := agentWorkspaces(m, 3)[0]
	agent, err := proc.Lookup(m.StartsOf(first)[0].PID)
	if err != nil {
		t.Fatal(err)
	}
	lift := m.LimitServersFiles()
	m.Run("close", "p3") // a write that the disk refuses, and that the server still owes it
	if err := journal.Spool(m.State().Path, journal.Event{Kind: journal.Started, At: time.Now().Add(-time.Minute),
		Key: journal.Key{Agent: "claude", ID: first}, Pane: "p1", Owner: journal.Process(agent.ID)}); err != nil {
		t.Fatal(err)
	}

	p := m.Pane("p1")
	p.Enter("/clear")
	p.ExpectGone(first)
	second := p.SessionID()
	p.Say("hello MARK-b", "b")
	p.ExpectStatus("idle")
	m.Pane("p2").Say("hello MARK-c", "p2", "c")
	lift()
	m.Run("focus", "p1") // answered once everything before it is on disk
	m.Crash()
	m.ExpectSession(second, "interrupted")
	m.ExpectSession(first, "ended")
}
