package hooks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/journal"
)

func session(agent, id string) journal.Session {
	return journal.Session{Key: journal.Key{Agent: agent, ID: id}, Launch: journal.Launch{Dir: project}, Seated: time.Now()}
}

func TestATranscriptWithNoConversationIsMissing(t *testing.T) {
	w := newWorld(t)
	for name, c := range map[string]struct{ path, prompt string }{
		"claude": {w.claudeTranscript(idA, `{"type":"mode"}`, claudeSays("<command-name>/clear</command-name>")), claudeSays("hi")},
		"codex":  {w.rollout(idA, `"cli"`, `{"type":"response_item","payload":{"role":"user"}}`), codexSays("hi")},
		"gemini": {w.geminiChat(idA, "main"), geminiSays("hi")},
		"copilot": {w.write(".copilot/session-state/"+idA+"/events.jsonl", `{"type":"session.start"}`),
			`{"type":"user.message","data":{"content":"hi"}}`},
	} {
		opening := string(readSmall(c.path)) + "\n"
		for _, file := range []struct {
			name, text string
			want       Presence
		}{
			{"empty", "", Missing},
			{"zeroed", strings.Repeat("\x00", 2*longestLine), Missing},
			{"unprompted", opening, Missing},
			{"half a prompt", opening + c.prompt[:len(c.prompt)-3], Missing},
			{"prompted", opening + c.prompt + "\n", Present},
			{"prompted, with a torn tail", opening + c.prompt + "\n{\"ty\x00\x00", Present},
			{"an overlong prompt", opening + strings.Replace(c.prompt, "hi", strings.Repeat("x", longestLine), 1) + "\n", Present},
		} {
			if err := os.WriteFile(c.path, []byte(file.text), 0o600); err != nil {
				t.Fatal(err)
			}
			path, presence := w.store(name).Verify(idA, c.path)
			same(t, name+", "+file.name, presence, file.want)
			same(t, name+", "+file.name+": path", path, c.path)
		}
	}
}

func TestAnUnansweredSkillIsAConversation(t *testing.T) {
	w := newWorld(t)
	w.claudeTranscript(idA, claudeSays("<command-message>review</command-message>"))
	_, presence := w.store("claude").Verify(idA, "")
	same(t, "presence", presence, Present)
}

func TestACodexForkNeedsItsParent(t *testing.T) {
	w := newWorld(t)
	fork := w.rollout(idA, `"cli","history_base":{"thread_id":"`+idB+`"}`)
	if path, presence := w.store("codex").Verify(idA, ""); presence != Missing || !strings.Contains(path, idB) {
		t.Errorf("with no parent it is %v at %s", presence, path)
	}
	// The parent names the fork in turn, which must not be followed for ever.
	parent := w.rollout(idB, `"cli","history_base":{"thread_id":"`+idA+`"}`, codexSays("hi"))
	same(t, "files", w.Files(session("codex", idA)), Files{Transcripts: []string{fork, parent}})
	_, presence := w.store("codex").Verify(idA, "")
	same(t, "presence", presence, Present)
}

func TestFilesNameAllThatAResumeReads(t *testing.T) {
	w := newWorld(t)
	at := func(names ...string) (paths []string) {
		for _, name := range names {
			paths = append(paths, filepath.Join(w.Home, name))
		}
		return paths
	}
	w.write(".cursor/chats/hash/"+idA+"/store.db", "")
	for name, want := range map[string]Files{
		"claude": {Transcripts: []string{w.claudeTranscript(idA, claudeSays("hi"))}},
		"gemini": {Transcripts: []string{w.geminiChat(idA, "main", geminiSays("hi"))},
			Others: at(".gemini/projects.json", ".gemini/tmp/project/.project_root", ".gemini/history/project/.project_root")},
		"copilot":  {Others: at(".copilot/session-state/" + idA + "/workspace.yaml"), Folders: at(".copilot/session-state/" + idA)},
		"opencode": {Others: at(".local/share/opencode/opencode.db", ".local/share/opencode/opencode.db-wal")},
		"cursor":   {Others: at(".cursor/chats/hash/"+idA+"/store.db", ".cursor/chats/hash/"+idA+"/store.db-wal")},
	} {
		same(t, name, w.Files(session(name, idA)), want)
	}
}

func TestWithNoIdTheFilesAreThoseWrittenSinceTheAgentStarted(t *testing.T) {
	w := newWorld(t)
	old, recent := w.claudeTranscript(idA, claudeSays("hi")), w.claudeTranscript(idB, claudeSays("hi"))
	if err := os.Chtimes(old, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	lost := journal.Placeholder("claude", "p1", journal.Process{PID: 1})
	same(t, "files", w.Files(session("claude", lost.ID)), Files{Others: []string{recent}, Folders: []string{filepath.Dir(recent)}})
}
