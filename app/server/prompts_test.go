package server

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane"
)

// pending is a request that may have no answer yet.
type pending struct {
	desk     *desk
	messages chan wire.Message
	gone     chan struct{}
	// typed is what the server said before it typed a prompt.
	typed time.Time
}

func begin[Body any](d *desk, kind wire.Kind, body Body) *pending {
	p := &pending{desk: d, messages: make(chan wire.Message, 10), gone: make(chan struct{})}
	d.server.api.Serve(wire.Encode(kind, body), func(m wire.Message) { p.messages <- m }, p.gone)
	synctest.Wait()
	return p
}

// answer returns the reply, if it has come.
func (p *pending) answer() (reply wire.Reply, answered bool) {
	for len(p.messages) > 0 {
		m := <-p.messages
		if m.Kind == wire.KindReply {
			reply, err := wire.Decode[wire.Reply](m)
			p.desk.check(err)
			return reply, true
		}
		typing, err := wire.Decode[wire.Typing](m)
		p.desk.check(err)
		p.typed = typing.At
	}
	return wire.Reply{}, false
}

func (p *pending) wantWaiting() {
	p.desk.t.Helper()
	if reply, answered := p.answer(); answered {
		p.desk.t.Fatalf("it was answered with %+v %q", reply.Outcome, reply.Error)
	}
}

func (p *pending) wantOutcome(want wire.Outcome) {
	p.desk.t.Helper()
	if reply, answered := p.answer(); !answered || reply.Outcome != want || reply.Error != "" {
		p.desk.t.Fatalf("answered: %v, with %+v %q; want %+v", answered, reply.Outcome, reply.Error, want)
	}
}

func (p *pending) wantError(part string) {
	p.desk.t.Helper()
	if reply, _ := p.answer(); !strings.Contains(reply.Error, part) {
		p.desk.t.Fatalf("the error is %q, want one with %q", reply.Error, part)
	}
}

// claude is a Claude Code that shows an input box, and does only what the test says.
type claude struct {
	*agent
	seen int // how much of its input the test has looked at
}

func (d *desk) startClaude() *claude {
	a := &claude{agent: d.startAgent(d.newWorkspace(), "claude")}
	a.report(hooks.Idle)
	a.showBox("")
	return a
}

func (a *claude) showBox(text string) {
	rule := strings.Repeat("─", 20)
	a.Print("\x1b[?2004h\x1b[?25l\x1b[H\x1b[2J" + rule + "\r\n❯ " + text + "\r\n" + rule)
	a.desk.pass(time.Second)
}

func (a *claude) ask(text string) *pending {
	return a.askAs(wire.Ask{Text: text})
}

func (a *claude) askAs(ask wire.Ask) *pending {
	ask.Pane = a.Pane
	defer a.desk.pass(100 * time.Millisecond)
	return begin(a.desk, wire.KindAsk, ask)
}

func (a *claude) wantInput(want string) {
	a.desk.t.Helper()
	got := a.Typed()[a.seen:]
	a.seen += len(got)
	if got != want {
		a.desk.t.Fatalf("the agent's input is %q, want %q", got, want)
	}
}

func pasteOf(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

func (a *claude) record(role, text string) {
	f, err := os.OpenFile(a.transcript(), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	a.desk.check(err)
	defer f.Close()
	_, err = fmt.Fprintf(f, `{"isSidechain":false,"type":%q,"timestamp":%q,"message":{"role":%[1]q,"content":%[3]q,"stop_reason":"end_turn"}}`+"\n",
		role, time.Now().Format(time.RFC3339Nano), text)
	a.desk.check(err)
}

// take plays the agent's part from a paste to the start of its turn.
func (a *claude) take(text string) {
	a.desk.t.Helper()
	a.wantInput(pasteOf(text))
	a.showBox(text)
	a.wantInput("\r")
	a.beginTurn(text)
}

func (a *claude) beginTurn(text string) {
	a.record("user", text)
	a.report(hooks.Working)
	a.showBox("")
}

func (a *claude) reply(text string) {
	a.record("assistant", text)
	a.report(hooks.Idle)
	a.desk.pass(time.Second)
}

func (a *claude) block(question string) {
	a.Print("\x1b[H\x1b[2J" + question)
	a.asks(question)
}

func replied(text string) wire.Outcome { return wire.Outcome{Delivered: true, Reply: text} }

func TestPromptsGoInOrderAndEachGetsItsOwnReply(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.startClaude()
		a.beginTurn("again")
		first, second := a.ask("again"), a.ask("again")
		d.pass(time.Hour)
		a.wantInput("")
		a.reply("to the user")
		a.take("again")
		d.pass(time.Hour)
		first.wantWaiting()
		a.reply("to the first")
		first.wantOutcome(replied("to the first"))
		a.take("again")
		a.reply("to the second")
		second.wantOutcome(replied("to the second"))
	})
}

