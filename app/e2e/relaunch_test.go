package e2e

import (
	"errors"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

func TestAQuitComesBackWithNoDialogAndLeavesBannersAsTheyWere(t *testing.T) {
	o := newOffice(t, 1, 1, 1, 1, 1)
	o.Kill(o.StartsOf(o.ids["p5"])[0].PID)
	o.ExpectSession(o.ids["p5"], "interrupted")
	o.Run("quit")
	for _, s := range o.Sessions() {
		if s.State != "interrupted" {
			t.Errorf("after a quit %+v is not interrupted", s)
		}
	}

	term := o.Open()
	o.expectBack("p1", "p3", "p4")
	o.expectDeferred("p2")
	term.Chord("Q")
	term.ExitCode()

	term = o.Open()
	o.expectBack("p1")
	term.Chord("2")
	term.Expect("seen=p2")
	term.Chord("5")
	term.Expect(claudeBanner, rig.Prompt)
	if strings.Contains(term.Raw(), pickerTitle) || len(o.StartsOf(o.ids["p5"])) != 1 {
		t.Error("the picker opened, or the session behind the banner was resumed")
	}
}

func TestQuittingBeforeAnsweringAsksAgain(t *testing.T) {
	o := newOffice(t, 1)
	o.Crash()
	o.NewWorkspace()
	o.Run("quit")
	o.Open().Expect(pickerTitle, "MARK-p1")
}

func TestSIGTERMIsNoQuit(t *testing.T) {
	o := newOffice(t, 2)
	o.Signal(o.ServerPID(), syscall.SIGTERM)
	expectNoProcessLeft(t, o.Machine)
	term := o.Open()
	term.Expect(pickerTitle, "MARK-p1", "MARK-p2")
	term.Press("enter")
	o.expectBack("p1", "p2")
}

func TestACrashThatLostNoConversationOpensNoPicker(t *testing.T) {
	o := newOffice(t, 1)
	o.Pane("p1").Enter("/exit")
	o.ExpectSession(o.ids["p1"], "ended")
	unprompted := o.NewWorkspace()
	unprompted.Enter("claude")
	unprompted.SessionID()
	o.Crash()

	term := o.Start(rig.Window{})
	term.Enter("echo works-$((6*7))")
	term.Expect("works-42")
	unprompted.ExpectState("deferred") // a plain shell waits for a visit too
	o.Run("focus", unprompted.ID)
	unprompted.Expect(rig.Prompt)
	if strings.Contains(term.Raw(), pickerTitle) {
		t.Error("the picker opened")
	}
}

func TestModeOffIsThePickersEsc(t *testing.T) {
	o := newOffice(t, 1)
	o.Crash()
	o.Config("[recovery]\nmode = \"off\"\n")
	term := o.Open()
	term.Expect(claudeBanner, rig.Prompt)
	o.expectResumes()
	term.Chord("r")
	term.Expect(pickerTitle, "MARK-p1")
}

func TestModeAutoIsThePickersEnterUntilTwoEarlyCrashes(t *testing.T) {
	o := newOffice(t, 1, 1, 1)
	o.Crash()
	o.Config("[recovery]\nmode = \"auto\"\nstart_now = 2\n")
	o.Open()
	o.expectBack("p1", "p3")
	o.expectDeferred("p2")

	o.crashToPicker()
	o.expectResumes("p1", "p3")
}

func TestAServerStartedByACommandResumesNothingElseUntilAttached(t *testing.T) {
	o := newOffice(t, 1, 1)
	o.Run("quit")
	o.Run("restore", "--pane", "p2")
	o.expectBack("p2")
	o.expectDeferred("p1")
	o.Open()
	o.expectBack("p1")

	o.Crash()
	o.Run("restore", "--pane", "p1")
	o.expectBack("p1")
	o.Open().Expect(pickerTitle, "with 1 agent session open", "MARK-p2")
	o.expectResumes("p1", "p1", "p2")
}

func TestTheJournalWinsOverAnOlderSavedLayout(t *testing.T) {
	o := newOffice(t, 2)
	older := o.Saved()
	o.Run("close", "p2")
	o.ids["p1"] = o.Pane("p1").Clear("p1")
	o.ids["p3"] = o.NewWorkspace().Converse("claude", "p3")
	o.Crash()

	// As if the power had gone before any of that was saved.
	db, _, err := journal.Open(o.State().Path)
	if err != nil {
		t.Fatal(err)
	}
	start, err := snapshot.NewStore(db).Begin(time.Now())
	if err != nil {
		t.Fatal(err)
	}
	start.Saver.Release()
	_, err = start.Saver.Save(older, time.Now())
	err = errors.Join(err, db.Close())
	if err != nil {
		t.Fatal(err)
	}

	term := o.crashToPicker()
	term.Expect("with 2 agent sessions open")
	term.Press("enter")
	o.expectBack("p1", "p3")
	o.ExpectShape("w1 [p1]", "w3 [p3]")
}
