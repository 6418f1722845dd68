//go:build agents

package agents

import (
	"regexp"
	"strings"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

// Agent is what a test must know to work one real agent.
type Agent struct {
	Name string
	// ready matches the screen once the agent takes a prompt.
	ready string
	// quit is the command that ends it.
	quit  string
	setUp func(*Machine)
}

// Start types the agent's name and args at the shell in term, and waits until it is ready.
func (a Agent) Start(term *rig.Terminal, args ...string) {
	term.TB().Helper()
	a.startAs(term, strings.Join(append([]string{a.Name}, args...), " "))
}

// startAs is Start for a whole command line.
func (a Agent) startAs(term *rig.Terminal, line string) {
	term.TB().Helper()
	term.Expect(rig.Prompt)
	term.Enter(line)
	a.AwaitReady(term)
}

// AwaitReady waits until the agent takes a prompt. Asked to trust new hooks,
// it does so, as a user who had just installed them would. It reads the whole
// screen, so zoom the pane if another shows the same agent.
func (a Agent) AwaitReady(term *rig.Terminal) {
	term.TB().Helper()
	term.ExpectMatch(a.ready + "|" + hooksDialog)
	settle(term)
	if term.Shows(hooksDialog) {
		term.Press("down")
		term.ExpectMatch(`› *2\. Trust all`)
		term.Press("enter")
		term.ExpectGone(hooksDialog)
		a.AwaitReady(term)
		return
	}
	// Some agents draw their prompt and still drop keys, so knock until one shows.
	const knock = "¤"
	var knocked time.Time
	rig.Eventually(term.TB(), a.Name+" to echo a key", func() bool {
		if time.Since(knocked) > time.Second {
			term.Type(knock)
			knocked = time.Now()
		}
		return term.Shows(knock)
	})
	settle(term)
	for range strings.Count(term.Text(), knock) {
		term.Press("backspace")
	}
	term.ExpectGone(knock)
}

// AwaitResumed is AwaitReady for a conversation whose last reply listed these
// marks. Gemini CLI takes a prompt before it has loaded the history, and then
// sends it without.
func (a Agent) AwaitResumed(term *rig.Terminal, marks ...string) {
	term.TB().Helper()
	term.ExpectMatch(script.Reply(marks...) + "|" + hooksDialog)
	a.AwaitReady(term)
	term.Expect(script.Reply(marks...))
	term.ExpectGone("Resuming session")
}

const hooksDialog = "Hooks need review"

// Submit types a prompt and sends it, without waiting for the answer.
func (a Agent) Submit(term *rig.Terminal, prompt string) {
	term.TB().Helper()
	term.Type(prompt)
	words := strings.Fields(prompt)
	term.ExpectMatch(regexp.QuoteMeta(words[len(words)-1]))
	settle(term)
	term.Press("enter")
}

// Say submits a prompt, and waits for the reply that lists these marks and for
// the turn to end.
func (a Agent) Say(term *rig.Terminal, prompt string, marks ...string) {
	term.TB().Helper()
	a.Submit(term, prompt)
	term.Expect(script.Reply(marks...))
	settle(term)
}

// Quit ends the agent as a user does, and waits for the shell.
func (a Agent) Quit(term *rig.Terminal) {
	term.TB().Helper()
	a.Submit(term, a.quit)
	// Only recent typing shows that a silent agent was quit, and on a busy machine one can be slow to go.
	shell, typed := regexp.MustCompile(`(?m)`+regexp.QuoteMeta(rig.Prompt)+`\s*$`), time.Now()
	rig.Eventually(term.TB(), a.Name+" to quit", func() bool {
		if time.Since(typed) > time.Second {
			term.Press("backspace")
			typed = time.Now()
		}
		return shell.MatchString(term.Text())
	})
}

// settle waits for the screen to hold still, though not for ever, as some
// agents animate. They give no other sign that they have finished starting or
// saving, and take an Enter that comes hard on other keys for part of a paste.
func settle(term *rig.Terminal) {
	const still, limit = 600 * time.Millisecond, 4 * time.Second
	began := time.Now()
	for last, since := term.Text(), began; time.Since(since) < still && time.Since(began) < limit; time.Sleep(20 * time.Millisecond) {
		if now := term.Text(); now != last {
			last, since = now, time.Now()
		}
	}
}
