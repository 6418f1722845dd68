package server

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
)

// The last rows of Copilot CLI.
const (
	copilotIdle    = "┃\n╹▀▀▀▀\n Interactive · / commands"
	copilotWorking = "┃\n╹▀▀▀▀\n ● Working esc esc interrupt"
	copilotAsks    = "╭──────────╮\n│ Go on?   │\n│ ❯ 1. Yes │\n╰──────────╯"
)

// draw replaces what a pane shows, and gives the server a second to see it.
func (d *desk) draw(pane, screen string) {
	d.print(pane, "\x1b[H\x1b[2J"+strings.ReplaceAll(screen, "\n", "\r\n"))
	d.pass(time.Second)
}

func TestAnAgentWithNoHooksHasTheStatusThatItShows(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.machine.Pane(d.newWorkspace()).Run("copilot")
		d.draw("p1", copilotIdle)
		d.pass(10 * time.Minute)
		d.draw("p1", copilotWorking)
		d.wantStatus(hooks.Working)
		state, err := d.db.Load()
		d.check(err)
		if s, _ := state.Carried("p1"); time.Since(s.LastActive) > time.Second {
			t.Errorf("it was last active %v ago", time.Since(s.LastActive))
		}
		d.draw("p1", copilotAsks)
		d.wantInbox("p1 blocked")
		d.wantDetail("Go on?")
		d.draw("p1", copilotWorking)
		d.draw("p1", "a menu that says nothing")
		d.wantStatus(hooks.Working)

		d.print("p1", "\x1b[H\x1b[2J"+strings.ReplaceAll(copilotIdle, "\n", "\r\n")) // between two steps
		d.pass(400 * time.Millisecond)
		d.draw("p1", copilotWorking)
		d.wantInbox()

		d.draw("p1", copilotIdle)
		d.wantInbox("p1 finished")
		d.pass(time.Minute)
		reads := d.machine.Reads()
		d.pass(time.Hour)
		if more := d.machine.Reads() - reads; more > 0 {
			t.Errorf("idle, the server looked at the machine %d times", more)
		}
	})
}

func TestTheScreenCorrectsWhatHooksMissButLetsThemLead(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.converse(d.newWorkspace(), "copilot")
		a.report(hooks.Working)
		d.draw("p1", copilotIdle) // it has yet to draw the turn
		d.wantStatus(hooks.Working)
		d.pass(2 * time.Second) // and never does: it was cancelled
		d.wantStatus(hooks.Idle)

		a.asks("Run command: make")
		d.draw("p1", copilotAsks)
		d.pass(5 * time.Second)
		d.wantDetail("Run command: make")
		d.draw("p1", copilotWorking) // the answer fires no hook
		d.wantStatus(hooks.Working)
	})
}

func TestAnAgentsOwnReportsTellAnErrorFromACancelAndOutlastALateHook(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.converse(d.newWorkspace(), "codex")
		report := func(states ...string) {
			for _, state := range states {
				d.print("p1", "\x1b]7501;state="+state+"\a")
			}
		}
		report("working", "blocked")
		a.report(hooks.Working) // another tool has ended
		d.wantStatus(hooks.Blocked)
		report("working", "idle")
		d.wantInbox()
		report("working", "done")
		d.wantInbox("p1 finished")
		report("working", "error:msg=T3ZlcmxvYWRlZA==")
		d.wantInbox("p1 failed")
		d.wantDetail("Overloaded")

		d.restart()
		a.report(hooks.Working)
		d.pass(3 * time.Second)
		d.wantStatus(hooks.Idle)
	})
}

func TestWhatAProgramReportsEndsWithIt(t *testing.T) {
	atDesk(t, func(d *desk) {
		job := d.machine.Pane(d.newWorkspace()).Run("deploy")
		command := d.machine.Pane(d.newWorkspace("deploy"))
		for _, id := range []string{"p1", "p2"} {
			d.draw(id, "\x1b]7501;state=working\a\x1b]7501;state=blocked\a")
		}
		d.wantInbox("p1 blocked", "p2 blocked")
		job.End(pane.Exit{Code: 130})
		d.draw("p1", "$ ")
		command.End(pane.Exit{Code: 1})
		d.pass(time.Second)
		d.wantInbox("p2 failed")
		d.crash()
		d.wantInbox("p2 failed")
	})
}

func TestAQuestionBeforeTheFirstHookIsNoLackOfProtection(t *testing.T) {
	atDesk(t, func(d *desk) {
		w := d.attach(220, 30)
		d.machine.Pane("p1").Run("claude").Print("\x1b]7501;state=blocked\aTrust this folder?")
		d.pass(time.Hour)
		d.wantInbox("p1 blocked")
		w.wantNo("not protected")
		d.print("p1", "\x1b]7501;state=idle\aWelcome")
		d.pass(4 * time.Second)
		w.wantNo("not protected")
		d.pass(2 * time.Second)
		w.want("is not protected")
	})
}

func TestWhatAnAgentReportsAsItDiesDoesNotHideThatItWasCutOff(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.midTurn()
		d.print("p1", "\x1b]7501;state=clear\a")
		a.hook(journal.Gasp)
		d.print("p1", "\x1b]7501;state=done\a")
		a.exit("")
		d.wantInbox("p1 cut_off")
	})
}

func TestAReplyThatIsWrittenDownLateStillReachesTheInbox(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.startClaude()
		a.beginTurn("one")
		a.report(hooks.Idle)
		d.pass(8 * time.Second)
		d.wantDetail("")
		a.record("assistant", "at last")
		d.pass(8 * time.Second)
		d.wantDetail("at last")
	})
}

func TestTheTranscriptSaysHowATurnEnded(t *testing.T) {
	const cancelled = `{"type":"info","content":"Request cancelled."}`
	ends := func(d *desk, lastLine string) *agent {
		a := d.converse(d.newWorkspace(), "gemini")
		a.report(hooks.Working)
		d.pass(time.Minute)
		d.check(os.WriteFile(a.transcript(), []byte(`{"type":"user","content":"hello"}`+"\n"+lastLine+"\n"), 0o600))
		a.report(hooks.Idle)
		return a
	}
	atDesk(t, func(d *desk) {
		answered := ends(d, `{"type":"gemini","content":"All 42\ntests pass."}`)
		d.wantDetail("All 42 tests pass.")
		answered.exit("")
		ends(d, cancelled)
		ends(d, `{"type":"error","content":"Quota exceeded"}`)
		d.wantInbox("p3 failed", "p1 finished")
		d.crash()
		d.wantDetail("Quota exceeded")
		ends(d, cancelled).exit("") // it was told to end, and tidied up first
		d.wantInbox("p4 cut_off", "p3 failed", "p1 finished")
	})
}
