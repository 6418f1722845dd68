package server

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
)

// working starts an agent in a workspace of its own, in a turn that a prompt began.
func (d *desk) working(prompt string) *agent {
	a := d.startAgent(d.newWorkspace(), "claude")
	d.check(os.WriteFile(a.transcript(), fmt.Appendf(nil, `{"type":"user","message":{"content":%q}}`+"\n", prompt), 0o600))
	a.hook(journal.Prompted)
	a.report(hooks.Working)
	a.Print("screen of " + prompt)
	d.pass(time.Second)
	return a
}

func (a *agent) becomes(status hooks.Status) *agent {
	a.report(status)
	a.desk.pass(time.Second)
	return a
}

var inboxRow = regexp.MustCompile(`(?m)^ ([> ]) (?:\[(.)\] )?(.) \S+ +(\S+)`)

// wantRows compares the list, a row of which reads ">! alpha": the cursor, a tick, the mark and the title.
func (w *window) wantRows(want ...string) {
	w.desk.t.Helper()
	w.want("Inbox")
	var got []string
	for _, m := range inboxRow.FindAllStringSubmatch(w.screen.Text(false), -1) {
		got = append(got, strings.TrimSpace(m[1]+strings.TrimSpace(m[2])+m[3]+" "+m[4]))
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		w.desk.t.Fatalf("the rows are %q, want %q, in:\n%s", got, want, w.screen.Text(false))
	}
}

func (a *agent) wantKeys(want string) {
	a.desk.t.Helper()
	if got := a.Typed(); got != want {
		a.desk.t.Fatalf("%s was sent %q, want %q", a.Pane, got, want)
	}
}

const down = "\x1b[B"

func TestAnAgentIsAnsweredFromTheInbox(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(45, 24)
		alpha, beta, gamma := d.working("alpha").becomes(hooks.Idle), d.working("beta").becomes(hooks.Blocked), d.working("gamma").becomes(hooks.Blocked)
		w.press(prefix + "i")
		w.wantRows(">! beta", "! gamma", "✓ alpha")
		w.want("screen of beta")

		w.press("\t1\t" + escape)
		beta.wantKeys("1\t\x1b")
		beta.becomes(hooks.Working).Print(" goes on")
		w.want("screen of beta goes on", "ctrl+b i back")
		w.press(prefix + "i" + down + "\ty")
		gamma.wantKeys("y")

		w.press(prefix + "i" + down)
		d.pass(time.Minute)
		w.wantRows("! gamma", ">✓ alpha") // looking at it does not make it go
		w.press("\r")
		w.wantNo("Inbox")
		w.want("screen of alpha")
		w.wantNo("✓")
		alpha.wantKeys("")
	})
}

func TestARowThatArrivesOrLeavesNeverTakesAnothersKey(t *testing.T) {
	for name, lag := range map[string]time.Duration{"while keys are coming": 0, "just after the list was tidied": time.Minute} {
		t.Run(name, func(t *testing.T) {
			atDesk(t, func(d *desk) {
				w := d.attach(80, 30)
				d.working("alpha").becomes(hooks.Blocked)
				beta, late := d.working("beta").becomes(hooks.Idle), d.working("late")
				w.press(prefix + "i")
				d.pass(lag)
				late.report(hooks.Blocked) // it belongs between the two
				d.pass(300 * time.Millisecond)
				w.press(down + "\ty")
				beta.wantKeys("y")
				late.wantKeys("")
			})
		})
	}
	t.Run("when the next row leaves", func(t *testing.T) {
		atDesk(t, func(d *desk) {
			w := d.attach(80, 30)
			d.working("alpha").becomes(hooks.Blocked)
			beta, gamma := d.working("beta").becomes(hooks.Blocked), d.working("gamma").becomes(hooks.Blocked)
			w.press(prefix + "i")
			d.pass(time.Minute)
			ask(d, wire.KindClose, wire.Target{Pane: beta.Pane})
			w.wantRows(">! alpha", "! gamma")
			w.press(down + "\r\ty")
			w.want("closed")
			gamma.wantKeys("")
		})
	})
}

func TestTheListIsTidiedOnceTheKeysRest(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(80, 30)
		d.working("alpha").becomes(hooks.Idle)
		d.working("beta").becomes(hooks.Idle)
		late := d.working("late")
		w.press(prefix + "im")
		late.becomes(hooks.Blocked)
		w.wantRows("○ alpha", ">✓ beta", "! late")
		d.pass(2 * time.Second)
		w.wantRows("! late", ">✓ beta")
	})
}

