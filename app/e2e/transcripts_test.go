package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

// expectKept waits until these panes' transcripts, and no others, are kept.
func (o office) expectKept(panes ...string) {
	o.t.Helper()
	rig.EventuallyEqual(o.t, "the panes whose transcripts are kept", func() (kept []string) {
		for _, path := range o.KeptTranscripts() {
			for pane, id := range o.ids {
				if strings.Contains(path, id) {
					kept = append(kept, pane)
				}
			}
		}
		slices.Sort(kept)
		return kept
	}, panes)
}

func (o office) expectCheck(name, status, detail string) {
	o.t.Helper()
	checks := o.Doctor().Checks
	for _, c := range checks {
		if c.Name == name && c.Status == status && strings.Contains(c.Detail, detail) {
			return
		}
	}
	o.t.Errorf("doctor has no %s check that is %s with %q: %+v", name, status, detail, checks)
}

func TestADeletedTranscriptIsPutBackATornOneMendedAndAnEmptyOneNamed(t *testing.T) {
	o := newOffice(t, 3)
	o.expectKept("p1", "p2", "p3")
	o.expectCheck("transcripts", "ok", "; 0 B of that takes space")
	o.Crash()
	deleted, torn, empty := o.transcript("p1"), o.transcript("p2"), o.transcript("p3")
	whole := o.ReadFile(torn)
	o.remove(deleted)
	o.WriteFile(torn, whole+`{"type":"us`+"\x00\x00")
	o.WriteFile(empty, "")
	o.expectCheck("transcripts", "ok", "the agents have deleted 1")

	for pane, notice := range map[string]string{"p1": deleted, "p2": "last line was cut off"} {
		if notices := o.Plan("claude", o.ids[pane]).Notices; len(notices) != 1 || !strings.Contains(notices[0], notice) {
			t.Errorf("the notices for %s are %q", pane, notices)
		}
	}
	if o.ReadFile(deleted) != "" || o.ReadFile(torn) == whole {
		t.Error("a dry run changed a transcript")
	}
	if r := o.Try("restore", "claude", o.ids["p3"]); r.Code != 1 || !strings.Contains(r.Stderr, empty+" holds no conversation") {
		t.Errorf("restoring the empty one gave %+v", r)
	}

	term := o.crashToPicker()
	term.ExpectMatch(`\[ \].*transcript is missing`)
	term.ExpectMatch(`\[x\].*MARK-p1`) // the title comes from the kept file
	term.Press("enter")
	o.expectResumes("p1", "p2")
	o.Pane("p1").Say("again MARK-x", "p1", "x")
	if got := o.ReadFile(torn); got != whole {
		t.Errorf("the mended transcript is %q, want %q", got, whole)
	}
	o.expectCheck("mended", "ok", "1 original")
}

func TestATranscriptIsKeptWhileItsSessionIsOpenOrInANamedSnapshot(t *testing.T) {
	o := newOffice(t, 1, 1)
	o.Run("snapshots", "save", "both")
	o.ids["p3"] = o.NewWorkspace().Converse("claude", "p3")
	o.expectKept("p1", "p2", "p3")
	o.Run("close", "p2")
	o.Pane("p3").Enter("/exit")
	o.expectKept("p1", "p2")

	o.remove(o.transcript("p2"))
	o.Run("restart")
	outside := o.OpenWindow(rig.Window{Argv: []string{"paneward", "restore", "claude", o.ids["p2"]}})
	outside.Expect("seen=p2")
	outside.Enter("/exit")
	o.ExpectSession(o.ids["p2"], "ended")
	o.expectKept("p1", "p2")
	o.Run("snapshots", "delete", "both")
	o.expectKept("p1")
	for _, p := range o.Ls().Panes() {
		o.Run("close", p.ID) // the last one stops the server
	}
	o.expectKept()
}

func TestKeepingCanBeTurnedOffAndOnAgain(t *testing.T) {
	o := newOffice(t, 1)
	o.expectKept("p1")
	o.Config("[recovery]\nkeep_transcripts = false\n")
	o.expectKept()
	o.expectCheck("transcripts", "ok", "keep_transcripts is false")
	o.ids["p2"] = o.NewWorkspace().Converse("claude", "p2")
	o.Run("quit")
	o.expectKept()

	o.NewWorkspace()
	o.Config("")
	o.expectKept("p1", "p2")
}

func TestForgetDropsTheRecordAndTheKeptTranscriptButNotTheAgentsOwn(t *testing.T) {
	o := newOffice(t, 1, 1, 1)
	o.expectKept("p1", "p2", "p3")
	if r := o.Try("forget", "claude", o.ids["p1"]); r.Code != 1 || !strings.Contains(r.Stderr, "is live") {
		t.Errorf("forgetting a live session gave %+v", r)
	}
	o.Config("[recovery]\nstart_now = 0\n")
	o.Run("quit")

	o.Run("forget", "claude", o.ids["p1"][:13]) // with no server
	term := o.Open()
	o.Run("forget", "claude", o.ids["p2"]) // from a pane that waits for its first visit
	o.expectKept("p3")
	if sessions := o.Sessions(); len(sessions) != 1 || sessions[0].ID != o.ids["p3"] {
		t.Errorf("the sessions are %+v", sessions)
	}
	for _, pane := range []string{"p1", "p2"} {
		o.Run("focus", pane)
		o.Pane(pane).Expect(rig.Prompt)
		term.ExpectKeyboard(pane)
		if !strings.Contains(o.ReadFile(o.transcript(pane)), "MARK-"+pane) {
			t.Errorf("the agent's own transcript for %s has changed", pane)
		}
	}
	for code, args := range map[int][]string{1: {"claude", o.ids["p1"]}, 2: {"claude", ""}} {
		if r := o.Try(append([]string{"forget"}, args...)...); r.Code != code || !strings.Contains(r.Stderr, "paneward sessions") {
			t.Errorf("forget %q gave %+v", args, r)
		}
	}
}

func TestALostDatabaseDoesNotCostTheLastCopyOfAConversation(t *testing.T) {
	o := newOffice(t, 2)
	o.expectKept("p1", "p2")
	o.Crash()
	o.remove(o.transcript("p1"))
	files, _ := filepath.Glob(filepath.Join(o.State().Path, "paneward*.db*"))
	for _, file := range files {
		o.remove(file)
	}
	o.NewWorkspace()
	o.expectKept("p1")
	o.Run("forget", "claude", o.ids["p1"])
	o.expectKept()
}

func TestATranscriptThatCannotBeKeptIsNamedAndTheAgentWorksOn(t *testing.T) {
	t.Parallel()
	o := emptyOffice(t)
	o.WriteFile(filepath.Join(o.State().Path, "kept"), "a file in the folder's place")
	term := o.Open()
	o.ids["p1"] = term.Converse("claude", "a")
	term.Expect("A transcript is not kept")
	o.expectCheck("not kept", "warning", o.transcript("p1"))
	term.Say("again MARK-b", "a", "b")
}
