package hooks

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func claudeSays(text string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":%s},"entrypoint":"cli","cwd":%q}`, quoteJSON(text), project)
}

func codexSays(text string) string {
	return `{"type":"event_msg","payload":{"item":{"type":"UserMessage","content":[{"text":"` + text + `"}]}}}`
}

func geminiSays(text string) string { return `{"type":"user","content":[{"text":"` + text + `"}]}` }

func (w *world) claudeTranscript(id string, lines ...string) string {
	return w.write(".claude/projects/-home-dev-project/"+id+".jsonl", lines...)
}

func (w *world) rollout(id, source string, lines ...string) string {
	header := fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"cwd":%q,"originator":"codex-tui","source":%s}}`, id, project, source)
	return w.write(".codex/sessions/2026/12/25/rollout-2026-12-25T10-00-00-"+id+".jsonl", append([]string{header}, lines...)...)
}

func (w *world) geminiChat(id, kind string, lines ...string) string {
	w.write(".gemini/projects.json", `{"projects":{"`+project+`":"project"}}`)
	header := fmt.Sprintf(`{"sessionId":%q,"projectHash":"%x","kind":%q}`, id, sha256.Sum256([]byte(project)), kind)
	lines = append([]string{header, geminiSays("<session_context>…")}, lines...)
	return w.write(".gemini/tmp/project/chats/session-2026-12-25T10-00-"+id[:8]+".jsonl", lines...)
}

func (w *world) store(name string) Store { return agent(name).Store(w.Home, nil) }

func (w *world) listed(name, dir string) (ids []string) {
	for _, c := range w.store(name).List(dir, time.Time{}) {
		ids = append(ids, c.ID)
	}
	return ids
}

func TestEveryStoreFindsAndSummarizesAConversation(t *testing.T) {
	w := newWorld(t)
	w.write(".codex/session_index.jsonl", `{"id":"`+idA+`","thread_name":"Old"}`, `{"id":"`+idA+`","thread_name":"The title"}`)
	w.write(".copilot/session-state/"+idA+"/workspace.yaml", "cwd: "+project, "name: The title")
	for name, path := range map[string]string{
		"claude": w.claudeTranscript(idA, claudeSays("first"), `{"type":"ai-title","aiTitle":"The title"}`, claudeSays("the\nlast"),
			`{"type":"user","message":{"content":[{"type":"tool_result","content":"x"}]}}`, `{"type":"user","message":{"cont`),
		"codex":  w.rollout(idA, `"cli"`, codexSays("first"), codexSays("the last")),
		"gemini": w.geminiChat(idA, "main", geminiSays("The title"), geminiSays("the last")),
		"copilot": w.write(".copilot/session-state/"+idA+"/events.jsonl",
			`{"type":"user.message","data":{"content":"first"}}`, `{"type":"user.message","data":{"content":"the last"}}`),
	} {
		found, presence := w.store(name).Find(idA, "/a/wrong/path.jsonl")
		same(t, name+" path", found, path)
		same(t, name+" presence", presence, Present)
		same(t, name+" summary", w.store(name).Summary(idA, ""), Summary{"The title", "the last"})
		same(t, name+" list", w.listed(name, project), []string{idA})
		same(t, name+" list elsewhere", w.listed(name, "/home/dev-project"), nil)

		expected, presence := w.store(name).Find(idB, "")
		if presence != Missing || !strings.Contains(expected, idB[:8]) {
			t.Errorf("%s: an unknown id is %v at %s", name, presence, expected)
		}
	}
}

func TestTheLaunchsConfigFolderIsTheOneRead(t *testing.T) {
	w := newWorld(t)
	w.claudeTranscript(idA, claudeSays("hi"))
	_, presence := agent("claude").Store(w.Home, map[string]string{"CLAUDE_CONFIG_DIR": filepath.Join(w.Home, "work")}).Find(idA, "")
	same(t, "presence", presence, Missing)
}

