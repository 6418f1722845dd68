package e2e

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestNamesRatiosFocusFoldersAndTheDockComeBackAndCommandsAreOnlyOffered(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	m.NewWorkspace("--name", "api ☕", "--cwd", m.Mkdir("api")).Split("--down", "--", "sh", "-c", "echo ran >>runs; cat")
	m.Run("split", "--dock")
	m.Run("focus", "p3")
	term.Chord("ctrl+up")
	rig.Eventually(t, "the new ratio on disk", func() bool { return m.Saved().Workspaces[1].Tree.Ratio != 0.5 })
	rig.Eventually(t, "the command to run", func() bool { return m.ReadFile("api/runs") != "" })
	before := m.Saved()

	m.Crash()
	term = m.Open()
	term.Expect("api ☕", "echo ran")
	m.Pane("p3").Expect(rig.Prompt)
	m.Run("quit")
	if after := m.Saved(); !reflect.DeepEqual(after, before) {
		t.Errorf("saved %+v\nthen  %+v", before, after)
	}
	if runs := m.ReadFile("api/runs"); runs != "ran\n" {
		t.Errorf("the command's runs: %q", runs)
	}
}

func TestEachLaunchArchivesAndTheRichestAndTheNamedNeverRotateOut(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.NewWorkspace()
	m.Run("snapshots", "save", "first")
	for range 4 {
		m.NewWorkspace()
	}
	m.Run("restart")
	m.Run("restart")
	if got := m.Snapshots(); len(got) != 2 || got[0].Panes != 5 || got[0].Workspaces != 5 {
		t.Fatalf("after two launches on one layout: %+v", got)
	}
	for _, pane := range []string{"p2", "p3", "p4", "p5"} {
		m.Run("close", pane)
	}
	for range 11 {
		m.Run("close", m.NewWorkspace().ID)
		m.Run("restart")
	}
	got := m.Snapshots()
	if len(got) != 12 || got[10].Panes != 5 || got[11].Name != "first" {
		t.Errorf("want the ten newest, the richest and the named: %+v", got)
	}
}

func TestTheGuardHoldsAPoorerLayoutUntilTheUserChangesIt(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	ids := agentWorkspaces(m, 2)
	m.Run("quit")
	rich := m.Saved()
	editStore(t, m, `DELETE FROM sessions WHERE id = '`+ids[0]+`'`) // so the launch loads less than was saved

	term := m.Open()
	m.Pane("p2").Expect(ids[1], "seen=p2")
	term.Expect(rig.Prompt)
	m.Run("focus", "w2") // it returns once its save is done, or held
	if held := m.Saved(); !reflect.DeepEqual(held, rich) {
		t.Errorf("saved %+v\nover  %+v", held, rich)
	}
	m.Run("move", "p1", "w2")
	if got := m.Saved().Richness(); got.Workspaces != 1 {
		t.Errorf("after the user's move: %+v", got)
	}
}

func TestFiveAgentsOutliveALayoutThatFailsToLoadAndQuickRelaunches(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	ids := agentWorkspaces(m, 5)
	m.Run("restart")
	m.Crash()
	editStore(t, m, `UPDATE current_snapshot SET body = '{"workspaces":[{"id":"w1"}]}'`)
	m.Open().Expect(pickerTitle, "was unusable")
	for range 2 {
		m.Crash()
		m.Open().Expect(pickerTitle, "5 agent sessions")
	}
	for i, w := range m.Ls().Workspaces {
		if w.Name != fmt.Sprint("ws", i+1) || w.Panes[0].Agent.SessionID != ids[i] {
			t.Errorf("workspace %d: %+v", i+1, w)
		}
	}
	m.ExpectShape("w1 [p1]", "w2 [p2]", "w3 [p3]", "w4 [p4]", "w5 [p5]")
}

func TestAfterClosingEverythingASmallLayoutSavesAndTheOldOneIsInHistory(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.NewWorkspace().Split().Split()
	for _, pane := range []string{"p1", "p2", "p3"} {
		m.Run("close", pane)
	}
	expectNoProcessLeft(t, m)
	m.Open().Expect(rig.Prompt)
	m.AwaitSaved(1)
	m.ExpectShape("w2 [p4]")
	if got := m.Snapshots(); got[0].Panes != 3 {
		t.Errorf("history: %+v", got)
	}
}

