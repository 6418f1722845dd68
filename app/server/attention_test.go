package server

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
)

func (d *desk) inbox() []wire.InboxItem { return ask(d, wire.KindInbox, wire.Target{}).Inbox }

// wantInbox compares the inbox with entries such as "p2 blocked", and `ls` with the inbox.
func (d *desk) wantInbox(want ...string) {
	d.t.Helper()
	var got, listed []string
	for _, item := range d.inbox() {
		got = append(got, item.Pane+" "+item.Reason)
	}
	for _, p := range d.panes() {
		if p.Attention != "" {
			listed = append(listed, p.ID+" "+p.Attention)
		}
	}
	if !slices.Equal(got, want) || !slices.Equal(slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(want))) {
		d.t.Fatalf("the inbox has %q and ls has %q, want %q", got, listed, want)
	}
}

func (d *desk) wantDetail(want string) {
	d.t.Helper()
	if items := d.inbox(); len(items) == 0 || items[0].Detail != want {
		d.t.Fatalf("the inbox has %+v, want the detail %q first", items, want)
	}
}

// midTurn starts an agent in a new workspace, and leaves it in the middle of a turn.
func (d *desk) midTurn() *agent {
	a := d.converse(d.newWorkspace(), "claude")
	a.report(hooks.Working)
	d.pass(time.Second)
	return a
}

func (a *agent) asks(question string) {
	ask(a.desk, wire.KindHook, hooks.Report{Event: a.event(journal.Active), Status: hooks.Blocked, Question: question, TTY: a.Device()})
}

func (d *desk) print(pane, text string) {
	d.machine.Pane(pane).Print(text)
	synctest.Wait()
}

func (d *desk) focus(pane string) { ask(d, wire.KindFocus, wire.Target{Pane: pane}) }

// everyReason leaves p1 to p5 with a bell, finished, failed, cut off and blocked, and p6 blocked before p5.
func (d *desk) everyReason() {
	d.print(d.newWorkspace(), "\a")
	d.midTurn().report(hooks.Idle)
	d.machine.Pane(d.newWorkspace("make")).End(pane.Exit{Code: 2})
	d.midTurn().exit(journal.Gasp)
	later, sooner := d.midTurn(), d.midTurn()
	sooner.asks("Bash: make")
	d.pass(time.Second)
	later.asks("Edit: cart.py")
}

func TestTheInboxHasTheMostUrgentFirstAndThenTheOldest(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.everyReason()
		d.midTurn()
		d.midTurn().exit(journal.Quit)
		d.machine.Pane(d.newWorkspace("true")).End(pane.Exit{})
		d.wantInbox("p6 blocked", "p5 blocked", "p4 cut_off", "p3 failed", "p2 finished", "p1 bell")
		d.wantDetail("Bash: make")
		if got := d.inbox()[3]; got.Title != "make" || got.Detail != "exit status 2" {
			t.Errorf("the failed command is %+v", got)
		}
	})
}

func TestMarksOutliveRestartsAndCrashesWithTheirTimes(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.everyReason()
		d.midTurn()
		before := d.inbox()
		for _, end := range []func(){d.restart, func() { d.killServer(); d.launch() }} {
			d.pass(time.Minute)
			end()
			if after := d.inbox(); !slices.Equal(after, before) {
				t.Fatalf("the inbox was\n%+v\nand is\n%+v", before, after)
			}
			if code := d.panes()[2].ExitCode; code == nil || *code != 2 {
				t.Fatalf("the exit code is %v", code)
			}
		}
		for range 2 {
			d.crash()
			d.wantInbox("p4 cut_off", "p5 cut_off", "p6 cut_off", "p7 cut_off", "p3 failed", "p2 finished", "p1 bell")
			if since := d.inbox()[5].Since; !since.Equal(before[4].Since) {
				t.Errorf("p2 finished at %v, and now at %v", before[4].Since, since)
			}
			d.pass(time.Second)
		}
	})
}

func TestWorkThatWasCutOffIsMarkedInThePickerAndUntilTheUserHasLookedAfterItsResume(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.midTurn()
		d.midTurn().asks("Bash: make")
		d.midTurn().report(hooks.Idle)
		d.crash()
		w := d.attach(120, 30)
		w.want("Recover sessions")
		if got := bytes.Count([]byte(w.screen.Text(false)), []byte("(cut off)")); got != 2 {
			t.Fatalf("%d rows are marked:\n%s", got, w.screen.Text(false))
		}
		w.press("\r")
		d.focus("p3")
		d.focus("p1")
		d.wantInbox("p1 cut_off", "p2 cut_off", "p3 finished") // there was nothing to see yet
		for _, pane := range []string{"p1", "p2", "p3"} {
			d.pass(5 * time.Second)
			a := d.claim(pane)
			a.hook(journal.Started)
			a.report(hooks.Idle)
		}
		d.wantInbox("p1 cut_off", "p2 cut_off", "p3 finished")
		d.focus("p3")
		d.wantInbox("p2 cut_off")
		d.pass(time.Second)
		d.crash()
		d.wantInbox("p2 cut_off")
	})
}

func TestAMarkGoesWithANewTurnAndWithItsConversation(t *testing.T) {
	atDesk(t, func(d *desk) {
		again, quits, closed := d.midTurn(), d.midTurn(), d.midTurn()
		for _, a := range []*agent{again, quits, closed} {
			a.report(hooks.Idle)
		}
		d.wantInbox("p1 finished", "p2 finished", "p3 finished")
		again.report(hooks.Working)
		quits.exit(journal.Quit)
		ask(d, wire.KindClose, wire.Target{Pane: closed.Pane})
		d.wantInbox()
	})
}

func TestWhatIsInViewIsReadUnlessTheUserIsAwayOrADialogCoversIt(t *testing.T) {
	atDesk(t, func(d *desk) {
		a, w := d.midTurn(), d.attach(120, 30)
		a.report(hooks.Idle)
		d.wantInbox()
		for _, keys := range [][2]string{{blur, unblur}, {prefix + "?", escape}} {
			a.report(hooks.Working)
			w.press(keys[0])
			a.report(hooks.Idle)
			d.wantInbox("p1 finished")
			w.press(keys[1])
			d.wantInbox()
		}
		a.asks("Bash: make")
		d.wantInbox("p1 blocked")
	})
}

func TestPrefixAReachesEveryPaneThatNeedsTheUserThoughSomeStayBlocked(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.everyReason()
		d.focus(d.newWorkspace())
		w := d.attach(120, 30)
		var visited []string
		for range 7 {
			w.press(prefix + "a")
			for _, workspace := range ask(d, wire.KindList, wire.Target{}).Listing.Workspaces {
				if workspace.Current {
					visited = append(visited, workspace.Panes[0].ID)
				}
			}
		}
		if want := []string{"p6", "p5", "p4", "p3", "p2", "p1", "p6"}; !slices.Equal(visited, want) {
			t.Errorf("it went to %q, want %q", visited, want)
		}
	})
}

func TestAQuestionIsOneLineOfTextAndReachesNoFile(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.midTurn().asks("Bash: echo\n\tSECRET\x1b]52;c;eA==\a \u202edone")
		d.print(d.newWorkspace(), "\x1b]9;SECRET\a")
		d.wantInbox("p1 blocked", "p2 bell")
		d.wantDetail("Bash: echo SECRET\uFFFD]52;c;eA==\uFFFD done")
		d.restart()
		d.pass(time.Hour)
		d.check(filepath.WalkDir(d.home, func(path string, _ fs.DirEntry, err error) error {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte("SECRET")) {
				t.Errorf("it is in %s", path)
			}
			return err
		}))
	})
}
