//go:build agents

package agents

import (
	"path/filepath"
	"testing"
)

// sandbox-exec is only on macOS, but Gemini accepts any program of that name, and then acts as it does there.
func TestGeminiComesBackFromItsSandboxsStore(t *testing.T) {
	t.Parallel()
	for name, hooks := range map[string]bool{"with hooks": true, "with none": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			m.InstallScript("sandbox-exec", `while [ "$1" != sh ]; do shift; done; shift; exec bash "$@"`)
			m.InstallScript("getconf", "echo $HOME/.cache")
			if hooks {
				m.Run("hooks", "install", "gemini")
			}
			term := m.Open()
			term.Enter("GEMINI_SANDBOX=sandbox-exec gemini") // -s would choose by the system
			Gemini.AwaitReady(term)
			Gemini.Say(term, "hello MARK-a", "a")
			if chats, _ := filepath.Glob(m.Path(".cache/.gemini/tmp/*/chats/*")); len(chats) != 1 {
				t.Fatalf("the sandbox's store has %q", chats)
			}

			term = m.Recover(1)
			Gemini.AwaitResumed(term, "a")
			Gemini.Say(term, "again MARK-b", "a", "b")
			m.ExpectRequest("a", "b")
			term.Expect("current process") // its word for the sandbox

			term = m.Recover(1)
			Gemini.AwaitResumed(term, "a", "b")
		})
	}
}