func TestOnlyPromptedInteractiveMainSessionsAreListed(t *testing.T) {
	w := newWorld(t)
	id := func(n int) string { return fmt.Sprint(n) + idA[1:] }
	w.claudeTranscript(id(1), `{"type":"mode"}`, "not json", claudeSays("hi"))
	w.claudeTranscript(id(2), strings.Replace(claudeSays("hi"), `"cli"`, `"sdk-cli"`, 1))
	w.claudeTranscript(id(3), claudeSays("<command-name>/clear</command-name>"))
	w.claudeTranscript(id(4), claudeSays("hi")[:30])
	w.claudeTranscript(id(1)+"/subagents/"+id(5), claudeSays("hi"))
	pipe := w.claudeTranscript(id(6))
	w.claudeTranscript("notes", claudeSays("hi"))
	must(t, os.Remove(pipe))
	must(t, syscall.Mkfifo(pipe, 0o600))
	same(t, "claude", w.listed("claude", project), []string{id(1)})

	w.rollout(id(1), `"cli"`)
	w.rollout(id(2), `"vscode"`)
	w.rollout(id(3), `"exec"`)
	w.rollout(id(4), `{"subagent":{}}`)
	w.rollout(id(5), `"cl`)
	same(t, "codex", w.listed("codex", project), []string{id(1), id(2)})

	w.geminiChat(id(1), "main", geminiSays("hi"))
	w.geminiChat(id(2), "main", geminiSays("- **Workspace Directories:** …"))
	w.geminiChat(id(3), "subagent", geminiSays("hi"))
	same(t, "gemini", w.listed("gemini", project), []string{id(1)})
}

func TestClaudesFolderIsFoundForAnyDirectory(t *testing.T) {
	w := newWorld(t)
	long := "/" + strings.Repeat("d", 250)
	for dir, folder := range map[string]string{"/a.b_c d/😀": "-a-b-c-d---", long: "-" + long[1:200] + "-1x9z"} {
		w.write(".claude/projects/"+folder+"/"+idA+".jsonl", strings.Replace(claudeSays("hi"), project, dir, 1))
		same(t, folder, w.listed("claude", dir), []string{idA})
	}
}

func TestAHugeTranscriptIsReadAtItsEnds(t *testing.T) {
	w := newWorld(t)
	image := claudeSays(strings.Repeat("x", 2*longestLine))
	f, err := os.OpenFile(w.claudeTranscript(idA, image, claudeSays("first"), ""), os.O_WRONLY, 0)
	must(t, err)
	_, err = f.WriteAt([]byte("\n"+`{"type":"last-prompt","lastPrompt":"last"}`+"\n"), 1<<30)
	must(t, err)
	must(t, f.Close())
	same(t, "summary", w.store("claude").Summary(idA, ""), Summary{"first", "last"})
}

func TestCursorsTranscriptCanBeReadButNeverMissed(t *testing.T) {
	w := newWorld(t)
	path := w.write("t.jsonl", `{"role":"user","message":{"content":[{"text":"<user_query>\nhi\n</user_query>"}]}}`)
	same(t, "summary", w.store("cursor").Summary(idA, path), Summary{"hi", "hi"})
	_, presence := w.store("cursor").Find(idA, "")
	same(t, "presence", presence, Unknown)
}

func TestOpencodesDatabaseIsRead(t *testing.T) {
	w := newWorld(t)
	presence := func(id string) Presence { _, p := w.store("opencode").Find(id, ""); return p }
	path := w.write(".local/share/opencode/opencode.db")
	same(t, "with an unknown schema", presence("ses_a"), Unknown)

	db, err := sql.Open("sqlite", path)
	must(t, err)
	_, err = db.ExecContext(t.Context(), `
		CREATE TABLE session (id, title); CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (message_id, data);
		INSERT INTO session VALUES ('ses_a', 'The title');
		INSERT INTO message VALUES (1, 'ses_a', 1, '{"role":"user"}'), (2, 'ses_a', 2, '{"role":"assistant"}');
		INSERT INTO part VALUES (1, '{"type":"text","text":"hi"}'), (2, '{"type":"text","text":"hello"}')`)
	must(t, err)
	must(t, db.Close())
	same(t, "summary", w.store("opencode").Summary("ses_a", ""), Summary{"The title", "hi"})
	same(t, "an unknown id", presence("ses_b"), Missing)
}

func TestASummaryAddedLaterIsNoActivity(t *testing.T) {
	w := newWorld(t)
	w.geminiChat(idA, "main", `{"timestamp":"2020-01-01T10:00:00Z","type":"user","content":"hi"}`, `{"$set":{"summary":"A greeting"}}`)
	same(t, "title", w.store("gemini").Summary(idA, "").Title, "A greeting")
	same(t, "active since", w.store("gemini").List(project, time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC)), nil)
}
