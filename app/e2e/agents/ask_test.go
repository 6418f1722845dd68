//go:build agents

package agents

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

// arrivals counts how often a prompt has reached the model whole. Agents change white space.
func arrivals(m *Machine, prompt string) (count int) {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	for _, request := range m.API.Requests() {
		count += strings.Count(squeeze(request.Prompt), squeeze(prompt))
	}
	return count
}

// randomPrompt has up to 5 kB in many lines, with what agents complete, escape or fold. One in four is short.
func randomPrompt(random *rand.Rand, mark string) string {
	words := []string{"fix", "the", "rounding", "y", "p", "1", "\"quoted\"", "`code`", "$HOME", "a\\", "#12", "src/cart.py", "日本語", "é", "\n", "\n\n", "\n\t", "\n- "}
	size := random.IntN(5000)
	if random.IntN(4) == 0 {
		size %= 150
	}
	prompt := "MARK-" + mark
	for len(prompt) < size-len("src/cart.py ") {
		prompt += " " + words[random.IntN(len(words))]
	}
	return prompt
}

// The first prompt is given while the agent is still starting.
func TestEachAskArrivesOnceAndGetsItsOwnReply(t *testing.T) {
	count, err := strconv.Atoi(cmp.Or(os.Getenv("PANEWARD_TEST_ASKS"), "10"))
	if err != nil {
		t.Fatal("PANEWARD_TEST_ASKS must be a number")
	}
	for _, agent := range All {
		t.Run(agent.Name, func(t *testing.T) {
			t.Parallel()
			m, random := New(t), rand.New(rand.NewPCG(1, 2))
			p := launchHooked(m, agent)
			var prompts []string
			var times []time.Duration
			for i := range count {
				mark := fmt.Sprintf("m%03d", i)
				prompts = append(prompts, randomPrompt(random, mark))
				began := time.Now()
				expectReply(t, p, ask(m, p, prompts[i]), mark)
				times = append(times, time.Since(began).Round(10*time.Millisecond))
			}
			for i, prompt := range prompts {
				if n := arrivals(m, prompt); n != 1 {
					t.Errorf("prompt %d reached the model %d times", i, n)
				}
			}
			slices.Sort(times)
			t.Logf("%d asks: median %v, longest %v", count, times[count/2], times[count-1])
		})
	}
}

func TestAskNeedsNoHooks(t *testing.T) {
	for _, agent := range All {
		t.Run(agent.Name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			p := launch(m, agent, map[string][]string{Claude.Name: {"--settings", `{"disableAllHooks":true}`}, Opencode.Name: {"--pure"}, Kilo.Name: {"--pure"}}[agent.Name]...)
			expectReply(t, p, ask(m, p, "two\nlines MARK-a @notes"), "a")
			expectReply(t, p, ask(m, p, "MARK-b \x1b[201~\r/exit\r\x03\x03"), "b")
			if r := ask(m, p, "FAILNOW"); r.Code != 1 || !strings.Contains(r.Stderr, "mock failure") {
				t.Errorf("a refused prompt gave %+v", r)
			}
		})
	}
}

// The inbox leaves a pane this much of a phone's screen while its keyboard is up.
func TestAskFindsTheBoxOfASmallPane(t *testing.T) {
	for _, agent := range All {
		t.Run(agent.Name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			term, p := m.Open(), m.Pane("p1")
			agent.Start(term)
			term.Resize(45, cmp.Or(map[string]int{Kilo.Name: 20}[agent.Name], 14)) // in less, Kilo draws its footer over its box
			random := rand.New(rand.NewPCG(1, 2))
			for _, mark := range []string{"a", "b", "c"} {
				expectReply(t, p, ask(m, p, randomPrompt(random, mark)), mark)
			}
			// Too short to be folded, these overfill the box.
			expectReply(t, p, ask(m, p, strings.Repeat("line\n", 4)+strings.Repeat("word ", 40)+"MARK-d"), "d")
			expectReply(t, p, ask(m, p, strings.Repeat("word ", 95)+"MARK-e"), "e")
			expectReply(t, p, ask(m, p, strings.Repeat("word ", 150)+"MARK-f"), "f")
		})
	}
}

func TestAskWaitsBehindADraft(t *testing.T) {
	for _, agent := range All {
		t.Run(agent.Name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			p := launchHooked(m, agent)
			expectReply(t, p, ask(m, p, "MARK-a"), "a")
			m.Run("send", p.ID, "half MARK-draft")
			p.Expect("MARK-draft")
			m.Run("send", p.ID, "--key", "home")
			if r := m.Try("ask", p.ID, "MARK-never", "--timeout", "4"); r.Code != 1 || !strings.Contains(r.Stderr, "not sent") {
				t.Fatalf("with a draft in the box, ask gave %+v", r)
			}
			replied := make(chan rig.Result)
			go func() { replied <- ask(m, p, "MARK-b") }()
			m.Run("send", p.ID, "--key", "enter")
			if r := <-replied; r.Stdout != script.Reply("a", "draft", "b")+"\n" {
				t.Errorf("after the draft, ask gave %+v; the pane shows:\n%s", r, p.Text())
			}
		})
	}
}

