//go:build agents

package powercut

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/agents"
	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
	"github.com/paneward/paneward/hooks"
)

func TestMain(m *testing.M) { agents.MainAsRoot(m) }

// Each cut comes a second after the last turn. The first meets a conversation whose files are all new, and the second one that has been resumed.
func TestEveryTurnIsBackAfterAPowerCutAndNothingAfterAQuit(t *testing.T) {
	for name, c := range map[string]struct {
		agents.Agent
		hooks bool
		args  []string
		// writesLate means that a reply shows before it is in the transcript, by two seconds on a busy machine.
		writesLate bool
	}{
		"claude":            {Agent: agents.Claude},
		"claude, no hooks":  {Agent: agents.Claude, args: []string{"--bare"}},
		"codex":             {Agent: agents.Codex, hooks: true},
		"codex, no hooks":   {Agent: agents.Codex},
		"gemini":            {Agent: agents.Gemini, hooks: true},
		"gemini, no hooks":  {Agent: agents.Gemini},
		"copilot":           {Agent: agents.Copilot, hooks: true},
		"copilot, no hooks": {Agent: agents.Copilot},
		"opencode":          {Agent: agents.Opencode},
		"qwen":              {Agent: agents.Qwen, writesLate: true},
		"grok":              {Agent: agents.Grok, hooks: true},
		"grok, no hooks":    {Agent: agents.Grok},
		"kilo":              {Agent: agents.Kilo},
		"pi":                {Agent: agents.Pi, hooks: true},
		"pi, no hooks":      {Agent: agents.Pi},
		"kimi":              {Agent: agents.Kimi, hooks: true},
		"kimi, no hooks":    {Agent: agents.Kimi},
		"cline":             {Agent: agents.Cline},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := agents.New(t)
			m.UseDisk()
			if c.hooks {
				m.Run("hooks", "install", c.Name)
			}
			term := m.Open()
			c.Start(term, c.args...)

			marks := []string{"a", "b", "c", "d", "e"}
			for _, said := range []int{2, 4} {
				c.Say(term, "hello MARK-"+marks[said-2], marks[:said-1]...)
				c.Submit(term, "again MARK-"+marks[said-1])
				term.Expect(script.Reply(marks[:said]...))
				if c.writesLate {
					id := m.AwaitBound("p1")
					rig.Eventually(t, "the reply to be written", func() bool {
						return slices.Contains(messages(m, c.Name, id), "assistant: "+script.Reply(marks[:said]...))
					})
				}
				time.Sleep(time.Second)
				m.CutPower()

				term = m.Open()
				term.Expect("Recover sessions", "[x]")
				term.Press("enter")
				c.AwaitResumed(term, marks[:said]...)
			}
			c.Say(term, "last MARK-e", marks...)
			m.ExpectRequest(marks...)
			term.Screenshot("recovered-" + c.Name)

			id := m.AwaitBound("p1")
			rig.EventuallyEqual(t, "its messages", func() []string { return messages(m, c.Name, id) }, []string{
				"user: hello MARK-a", "assistant: " + script.Reply(marks[:1]...), "user: again MARK-b", "assistant: " + script.Reply(marks[:2]...),
				"user: hello MARK-c", "assistant: " + script.Reply(marks[:3]...), "user: again MARK-d", "assistant: " + script.Reply(marks[:4]...),
				"user: last MARK-e", "assistant: " + script.Reply(marks...),
			})
			c.Quit(term)
			m.ExpectSession(id, "ended")
			m.CutPower()
			term = m.Open()
			term.Expect(rig.Prompt)
			if m.ExpectSession(id, "ended"); term.Shows("Recover sessions") {
				t.Error("a conversation that the user quit is offered")
			}
		})
	}
}

// messages reads a conversation from its agent's store, which must say that it is of the project.
func messages(m *agents.Machine, name, id string) (said []string) {
	agent, _ := hooks.Lookup(name)
	store := agent.Store(m.Home, nil)
	all, _ := store.Transcripts()
	for _, t := range slices.DeleteFunc(all, func(t hooks.Transcript) bool { return t.ID != id }) {
		seen := map[string]bool{}
		about, _, err := store.Read(t, hooks.Reading{}, func(message hooks.Message) bool {
			if message.ID == "" || !seen[message.ID] {
				said, seen[message.ID] = append(said, string(message.Role)+": "+strings.TrimSpace(message.Text)), true
			}
			return true
		})
		if err != nil || about.Dir != m.Project || about.Aside {
			said = append(said, fmt.Sprintf("%+v, %v", about, err))
		}
	}
	return said
}