func TestAPromptWaitsForAnEmptyBoxThatTheAgentOwns(t *testing.T) {
	for name, obstruct := range map[string]func(*claude) (remove func()){
		"a draft": func(a *claude) func() {
			a.showBox("half a thought")
			return func() {}
		},
		"a menu": func(a *claude) func() {
			a.Print("\x1b[H\x1b[2JSelect model\r\n❯ 1. Default")
			return func() {}
		},
		"another program": func(a *claude) func() {
			python := a.desk.machine.Pane(a.Pane).Run("python")
			return func() { python.End(pane.Exit{}) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			atDesk(t, func(d *desk) {
				a := d.startClaude()
				remove := obstruct(a)
				a.ask("hello")
				d.pass(time.Hour)
				a.wantInput("")
				remove()
				a.showBox("\x1b[7mT\x1b[;2mry this hint\x1b[m")
				a.take("hello")
			})
		})
	}
}

func TestAPromptWaitsForAResumedGeminiToShowItsConversation(t *testing.T) {
	const banner = " Gemini CLI v0.72.0\r\n"
	rule := func(of string) string { return strings.Repeat(of, 40) + "\r\n" }
	box := rule("─") + rule("▄") + " > Type your message or @path\r\n" + rule("▀")
	for name, load := range map[string]func(*claude){
		"a reply":              func(a *claude) { a.Print(banner + "✦ Done.\r\n" + box) },
		"a prompt alone":       func(a *claude) { a.Print(banner + " > hello\r\n" + box) },
		"a long reply":         func(a *claude) { a.Print(banner + "✦ Done:" + strings.Repeat("\r\n  more", 200) + "\r\n" + box) },
		"no sign for a minute": func(a *claude) { a.desk.pass(10 * time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			atDesk(t, func(d *desk) {
				before := d.converse(d.newWorkspace(), "gemini")
				before.exit(journal.Gasp)
				ask(d, wire.KindResume, wire.Target{Pane: before.Pane})
				a := &claude{agent: d.claim(before.Pane)}
				a.Print("\x1b[?2004h" + banner + "✦ From the run before.\r\n" + box + banner + box)
				a.hook(journal.Started)
				a.ask("go on")
				d.pass(50 * time.Second)
				a.wantInput("")
				load(a)
				d.pass(time.Second)
				a.wantInput(pasteOf("go on"))
			})
		})
	}
}

func TestAPromptGivesWayToSomebodyWhoTypes(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.startClaude()
		d.send(a.Pane, "x") // not on screen yet
		asked := a.ask("hello")
		d.pass(time.Second)
		a.wantInput("x")
		d.pass(time.Second)
		d.send(a.Pane, "y")
		a.showBox("helloy")
		a.wantInput(pasteOf("hello") + "y")
		asked.wantError("somebody typed")
	})
}

func TestNoEnterGoesToAQuestionThatCameAfterThePaste(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.startClaude()
		asked := a.ask("hello")
		a.Print("\x1b[H\x1b[2JAllow this?\r\n❯ 1. Yes")
		d.pass(time.Hour)
		a.wantInput(pasteOf("hello"))
		asked.wantError("was not submitted")
	})
}

func TestNoEnterGoesToAMenuThatReplacedABoxWithNoFrame(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.startClaude()
		d.draw(a.Pane, "\x1b[?25h› ")
		asked := a.ask("hello")
		d.draw(a.Pane, "\x1b[?25lSwitch to a cheaper model?\n› 1. Yes")
		d.pass(time.Hour)
		a.wantInput(pasteOf("hello"))
		asked.wantError("was not submitted")
	})
}