func TestTickedRowsAreMarkedReadTogether(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(80, 30)
		for _, name := range []string{"alpha", "beta", "gamma"} {
			d.working(name).becomes(hooks.Idle)
		}
		w.press(prefix + "i  ")
		w.wantRows("x✓ alpha", "x✓ beta", ">✓ gamma")
		w.press("m")
		d.pass(time.Minute)
		w.wantRows(">✓ gamma")
		w.press("m" + escape + prefix + "i")
		w.want("Nothing needs you.")
	})
}

func TestAFailedCommandIsRunAgainOrClosedFromTheInbox(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(90, 30)
		failing := d.newWorkspace("make", "test")
		d.pass(time.Minute)
		d.machine.Pane(failing).End(pane.Exit{Code: 2})
		d.pass(time.Second)
		w.press(prefix + "i")
		w.wantRows(">✗ make")
		w.press("p")
		w.want("No agent runs there")
		w.press(prefix + "\r")
		d.wantPanes("running", "running")
		w.press(prefix + "x")
		w.want("This ends " + failing + " (make test)")
	})
}

func TestAUsersOwnBindingKeepsTheInboxsKey(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.check(os.WriteFile(d.home+"/config.toml", []byte("[keys]\nnew-workspace = \"i\"\n"), 0o600))
		d.restart()
		w := d.attach(80, 24)
		w.press(prefix + "i")
		d.wantPanes("running", "running")
		w.press(prefix + ":inbox\r")
		w.want("Nothing needs you.")
	})
}

// changeCounter counts the server's changes.
type changeCounter struct{ n int }

func (c *changeCounter) Handle(change.Change) { c.n++ }

func TestWaitsTickOnlyWhileShown(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(80, 24) // too narrow for the sidebar
		d.working("alpha").becomes(hooks.Blocked)
		counter := &changeCounter{}
		d.inUpdate(func() { d.server.loop.Listen(counter) })
		changesIn := func(duration time.Duration) (n int) {
			d.inUpdate(func() { counter.n = 0 })
			d.pass(duration)
			d.inUpdate(func() { n = counter.n })
			return n
		}
		d.pass(time.Minute)
		if n := changesIn(10 * time.Minute); n != 0 {
			t.Errorf("with no wait in view there were %d changes", n)
		}
		w.press(prefix + "i")
		d.pass(15 * time.Second)
		w.want("11 min")
		if n := changesIn(10 * time.Minute); n != 10 {
			t.Errorf("in ten minutes there were %d changes", n)
		}
		w.want("21 min")
	})
}

func TestTheSidebarKeepsBranchesAndItsWidthOverARestartAndACrash(t *testing.T) {
	atDesk(t, func(d *desk) {
		for path, text := range map[string]string{
			"shop/.git/HEAD": "ref: refs/heads/trunk", "fix/.git": "gitdir: " + d.home + "/shop/.git/worktrees/fix",
			"shop/.git/worktrees/fix/HEAD": "ref: refs/heads/cents", "shop/.git/worktrees/fix/commondir": "../..",
		} {
			d.check(os.MkdirAll(filepath.Dir(filepath.Join(d.home, path)), 0o700))
			d.check(os.WriteFile(filepath.Join(d.home, path), []byte(text+"\n"), 0o600))
		}
		w := d.attach(120, 24)
		ask(d, wire.KindNew, wire.NewPane{Dir: d.home + "/shop"})
		failing := ask(d, wire.KindNew, wire.NewPane{Dir: d.home + "/fix", Command: []string{"make"}}).ID
		d.machine.Pane(failing).End(pane.Exit{Code: 1})
		w.press(prefix + ">>")
		for _, again := range []func(){d.restart, d.crash, nil} {
			d.pass(time.Second)
			w.want(" shop"+strings.Repeat(" ", 23)+"│", " 2 trunk ", " 3 fix  cents ")
			if again != nil {
				again()
				w = d.attach(120, 24)
			}
		}
		ask(d, wire.KindNew, wire.NewPane{Dir: d.home + "/shop"})
		ask(d, wire.KindNew, wire.NewPane{Dir: d.home})
		ask(d, wire.KindNew, wire.NewPane{Dir: d.home + "/fix"})
		w.press(prefix + "4" + prefix + "n") // down the sidebar, where 5 comes last
		w.want("▌6 ")
	})
}

func TestTheWheelScrollsTheSidebarUntilAnotherWorkspaceIsShown(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(120, 12)
		for range 29 {
			d.newWorkspace()
		}
		w.want("↓ 20 more")
		w.press(strings.Repeat("\x1b[<65;3;3M", 20))
		w.want("↑ 20 more", " 30 ")
		w.press(prefix + "2")
		w.want("▌ 2 ")
		w.press("\x1b[<0;25;3M\x1b[<32;41;3M\x1b[<0;41;3m")
		if !regexp.MustCompile(`(?m)^.{40}│`).MatchString(w.screen.Text(false)) {
			t.Errorf("the edge did not follow the drag:\n%s", w.screen.Text(false))
		}
	})
}