// Typed as keys, the p in "stop" tells Codex to allow the command for good.
func TestWordsNeverAnswerAQuestion(t *testing.T) {
	const words = "stop, do not run that, 1 2 y MARK-b"
	for _, c := range []struct {
		agent Agent
		args  []string
	}{
		{Claude, []string{"--permission-mode", "default"}},
		{Codex, []string{"-s", "workspace-write", "-a", "on-request"}},
		{Gemini, nil}, {Copilot, nil}, {Opencode, nil},
	} {
		t.Run(c.agent.Name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			p, victim := launchHooked(m, c.agent, c.args...), m.WriteFile("victim", "")
			if r := ask(m, p, "MARK-a RUN: rm -f "+victim); r.Code != 3 || !strings.Contains(r.Stderr, "has the prompt") {
				t.Fatalf("a prompt that led to a question gave %+v", r)
			}
			if r := ask(m, p, "MARK-never"); r.Code != 3 || !strings.Contains(r.Stderr, "not sent") {
				t.Errorf("asking a blocked agent gave %+v", r)
			}
			if r := m.Try("send", p.ID, words, "--enter"); r.Code != 0 || !strings.Contains(r.Stderr, "waits") {
				t.Errorf("send gave %+v", r)
			}
			if r := m.Try("wait", p.ID, "--status", "working", "--timeout", "3"); r.Code != 1 {
				t.Errorf("the agent is no longer blocked: %+v", r)
			}
			m.Run("send", p.ID, "--key", "esc")
			p.Expect(script.Reply("a", "b"))
			if _, err := os.Stat(victim); err != nil || arrivals(m, words) != 1 {
				t.Errorf("the command's file: %v; the words arrived %d times", err, arrivals(m, words))
			}
		})
	}
}

func TestSendSubmitsALongLineOnce(t *testing.T) {
	t.Parallel()
	m := New(t)
	p := launchHooked(m, Codex)
	expectReply(t, p, ask(m, p, "MARK-0"), "0")
	marks := []string{"0"}
	for _, mark := range []string{"1", "2", "3", "4", "5"} {
		line := strings.Repeat("please go on ", 11) + "MARK-" + mark
		marks = append(marks, mark)
		p.Enter(line)
		p.Expect(script.Reply(marks...))
		if n := arrivals(m, line); n != 1 {
			t.Errorf("line %s arrived %d times", mark, n)
		}
	}
}

func TestAnAskOutlivesTheServerAndIsNeverRepeated(t *testing.T) {
	t.Parallel()
	m := New(t)
	p := launchHooked(m, Claude)
	expectReply(t, p, ask(m, p, "MARK-first"), "first")
	for _, mark := range []string{"pasted", "held"} {
		prompt, replied := "HOLD-"+mark+" MARK-"+mark, make(chan rig.Result)
		go func() { replied <- ask(m, p, prompt) }()
		p.Expect("MARK-" + mark)
		if mark == "held" { // "esc to interrupt" would not do: the last turn's may still be on screen
			rig.Eventually(t, "the prompt to reach the model", func() bool { return arrivals(m, prompt) > 0 })
		}
		m.AwaitNewServer(m.KillServer())
		m.Release(mark)
		expectReply(t, p, <-replied, mark)
		if n := arrivals(m, prompt); n != 1 {
			t.Errorf("the prompt that was %s at the crash arrived %d times", mark, n)
		}
	}
}

func TestClaudeCodeLoadsTheSkill(t *testing.T) {
	t.Parallel()
	m := New(t)
	p := launch(m, Claude)
	expectReply(t, p, ask(m, p, "MARK-a"), "a")
	if body := m.ExpectRequest("a").Body; !strings.Contains(body, "paneward:panes") {
		t.Error("the model was not offered the skill")
	}
	p.Enter("/paneward:panes MARK-b")
	if body := m.ExpectRequest("a", "b").Body; !strings.Contains(body, "paneward ask reviewer") {
		t.Error("the skill's text did not reach the model")
	}
}

func TestAskResumesAnAgentAndWaitsForItsHistory(t *testing.T) {
	for _, agent := range All {
		t.Run(agent.Name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			p := launchHooked(m, agent)
			expectReply(t, p, ask(m, p, "MARK-a"), "a")
			m.AwaitBound(p.ID)
			m.Run("quit")
			m.NewWorkspace()
			if r := ask(m, p, "MARK-b"); r.Stdout != script.Reply("a", "b")+"\n" {
				t.Errorf("ask gave %+v; the pane shows:\n%s", r, p.Text())
			}
		})
	}
}

func TestAskTypesNothingIntoAQuestionOfTrust(t *testing.T) {
	for _, agent := range []Agent{Claude, Codex, Gemini, Copilot} {
		t.Run(agent.Name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			m.Need("git")
			m.Sh(`git init -q "$HOME/stranger"`)
			p := m.NewWorkspace("--cwd", m.Path("stranger"), "--", agent.Name)
			if r := ask(m, p, "1 y MARK-a"); r.Code != 3 || !strings.Contains(r.Stderr, "not sent") {
				t.Errorf("ask gave %+v; the pane shows:\n%s", r, p.Text())
			}
		})
	}
}