func TestRestoringASnapshotAddsToThePresentAndRepeatsNoSession(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	ids := agentWorkspaces(m, 3)
	term := m.Open()
	m.Run("snapshots", "save", "monday")
	m.Run("close", "p2")
	m.Pane("p3").Enter("/exit")
	m.ExpectSession(ids[2], "ended")
	pids := panePIDs(m)

	if said := m.Run("snapshots", "restore", "monday"); said != "Added 3 workspaces, 3 panes and 2 agent sessions." {
		t.Errorf("it said %q", said)
	}
	m.ExpectShape("w1 [p1]", "w3 [p3]", "w4 [p4]", "w5 [p5]", "w6 [p6]")
	if newest := m.Snapshots()[0]; newest.Panes != 2 || newest.Name != "" || !slices.Equal(panePIDs(m)[:2], pids) {
		t.Errorf("archived %+v, and pids %v became %v", newest, pids, panePIDs(m))
	}
	m.Run("focus", "p5")
	term.Expect(claudeBanner, rig.Prompt)
	if len(m.Starts()) != 3 {
		t.Errorf("an agent started unasked: %+v", m.Starts())
	}
	term.Chord("enter")
	term.Expect(ids[1], "seen=p2")

	m.Crash()
	m.Open().Expect(pickerTitle, "3 agent sessions")
	if got := m.Session(ids[2]).Pane; got != "p6" {
		t.Errorf("the session that had ended is in pane %q", got)
	}
}

func TestTheSnapshotsCommandWorksWithNoServerAndExplainsMistakes(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	if got := m.Run("snapshots", "--json"); got != "[]" {
		t.Errorf("before any launch: %s", got)
	}
	m.NewWorkspace("--name", "shop").Split()
	m.NewWorkspace("--name", "docs")
	m.Run("quit")
	const name = `it's "ours"; DROP TABLE snapshots`
	id := m.Run("snapshots", "save", name)
	if got := m.Snapshots(); len(got) != 1 || got[0].ID != id || got[0].Name != name || got[0].Panes != 3 || m.ServerPID() != 0 {
		t.Errorf("listed %+v", got)
	}
	for want, args := range map[string][]string{
		"no such snapshot":      {"restore", "s99"},
		"it has shop, docs":     {"restore", id, "--workspace", "api"},
		"looks like a snapshot": {"save", "s4"},
		"lists them":            {"delete", "tuesday"},
	} {
		if r := m.Try(append([]string{"snapshots"}, args...)...); r.Code != 1 || !strings.Contains(r.Stderr, want) {
			t.Errorf("%q: %+v", args, r)
		}
	}
	m.Run("snapshots", "restore", name, "--workspace", "shop")
	m.ExpectShape("w1 [p1 p2]", "w2 [p3]", "w3 [p4 p5]")
	m.Run("snapshots", "delete", id)
	if slices.ContainsFunc(m.Snapshots(), func(s rig.Snapshot) bool { return s.ID == id }) {
		t.Error("it was not deleted")
	}
}

func TestTheSnapshotsDialogSavesDrawsRestoresAndDeletes(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	shop := m.NewWorkspace("--name", "shop")
	shop.Split().Split("--down")
	shop.Converse("claude", "a")
	m.NewWorkspace("--name", "docs")
	term := m.Open()
	term.Expect("seen=a")
	term.Chord("s")
	term.Expect("No snapshots yet")
	term.Press("s")
	term.Expect("Save the present layout as")
	term.Enter("monday")
	term.Expect("monday", "just now", "2 workspaces", "4 panes", "1 agent", "restore all")
	term.ExpectMatch(`│ *Claude Code *│`)
	term.Screenshot("snapshots")

	term.Press("right", "w")
	m.ExpectShape("w1 [p1 p2 p3]", "w2 [p4]", "w3 [p5]")
	term.Expect("Added 1 workspace with 1 pane")
	term.Chord("s")
	term.Expect("monday")
	term.Press("down", "enter")
	m.ExpectShape("w1 [p1 p2 p3]", "w2 [p4]", "w3 [p5]", "w4 [p6 p7 p8]", "w5 [p9]")

	term.Chord("s")
	term.Expect("monday")
	term.Press("end", "d")
	term.Expect("Delete snapshot?")
	term.Press("y")
	term.ExpectGone("monday")
}
