package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestLaterLosesNothing(t *testing.T) {
	o := newOffice(t, 1, 1)
	term := o.crashToPicker()
	term.Expect("with 2 agent sessions open")
	o.expectDeferred("p1", "p2")
	term.Press("esc")
	term.Expect(claudeBanner+" · hello MARK-p1 · ctrl+b enter resume · ctrl+b backspace dismiss", rig.Prompt)
	term.Enter("echo works-$((6*7))")
	term.Expect("works-42")
	term.Screenshot("banner")
	o.expectResumes()

	term.Chord("enter")
	o.expectBack("p1")
	term.ExpectGone(claudeBanner)
	term.Chord("r")
	term.Expect(pickerTitle, "1 agent session left for later", "MARK-p2")
	term.Press("enter")
	o.expectBack("p2")
	o.expectResumes("p1", "p2")
}

func TestAnUntickedRowGetsTheBannerAndDismissingItIsRemembered(t *testing.T) {
	o := newOffice(t, 1, 1)
	term := o.crashToPicker()
	term.Press("space", "enter")
	o.expectBack("p2")
	term.Expect(claudeBanner)
	term.Chord("backspace")
	o.ExpectSession(o.ids["p1"], "ended")

	term = o.crashToPicker()
	term.Expect("with 1 agent session open", "MARK-p2")
	o.expectResumes("p2")
}

func TestLeavingTheReopenedListStartsNothing(t *testing.T) {
	o := newOffice(t, 1, 1, 1)
	o.Config("[recovery]\nstart_now = 1\n")
	term := o.crashToPicker()
	term.Press("space", "enter")
	o.expectBack("p3")
	term.Chord("r")
	term.Expect("left for later")
	term.Chord("r")
	term.Expect("─ Sessions ─", "MARK-p3")
	o.expectDeferred("p2")
	o.expectResumes("p3")
}

func TestABusyShellIsNotReplacedWithoutAsking(t *testing.T) {
	o := newOffice(t, 1)
	term := o.crashToPicker()
	term.Press("esc")
	term.Expect(claudeBanner, rig.Prompt)
	term.Enter("sh -c 'echo busy-$((6*7)); exec sleep 600'")
	term.Expect("busy-42")

	if r := o.Try("restore", "--pane", "p1"); r.Code != 1 || !strings.Contains(r.Stderr, "busy") {
		t.Errorf("restore --pane gave %+v, want a refusal", r)
	}
	term.Chord("r")
	term.Expect(pickerTitle)
	term.Press("enter")
	term.Expect("Busy, so left behind the banner: p1")
	term.Chord("enter")
	term.Expect("Stop what runs here and resume?")
	o.expectResumes()
	term.Press("y")
	o.expectBack("p1")
}

func TestRestorePaneCanBeTypedIntoThatPane(t *testing.T) {
	o := newOffice(t, 1)
	term := o.crashToPicker()
	term.Press("esc")
	term.Expect(claudeBanner, rig.Prompt)
	term.Enter("paneward restore --pane p1")
	o.expectBack("p1")
}

func TestThePickerOutlastsAClosedTerminalAndIsAnsweredOnce(t *testing.T) {
	o := newOffice(t, 1)
	o.crashToPicker().HangUp()
	first, second := o.Open(), o.Open()
	first.Expect(pickerTitle)
	second.Expect(pickerTitle)
	second.Press("enter")
	first.ExpectGone(pickerTitle)
	o.expectBack("p1")
	o.expectResumes("p1")
}

func TestASessionFromOutsideAnyPaneIsOfferedOnceItHasNoProcess(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Run("hooks", "install", "claude")
	var ids []string
	for _, mark := range []string{"dead", "alive"} {
		ids = append(ids, m.OpenShell().Converse("claude", mark))
	}
	m.Kill(m.StartsOf(ids[0])[0].PID)

	term := m.Open()
	term.Expect(pickerTitle, "with 1 agent session open", "MARK-dead")
	term.Press("enter")
	term.Expect(ids[0], "seen=dead")
}

func TestAMissingFolderOrTranscriptIsNamedAndNothingStartsInItsPlace(t *testing.T) {
	o := newOffice(t, 1, 1)
	o.Crash()
	transcript := o.transcript("p2")
	o.rename("w1", "folder-away")
	o.rename(transcript, "transcript-away")
	o.remove(filepath.Join(o.State().Path, "kept"))

	term := o.crashToPicker()
	term.Expect("folder is missing", "transcript is missing")
	term.Screenshot("picker-obstacles")
	term.Press("a", "enter")
	term.ExpectGone(pickerTitle)
	term.Expect("Claude Code: folder is missing · ~/w1", "folder is missing: "+o.Path("w1"))
	term.Screenshot("banner-folder")
	o.Pane("p1").ExpectState("failed")
	for pane, missing := range map[string]string{"p1": o.Path("w1"), "p2": transcript} {
		for _, r := range []rig.Result{o.Try("restore", "--pane", pane), o.Try("restore", "claude", o.ids[pane])} {
			if r.Code != 1 || !strings.Contains(r.Stderr, missing) {
				t.Errorf("restoring %s gave %+v, want an error that names %s", pane, r, missing)
			}
		}
	}
	o.NewWorkspace() // a later save
	o.AwaitSaved(3)
	if len(o.Starts()) != 2 {
		t.Errorf("something was started: %+v", o.Starts()[2:])
	}

	o.Crash()
	o.rename("folder-away", "w1")
	o.rename("transcript-away", transcript)
	o.crashToPicker().Press("enter")
	o.expectBack("p1", "p2")
	if dir := o.StartsOf(o.ids["p1"])[1].Dir; dir != o.Path("w1") {
		t.Errorf("resumed in %s", dir)
	}
}

func TestTheBannerRetriesOnceTheFolderIsBack(t *testing.T) {
	o := newOffice(t, 1)
	o.Run("quit")
	o.rename("w1", "away")
	term := o.Open()
	term.Expect("folder is missing")
	o.rename("away", "w1")
	term.Chord("enter")
	o.expectBack("p1")
	term.ExpectGone("folder is missing")
}
