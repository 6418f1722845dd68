package hooks

import (
	"database/sql"
	"os"
	"slices"
	"strings"
	"testing"
)

// said reads a transcript as lines such as "user: hello", with only the start of each text.
func said(t *testing.T, s Store, path string, part Reading) (lines []string, next int64) {
	t.Helper()
	var ids []string
	_, next, err := s.Read(Transcript{ID: "ses_1", Path: path}, part, func(m Message) bool {
		line := strings.Join(strings.Fields(string(m.Role) + ": " + m.Text)[:2], " ")
		if at := slices.Index(ids, m.ID); m.ID != "" && at >= 0 {
			lines[at] = line
		} else {
			lines, ids = append(lines, line), append(ids, m.ID)
		}
		return true
	})
	must(t, err)
	return lines, next
}

func TestEachRealTranscriptReadsAsTheSameMessages(t *testing.T) {
	w := newWorld(t)
	want := []string{"user: one", "assistant: REPLY1", "user: big", "assistant: REPLY2", "user: FAILNOW", "user: RUN:", "tool: touch", "assistant: REPLY2"}
	database := w.write(".local/share/opencode/opencode.db")
	db := orZero(sql.Open("sqlite", database))
	defer db.Close()
	_, err := db.ExecContext(t.Context(), text("testdata/turns/opencode.sql"))
	must(t, err)
	for _, name := range []string{"claude", "codex", "gemini", "copilot", "opencode"} {
		path := recorded(t, name).Transcript
		if name == "opencode" {
			path = database
		}
		want := slices.DeleteFunc(slices.Clone(want), func(line string) bool {
			return name == "codex" && line == "tool: touch" // its sample lacks the record of the call
		})
		got, _ := said(t, w.store(name), path, Reading{})
		// Only some were cancelled, and Claude Code writes an error as a reply.
		same(t, name, slices.DeleteFunc(got, func(line string) bool { return line == "user: SLOWLY" || line == "assistant: API" }), want)
	}
}

func TestReadingGoesOnFromWhereItStopped(t *testing.T) {
	w := newWorld(t)
	huge, half := claudeSays(strings.Repeat("x", largestDocument)), claudeSays("third")
	path := w.claudeTranscript(idA, claudeSays("first"), huge, `{"type":"novel"}`, "\x00\x00", claudeSays("second"), half[:len(half)-1])
	got, next := said(t, w.store("claude"), path, Reading{})
	same(t, "at first", got, []string{"user: first", "user: second"})

	f := orZero(os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0))
	defer f.Close()
	_, err := f.WriteString("}\n")
	must(t, err)
	got, next = said(t, w.store("claude"), path, Reading{From: next})
	same(t, "then", got, []string{"user: third"})
	same(t, "the end", next, orZero(os.Stat(path)).Size())
}

func TestAStoreThatIsOneDocumentForEachConversation(t *testing.T) {
	w, id := newWorld(t), "1798610902569_6gocn"
	w.write(".cline/data/sessions/"+id+"/"+id+".json", `{"session_id":"`+id+`","interactive":true,"cwd":"`+project+`","metadata":{"title":"The title"}}`)
	path := w.write(".cline/data/sessions/"+id+"/"+id+".messages.json", `{"messages":[`,
		`{"role":"user","content":[{"type":"text","text":"<user_input mode=\"act\">list them</user_input>"}],"ts":1798610917527},`,
		`{"role":"assistant","content":[{"type":"tool_use","name":"run_commands","input":{"commands":["ls -l"]}}]},`,
		`{"role":"user","content":[{"type":"tool_result","content":[{"result":"cart.py"}]}]}]}`)
	got, _ := said(t, w.store("cline"), path, Reading{Results: true})
	same(t, "messages", got, []string{"user: list", "tool: ls", "result: cart.py"})
	same(t, "summary", w.store("cline").Summary(id, ""), Summary{"The title", "list them"})
	same(t, "list", w.listed("cline", project), []string{id})
}