func TestAnOverfullBoxIsKnownByTheEndOfThePrompt(t *testing.T) {
	atDesk(t, func(d *desk) {
		rule := strings.Repeat("─", 20)
		for _, top := range []string{"", "● Hello\n─── ↑ 1 more ───────\n"} { // as Gemini CLI and Claude Code draw it
			a := d.startClaude()
			a.ask("one two three")
			d.draw(a.Pane, top+"  two questions\n"+rule+"\nAllow this?")
			a.wantInput(pasteOf("one two three"))
			d.draw(a.Pane, top+"  two\n  three\n"+rule+"\n ~/project")
			a.wantInput("\r")
		}
	})
}

// A script goes on with `wait --status idle`, which must not end at once.
func TestAnAskWithNoWaitReturnsOnlyWhenTheStatusHasCaughtUp(t *testing.T) {
	atDesk(t, func(d *desk) {
		for _, status := range []hooks.Status{hooks.Working, hooks.Blocked} {
			a := d.startClaude()
			asked := a.askAs(wire.Ask{Text: "hello", NoWait: true})
			a.showBox("hello")
			a.record("user", "hello")
			a.showBox("")
			asked.wantWaiting()
			a.becomes(status)
			asked.wantOutcome(wire.Outcome{Delivered: true})
		}
	})
}

func TestAPromptThatTheAgentIgnoresFailsAndIsNotRepeated(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.startClaude()
		asked := a.askAs(wire.Ask{Text: "hello", NoWait: true})
		a.showBox("hello")
		asked.wantWaiting()
		d.pass(time.Hour)
		a.wantInput(pasteOf("hello") + "\r")
		asked.wantError("has not taken the text")

		a.showBox("")
		asked = a.askAs(wire.Ask{Text: "hello", NoWait: true})
		a.showBox("hello")
		a.showBox("")
		d.pass(time.Hour)
		a.wantInput(pasteOf("hello") + "\r")
		asked.wantError("has not shown that it has the prompt")
	})
}

func TestAnEnterThatBecameANewlineIsPressedAgain(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.startClaude()
		asked := a.askAs(wire.Ask{Text: "hello", NoWait: true})
		a.showBox("hello")
		a.showBox("hello\r\n")
		a.wantInput(pasteOf("hello") + "\r\r")
		a.beginTurn("hello")
		asked.wantOutcome(wire.Outcome{Delivered: true})
	})
}

func TestAQuestionEndsAnAskBeforeOrAfterItsDelivery(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.startClaude()
		first, second := a.ask("one"), a.ask("two")
		a.take("one")
		a.block("Bash: make")
		first.wantOutcome(wire.Outcome{Delivered: true, Blocked: true, Question: "Bash: make"})
		second.wantOutcome(wire.Outcome{Blocked: true, Question: "Bash: make"})
		a.reply("done")
		a.showBox("")
		a.wantInput("")
	})
}

func TestAnAskWaitsForAnAgentThatIsSlowToBegin(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.startClaude()
		asked := a.ask("one")
		a.wantInput(pasteOf("one"))
		a.showBox("one")
		a.wantInput("\r")
		a.record("user", "one")
		a.showBox("")
		d.pass(20 * time.Second)
		a.report(hooks.Working)
		a.reply("at last")
		asked.wantOutcome(replied("at last"))
	})
}

func TestAnAskEndsWithItsAgentItsTurnOrItsSender(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.startClaude()
		cancelled, withdrawn := a.ask("one"), a.ask("two")
		a.take("one")
		close(withdrawn.gone)
		a.report(hooks.Idle) // Esc leaves no line in the transcript
		d.pass(time.Minute)
		cancelled.wantError("recorded no reply")

		orphaned, unsent := a.ask("three"), a.ask("four")
		a.take("three")
		a.exit("")
		orphaned.wantError("the prompt was sent, but the agent in pane p1 has ended")
		unsent.wantError("the prompt was not sent")
	})
}

func TestAHooksReplyServesWhereThereIsNoTranscript(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.startClaude()
		asked := a.ask("hello")
		a.showBox("hello")
		a.report(hooks.Working)
		a.showBox("")
		ask(d, wire.KindHook, hooks.Report{Event: a.event(journal.Active), Status: hooks.Idle, Reply: "hi", TTY: a.Device()})
		asked.wantOutcome(replied("hi"))
	})
}

