//go:build agents

package agents

import (
	"cmp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

// yesAndNo are the keys that answer a question, where those are not Enter and Esc.
var yesAndNo = map[string][2]string{Grok.Name: {"2", "ctrl+c"}, Kilo.Name: {"enter", "esc enter"}, Cline.Name: {"y", "n"}}

// Each agent goes through every way that a turn can end, in a window that has lost the focus.
// On a phone it has the room that the inbox leaves, where its dialogs and footers wrap.
func TestStatusIsTrueWithAndWithoutHooks(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		Agent
		args, noHooks string
		asks          string
		cancel        []string
	}{
		{Claude, "--permission-mode default", `--settings '{"disableAllHooks":true}'`, "Do you want to proceed?", []string{"esc"}},
		{Codex, "-a on-request", "", "Would you like to run", []string{"esc"}},
		{Gemini, "", "", "Allow execution", []string{"esc"}},
		{Copilot, "", "", "Do you want to run", []string{"esc", "esc"}},
		{Opencode, "", "--pure", "Permission required", []string{"esc", "esc"}},
		{Qwen, "--approval-mode default", "--safe-mode", "Allow execution", []string{"esc"}},
		{Grok, "", "", "Yes, proceed", []string{"ctrl+c"}},
		{Kilo, "", "--pure", "Permission required", []string{"esc", "esc"}},
		{Kimi, "", "", "Run this command?", []string{"esc"}},
		{Cline, "--auto-approve false", "", "needs permission", []string{"esc"}},
	} {
		for _, way := range []string{"hooks", "none", "phone"} {
			if way == "hooks" && c.Name == Cline.Name { // which has none
				continue
			}
			t.Run(c.Name+"/"+way, func(t *testing.T) {
				t.Parallel()
				m, args := New(t), c.args
				m.WriteFile("project/opencode.json", `{"permission":{"bash":"ask"}}`)
				m.WriteFile("project/kilo.json", `{"permission":{"bash":"ask"}}`)
				if way != "hooks" {
					args += " " + c.noHooks
				} else if c.noHooks == "" {
					m.Run("hooks", "install", c.Name)
				}
				answers := cmp.Or(yesAndNo[c.Name], [2]string{"enter", "esc"})
				term, p := m.Open(), m.Pane("p1")
				term.Expect(rig.Prompt)
				term.Focus(false)
				c.Start(term, args)
				if way == "phone" {
					term.Resize(45, 22)
					settle(term)
				}
				expectSoon(p, "the start", "idle")
				if reason := p.Info().Attention; reason != "" {
					t.Errorf("before its first prompt, it is %s", reason)
				}

				c.Submit(term, "FAILNOW HOLD-error")
				m.expectPrompt("FAILNOW")
				expectSoon(p, "a prompt", "working")
				m.Release("error")
				p.Expect("failure")
				expectSoon(p, "an error", "idle")
				p.ExpectInbox("failed", "")

				// The command runs until the test lets it end, so no hook tells of the yes.
				m.WriteFile("project/linger", "until test -e enough; do sleep 0.2; done\n")
				c.Submit(term, "MARK-a ASK RUN: sh linger")
				p.Expect(c.asks)
				expectSoon(p, "a question", "blocked")
				p.ExpectInbox("blocked", "sh linger")
				settle(term)
				term.Press(answers[0])
				p.ExpectGone(c.asks)
				expectSoon(p, "a yes", "working")
				m.WriteFile("project/enough", "")
				p.Expect(script.Reply("a"))
				expectSoon(p, "a reply", "idle")
				p.ExpectInbox("finished", script.Reply("a"))

				c.Submit(term, "ASK RUN: sh refused")
				p.Expect(c.asks)
				expectSoon(p, "a second question", "blocked")
				settle(term)
				for key := range strings.FieldsSeq(answers[1]) {
					term.Press(key)
					settle(term)
				}
				p.ExpectGone(c.asks)
				expectSoon(p, "a no", "idle")

				c.Submit(term, "HOLD-forever")
				m.expectPrompt("HOLD-forever")
				expectSoon(p, "a last prompt", "working")
				for _, key := range c.cancel {
					term.Press(key)
					time.Sleep(200 * time.Millisecond) // or the two would be Alt+Esc
				}
				expectSoon(p, "a cancel", "idle")
			})
		}
	}
}

