//go:build agents

package agents

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
)

// awaitKept waits until this many transcripts are kept, and returns the agent's own files.
func (m *Machine) awaitKept(count int) (own []string) {
	m.t.Helper()
	rig.EventuallyEqual(m.t, "the kept transcripts", func() int {
		own = m.KeptTranscripts()
		return len(own)
	}, count)
	return own
}

// reopen accepts the picker as Recover does, for a test that changes files after the crash.
func (m *Machine) reopen() *rig.Terminal {
	m.t.Helper()
	term := m.Open()
	term.Expect("Recover sessions", "[x]")
	term.Press("enter")
	return term
}

func (m *Machine) remove(paths ...string) {
	m.t.Helper()
	for _, path := range paths {
		if err := os.Remove(path); err != nil {
			m.t.Fatal(err)
		}
	}
}

func TestADeletedOrTornTranscriptSpoilsNeitherTheResumeNorTheTurnsAfterIt(t *testing.T) {
	t.Parallel()
	for _, agent := range []Agent{Claude, Codex, Gemini, Copilot} {
		t.Run(agent.Name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			if agent.Name == Gemini.Name {
				m.Run("hooks", "install", agent.Name)
			}
			term := m.Open()
			agent.Start(term)
			agent.Say(term, "hello MARK-a", "a")
			own := m.awaitKept(1)[0]

			marks := []string{"a", "b", "c"}
			for said, spoil := range []func(){
				func() {
					m.WriteFile(own, m.ReadFile(own)+`{"type":"user","text":"`+"é"[:1]+strings.Repeat("\x00", 3000))
				},
				func() { m.remove(own) },
			} {
				m.AwaitSaved(1)
				m.Crash()
				spoil()
				term = m.reopen()
				agent.AwaitResumed(term, marks[:said+1]...)
				agent.Say(term, "again MARK-"+marks[said+1], marks[:said+2]...)
			}
			if strings.Contains(m.ReadFile(own), "\x00") {
				t.Errorf("%s was not mended", own)
			}
		})
	}
}

func TestAConversationOutlastsGeminisOwnCleanUp(t *testing.T) {
	t.Parallel()
	m := New(t)
	m.Run("hooks", "install", Gemini.Name)
	term := m.Open()
	Gemini.Start(term)
	Gemini.Say(term, "hello MARK-a", "a")
	own := m.awaitKept(1)[0]
	m.AwaitSaved(1)
	m.Crash()

	// Gemini goes by the times inside the file, and cleans up as it starts.
	longAgo := time.Now().AddDate(0, 0, -45).Format(`"2006-01-02T`)
	m.WriteFile(own, regexp.MustCompile(`"\d{4}-\d\d-\d\dT`).ReplaceAllString(m.ReadFile(own), longAgo))
	Gemini.Start(m.OpenShell())
	rig.Eventually(t, "Gemini to delete "+own, func() bool { return m.ReadFile(own) == "" })
	m.Crash()

	term = m.reopen()
	Gemini.AwaitResumed(term, "a")
	Gemini.Say(term, "again MARK-b", "a", "b")
}

func TestACodexForkComesBackThoughItsParentWasDeleted(t *testing.T) {
	t.Parallel()
	m := New(t)
	term := m.Open()
	Codex.Start(term)
	Codex.Say(term, "hello MARK-a", "a")
	parent := m.AwaitBound("p1")
	Codex.Quit(term)
	m.awaitKept(0)

	Codex.Start(term, "fork", parent)
	Codex.Say(term, "forked MARK-b", "a", "b")
	own := m.awaitKept(2)
	m.AwaitSaved(1)
	m.Crash()
	m.remove(own...)
	m.remove(filepath.Dir(own[0]))

	term = m.reopen()
	Codex.AwaitResumed(term, "a", "b")
	Codex.Say(term, "again MARK-c", "a", "b", "c")
}