func TestTheNextServerFollowsAPromptAndNeverTypesItAgain(t *testing.T) {
	crashAndAskAgain := func(a *claude, asked *pending) *pending {
		asked.wantWaiting()
		a.desk.killServer()
		a.desk.launch()
		return a.askAs(wire.Ask{Text: "hello", Typed: asked.typed})
	}
	t.Run("in its turn", func(t *testing.T) {
		atDesk(t, func(d *desk) {
			a := d.startClaude()
			asked := a.ask("hello")
			a.take("hello")
			asked = crashAndAskAgain(a, asked)
			a.showBox("")
			a.reply("hi")
			asked.wantOutcome(replied("hi"))
			a.wantInput("")
		})
	})
	t.Run("before its Enter", func(t *testing.T) {
		atDesk(t, func(d *desk) {
			a := d.startClaude()
			asked := crashAndAskAgain(a, a.ask("hello"))
			a.showBox("hello")
			d.pass(20 * time.Second)
			a.wantInput(pasteOf("hello") + "\r")
			a.beginTurn("hello")
			a.reply("hi")
			asked.wantOutcome(replied("hi"))
		})
	})
	t.Run("with no trace", func(t *testing.T) {
		atDesk(t, func(d *desk) {
			a := d.startClaude()
			asked := crashAndAskAgain(a, a.ask("hello"))
			a.showBox("")
			d.pass(time.Hour)
			a.wantInput(pasteOf("hello"))
			asked.wantError("will not be typed again")
		})
	})
}

func TestWordsSentToAQuestionWaitEvenOverARestartButKeysAnswerIt(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.startClaude()
		a.block("Allow this?")
		if notices := ask(d, wire.KindSend, wire.Send{Pane: a.Pane, Text: []byte("stop that"), Enter: true}).Notices; len(notices) != 1 {
			t.Errorf("the notices are %q", notices)
		}
		begin(d, wire.KindSend, wire.Send{Pane: a.Pane, Text: []byte("stop that")}).wantError("--raw")
		d.restart()
		d.send(a.Pane, "\x1b[Bn\r")
		ask(d, wire.KindSend, wire.Send{Pane: a.Pane, Text: []byte("no"), Raw: true})
		ask(d, wire.KindPress, wire.Press{Pane: a.Pane, Keys: []string{"down", "esc"}})
		d.pass(time.Hour)
		a.wantInput("\x1b[Bn\rno\x1b[B\x1b")
		a.report(hooks.Idle)
		a.showBox("")
		a.take("stop that")

		d.killServer()
		d.launch()
		a.reply("stopped")
		a.showBox("")
		a.wantInput("")
	})
}

func TestSendAddsToADraftDuringATurn(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.startClaude()
		a.beginTurn("work")
		a.showBox("also")
		sent := begin(d, wire.KindSend, wire.Send{Pane: a.Pane, Text: []byte(" this"), Enter: true})
		d.pass(5 * time.Second)
		a.wantInput(pasteOf(" this"))
		a.showBox("also this")
		a.wantInput("\r")
		a.showBox("")
		sent.wantOutcome(wire.Outcome{})
	})
}

func TestControlsInAPromptStayText(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.startClaude()
		a.ask("a\x1b[201~\r\n\x03\u009b201~\x7f\tb\rsee @notes\n")
		a.wantInput(pasteOf("a␛[201~\n␃�201~�\tb\nsee @notes "))
	})
}

func TestPromptsThatAreRefusedAtOnce(t *testing.T) {
	atDesk(t, func(d *desk) {
		a := d.startClaude()
		a.ask(strings.Repeat("x", wire.LongestPrompt+1)).wantError("over 128 KiB")
		a.ask(" \n").wantError("empty")
		a.ask("!rm -r .").wantError("command")
		a.ask("/clear").wantError("command")
		begin(d, wire.KindAsk, wire.Ask{Pane: d.newWorkspace(), Text: "ls"}).wantError("no agent runs")
		a.askAs(wire.Ask{From: a.Pane, Text: "hello"}).wantError("itself")
		a.beginTurn("work")
		for range 100 {
			a.ask("/etc/hosts is wrong").wantWaiting()
		}
		a.ask("one more").wantError("100 prompts are waiting")
		a.wantInput("")
	})
}