// hangUpAgent signals the job that a pane's shell runs.
func (m *Machine) hangUpAgent(p rig.Pane) {
	m.t.Helper()
	shell := p.Info().PID
	for _, process := range m.Processes() {
		if process.Parent == shell {
			_ = syscall.Kill(-process.Group, syscall.SIGHUP) // it may have gone already
		}
	}
}

// expectSoon holds a status to the five seconds that it may be wrong for. It must then
// last for longer than a hook's word does, so that the screen has had its say too.
func expectSoon(p rig.Pane, after, status string) {
	t := p.TB()
	t.Helper()
	began := time.Now()
	lastWrong := began
	rig.Eventually(t, status+" after "+after, func() bool {
		asked := time.Now() // on a busy machine, asking can take seconds too
		if p.Info().Agent.Status == status {
			return true
		}
		lastWrong = asked
		return false
	})
	t.Logf("%s after %s: within %v", status, after, time.Since(began).Round(10*time.Millisecond))
	if wrong := lastWrong.Sub(began); wrong > 5*time.Second {
		t.Errorf("%v after %s, it was not yet %s", wrong, after, status)
	}
	for right := time.Now(); time.Since(right) < 3*time.Second; time.Sleep(250 * time.Millisecond) {
		if now := p.Info().Agent.Status; now != status {
			t.Fatalf("after %s, it was %s and then %s", after, status, now)
		}
	}
}

func TestATrustQuestionNeedsTheUserAndIsNoLackOfProtection(t *testing.T) {
	t.Parallel()
	m := New(t)
	m.Run("hooks", "install", "codex", "gemini", "copilot")
	m.WriteFile("stranger/.git/HEAD", "ref: refs/heads/main\n")
	for _, agent := range []Agent{Claude, Codex, Gemini, Copilot} {
		p := m.NewWorkspace("--cwd", m.Path("stranger"), "--", agent.Name)
		p.ExpectInbox("blocked", "rust") // "Trust" or "trust"
	}
	if listed := m.Run("ls"); strings.Contains(listed, "not protected") {
		t.Errorf("an agent at a trust question is listed as not protected:\n%s", listed)
	}
}

func TestATurnThatACrashCutOffNeedsTheUserAfterItsResume(t *testing.T) {
	t.Parallel()
	for _, agent := range All {
		t.Run(agent.Name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			m.Run("hooks", "install", "gemini", "pi", "kimi")
			term, p := m.Open(), m.Pane("p1")
			agent.Start(term)
			agent.Say(term, "MARK-a", "a")
			agent.Submit(term, "HOLD-forever")
			m.expectPrompt("HOLD-forever")
			p.ExpectStatus("working")
			// At a shutdown the agents are told to end first, and have the time to say that they are idle.
			session := m.AwaitBound(p.ID)
			time.Sleep(3 * time.Second) // an exit right after the user's typing would pass for a quit
			m.hangUpAgent(p)
			m.ExpectSession(session, "interrupted")
			p.ExpectInbox("cut_off", "")
			m.AwaitSaved(1)
			m.Crash()
			term = m.Open()
			term.Expect("Recover sessions", "(cut off)")
			term.Press("enter")
			agent.AwaitResumed(term, "a")
			p.ExpectInbox("cut_off", "")
			agent.Submit(term, "HOLD-again MARK-b") // with no hooks, a turn has to last long enough to show
			p.ExpectStatus("working")
			m.Release("again")
			m.Release("forever") // an agent may send that prompt again along with this
			term.Expect(script.Reply("a", "b"))
			rig.EventuallyEqual(t, "what it needs", func() string { return p.Info().Attention }, "")
		})
	}
}
