package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

const (
	idA = "aaaaaaaa-0000-4000-8000-000000000000"
	idB = "bbbbbbbb-0000-4000-8000-000000000000"
)

func write(t *testing.T, path string, lines ...string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
}

func expectMessages(t *testing.T, home string, key journal.Key, want ...string) {
	t.Helper()
	source, err := Of(hooks.Host{Home: home}, journal.Session{Key: key})
	if err != nil {
		t.Fatal(err)
	}
	messages, err := source.MessagesWithResults()
	var got []string
	for _, m := range messages {
		got = append(got, string(m.Role)+": "+m.Text)
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAForkThatOnlyPointsAtItsParentIsReadWhole(t *testing.T) {
	home := t.TempDir()
	path := func(id string) string {
		return home + "/.codex/sessions/2026/12/25/rollout-2026-12-25T10-00-00-" + id + ".jsonl"
	}
	header := func(id, parent string, bytes int) string {
		return fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"cwd":"/work","source":"cli","history_base":{"thread_id":%q,"end_byte_offset":%4d}}}`, id, parent, bytes)
	}
	says := func(text string) string {
		return `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","content":[{"text":"` + text + `"}]}}}`
	}
	write(t, path(idA), header(idA, "", 0), says("shared"), says("later"))
	write(t, path(idB), header(idB, idA, len(header(idA, "", 0)+says("shared"))+2), says("own"))
	fork := journal.Key{Agent: "codex", ID: idB}
	expectMessages(t, home, fork, "user: shared", "user: own")

	write(t, path(idA), header(idA, idB, 0), says("in a circle"))
	write(t, path(idB), header(idB, idA, 0), says("own"))
	expectMessages(t, home, fork, "user: in a circle", "user: own")
}

func TestAMessageThatIsWrittenAgainKeepsItsPlace(t *testing.T) {
	home := t.TempDir()
	const call = `{"id":"b","type":"gemini","content":"","toolCalls":[{"name":"shell","args":{"command":"make"}`
	write(t, home+"/.gemini/tmp/work/chats/session-2026-12-25T10-00-"+idA[:8]+".jsonl", `{"sessionId":"`+idA+`"}`,
		`{"id":"a","type":"user","content":[{"text":"draft"}]}`, call+`}]}`, call+`,"result":[{"functionResponse":{"response":{"output":"done"}}}]}]}`,
		`{"id":"a","type":"user","content":[{"text":"final"}]}`)
	expectMessages(t, home, journal.Key{Agent: "gemini", ID: idA}, "user: final", "tool: make", "result: done")
}

func TestNoCommandBreaksOutOfItsCodeInMarkdown(t *testing.T) {
	got := Markdown([]hooks.Message{{Role: hooks.RoleUser, Text: "go"}, {Role: hooks.RoleTool, Tool: "Bash", Text: "make"},
		{Role: hooks.RoleTool, Tool: "Bash", Text: "echo ```"}, {Role: hooks.RoleAssistant, Text: "done\n"}}, "Agent")
	if want := "## User\n\ngo\n\n## Agent\n\n- Bash: `make`\n\n- Bash:\n\n````\necho ```\n````\n\ndone\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOfTwoCopiesOfAConversationTheLaterIsFound(t *testing.T) {
	home := t.TempDir()
	const inStore = "/projects/-work/" + idA + ".jsonl"
	usual, moved := home+"/.claude"+inStore, home+"/work"+inStore
	stores := StoresOf(hooks.Host{Home: home, Env: []string{"CLAUDE_CONFIG_DIR=" + home + "/work"}})
	for later, earlier := range map[string]string{usual: moved, moved: usual} {
		write(t, later, "{}")
		write(t, earlier, "{}")
		if err := os.Chtimes(earlier, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
		for _, id := range []string{idA, idA[:4]} {
			if found := stores.Find(journal.Key{Agent: "claude", ID: id}); len(found) != 1 || found[0].Path != later {
				t.Errorf("%s finds %d, and not just %s", id, len(found), later)
			}
		}
	}
}