func TestAnAgentIsNamedByAPromptThatItWritesDownAfterItsHook(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(120, 24)
		a := d.startAgent("p1", "claude")
		a.hook(journal.Prompted)
		a.report(hooks.Blocked)
		w.want("! Claude Code")
		d.check(os.WriteFile(a.transcript(), []byte(`{"type":"user","message":{"content":"Fix rounding"}}`+"\n"), 0o600))
		d.pass(2 * time.Second)
		w.want("! Fix rounding")
		w.press(prefix + "r")
		w.want("Claude Code  ! blocked")
	})
}

func TestAPromptFromTheInboxGoesToTheTickedAgentsAndAnswersNoQuestion(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(99, 30)
		asking, done, other := d.startClaude(), d.startClaude(), d.startClaude()
		asking.becomes(hooks.Blocked)
		done.becomes(hooks.Working).becomes(hooks.Idle)
		other.becomes(hooks.Working).becomes(hooks.Idle)
		w.press(prefix + "i  p" + "yes, and\x1b[200~ then\r\nstop\x1b[201~")
		w.want("To 2 agents  yes, and then↵stop")
		other.becomes(hooks.Blocked)
		d.pass(time.Minute)
		w.press("\r")
		d.pass(time.Second)
		done.take("yes, and then\nstop")
		asking.wantKeys("")
		other.wantKeys("")
		w.want("1 prompt waiting: the agent is asking")
		w.wantNo("[x]")
	})
}

func TestARefusedPromptStaysInItsDraft(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(99, 30)
		a := d.working("alpha").becomes(hooks.Idle)
		w.press(prefix + "ipkeep this")
		ask(d, wire.KindClose, wire.Target{Pane: a.Pane})
		w.press("\r")
		w.want("there is no pane")
		w.press("!")
		w.want("keep this!")
	})
}

func TestTheInboxResumesWhatWasCutOffWhenItIsSelectedOrPrompted(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.check(os.WriteFile(d.home+"/config.toml", []byte("[recovery]\nstart_now = 0\n"), 0o600))
		d.newWorkspace()
		first, second, third := d.working("alpha"), d.working("beta"), d.working("gamma")
		d.crash()
		w := d.attach(99, 30)
		w.press("\r")
		d.wantPanes("running", "deferred", "deferred", "deferred")
		w.press(prefix + "i")
		d.wantPanes("running", "running", "deferred", "deferred")

		w.press(down + " k" + "k pgo on\r") // too fast for the second to be shown
		d.pass(time.Second)
		for _, before := range []*agent{first, second} {
			a := &claude{agent: d.claim(before.Pane)}
			a.hook(journal.Started)
			a.report(hooks.Idle)
			a.showBox("")
			a.take("go on")
		}
		d.wantInbox(third.Pane + " cut_off")
	})
}

func TestAPromptThatWaitsIsShownAndItsFailureOutlastsItsTerminal(t *testing.T) {
	atDesk(t, func(d *desk) {
		phone := d.attach(80, 30)
		a := d.startClaude()
		a.becomes(hooks.Blocked)
		phone.press(prefix + "iplater\r\r")
		d.pass(time.Second)
		phone.want("1 prompt waiting")
		phone.press(prefix + "d")
		a.exit(journal.Quit)
		d.pass(time.Minute)
		d.attach(160, 30).want("A prompt was not delivered")
	})
}

func TestTheConversationThatIsReadOrForkedFromTheInboxIsTheSelectedOne(t *testing.T) {
	for name, c := range map[string]struct{ keys, want string }{
		"read": {"v", "alpha"},
		"fork": {":fork or\r", "Fork with Claude Code"},
	} {
		t.Run(name, func(t *testing.T) {
			atDesk(t, func(d *desk) {
				w := d.attach(99, 30) // on a shell, which the inbox hides
				a := d.working("alpha").becomes(hooks.Blocked)
				w.press(prefix + "i" + prefix + c.keys)
				w.wantNo("no conversation in this pane")
				w.want(c.want)
				d.wantFocus(a.Pane)
			})
		})
	}
}

func TestTheOutputThatIsCopiedFromTheInboxIsTheSelectedPanes(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(99, 30)
		d.print(d.newWorkspace(), "\x1b]133;A\a$ make\r\n\x1b]133;C\aall built\r\n\x1b]133;D;0\a\x1b]133;A\a$ \a")
		w.press(prefix + "i" + prefix + ":copy last\r")
		w.want("Copied", "Inbox")
	})
}
