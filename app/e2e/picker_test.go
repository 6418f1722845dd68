package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

const (
	pickerTitle  = "Recover sessions"
	claudeBanner = "Claude Code was interrupted"
)

// office is a machine with conversations in panes p1, p2 and so on. Each is
// marked with its pane's id, and the last is the most recently active.
type office struct {
	*rig.Machine
	t   *testing.T
	ids map[string]string // by pane
}

// newOffice opens a workspace for each size, with that many conversations in
// it, in folders ~/w1, ~/w2 and so on. The first is current; no terminal is attached.
func newOffice(t *testing.T, sizes ...int) office {
	t.Helper()
	t.Parallel()
	o := office{rig.New(t), t, map[string]string{}}
	var panes []rig.Pane
	for i, size := range sizes {
		dir := o.Mkdir(fmt.Sprint("w", i+1))
		panes = append(panes, o.NewWorkspace("--cwd", dir))
		for n := 1; n < size; n++ {
			panes = append(panes, panes[len(panes)-1].Split([][]string{{"--cwd", dir, "--down"}, {"--cwd", dir}}[n%2]...))
		}
	}
	for _, p := range panes {
		o.ids[p.ID] = p.Converse("claude", p.ID)
	}
	o.AwaitSaved(len(panes))
	return o
}

// crashToPicker cuts the power and launches again.
func (o office) crashToPicker() *rig.Terminal {
	o.t.Helper()
	o.Crash()
	term := o.Open()
	term.Expect(pickerTitle)
	return term
}

func (o office) expectBack(panes ...string) {
	o.t.Helper()
	for _, pane := range panes {
		o.Pane(pane).Expect("id="+o.ids[pane], "seen="+pane)
	}
}

// expectResumes waits until these panes' conversations, and no others, have been resumed: once for each mention.
func (o office) expectResumes(panes ...string) {
	o.t.Helper()
	rig.EventuallyEqual(o.t, "the resumed panes", func() (resumed []string) {
		for pane, id := range o.ids {
			for range len(o.StartsOf(id)) - 1 {
				resumed = append(resumed, pane)
			}
		}
		slices.Sort(resumed)
		return resumed
	}, panes)
}

func (o office) expectDeferred(panes ...string) {
	o.t.Helper()
	for _, pane := range panes {
		if info := o.Pane(pane).Info(); info.State != "deferred" || info.PID != 0 || info.Agent.SessionID != o.ids[pane] {
			o.t.Errorf("%s is %+v, want it deferred with its session and no process", pane, info)
		}
	}
}

func (o office) transcript(pane string) string {
	found, _ := filepath.Glob(o.Path(".claude/projects/*/" + o.ids[pane] + ".jsonl"))
	return found[0]
}

func (o office) rename(from, to string) {
	o.t.Helper()
	if err := os.Rename(o.Path(from), o.Path(to)); err != nil {
		o.t.Fatal(err)
	}
}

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

	term.Press(rig.Prefix, "enter")
	o.expectBack("p1")
	term.ExpectGone(claudeBanner)
	term.Press(rig.Prefix, "r")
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
	term.Press(rig.Prefix, "backspace")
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
	term.Press(rig.Prefix, "r")
	term.Expect("left for later")
	term.Press(rig.Prefix, "r")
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
	term.Press(rig.Prefix, "r")
	term.Expect(pickerTitle)
	term.Press("enter")
	term.Expect("Busy, so left behind the banner: p1")
	term.Press(rig.Prefix, "enter")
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
	term.Press(rig.Prefix, "Q")
	term.ExitCode()

	term = o.Open()
	o.expectBack("p1")
	term.Press(rig.Prefix, "2")
	term.Expect("seen=p2")
	term.Press(rig.Prefix, "5")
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
	rig.Eventually(t, "everything to stop", func() bool { return len(o.Processes()) == 0 })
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

	term := o.Open()
	term.Expect(rig.Prompt)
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
	term.Press(rig.Prefix, "r")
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

func TestASessionFromOutsideAnyPaneIsOfferedOnceItHasNoProcess(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Run("hooks", "install", "claude")
	var ids []string
	for _, mark := range []string{"dead", "alive"} {
		outside := m.OpenShell()
		outside.Enter("claude")
		ids = append(ids, outside.SessionID())
		outside.Say("hello MARK-"+mark, mark)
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
	term.Press(rig.Prefix, "enter")
	o.expectBack("p1")
	term.ExpectGone("folder is missing")
}

func TestTheJournalWinsOverAnOlderSavedLayout(t *testing.T) {
	o := newOffice(t, 2)
	older := o.Saved()
	o.Run("close", "p2")
	o.Pane("p1").Enter("/clear")
	o.Pane("p1").ExpectGone(o.ids["p1"])
	o.ids["p1"] = o.Pane("p1").SessionID()
	o.Pane("p1").Say("again MARK-p1", "p1")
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
	if err = errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}

	term := o.crashToPicker()
	term.Expect("with 2 agent sessions open")
	term.Press("enter")
	o.expectBack("p1", "p3")
	o.ExpectShape("w1 [p1]", "w3 [p3]")
}
