package discover

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

const project = "/home/dev/project"

func hour(h int) time.Time { return time.Date(2026, 12, 25, h, 0, 0, 0, time.UTC) }

func id(n int) string { return fmt.Sprintf("%08d-2222-4333-8444-555555555555", n) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func query(t testing.TB, agent string) Query {
	a, err := hooks.Lookup(agent)
	must(t, err)
	return Query{Agent: a, Home: t.TempDir(), Launch: journal.Launch{Dir: project}}
}

// converse writes transcript n, with the prompt "prompt n" and then the given lines.
func converse(t testing.TB, q Query, n int, began, active time.Time, rest string) string {
	at := began.Format(time.RFC3339)
	var path, text string
	switch q.Agent.Name {
	case "claude":
		path = ".claude/projects/-home-dev-project/" + id(n) + ".jsonl"
		text = fmt.Sprintf(`{"type":"user","message":{"content":"prompt %d"},"cwd":%q,"timestamp":%q}`, n, project, at)
	case "codex":
		path = ".codex/sessions/2026/12/25/rollout-x-" + id(n) + ".jsonl"
		text = fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"timestamp":%q,"cwd":%q,"originator":"codex-tui","source":"cli","base_instructions":%q}}
{"type":"event_msg","payload":{"type":"user_message","message":"prompt %d"}}`, id(n), at, project, strings.Repeat("x", 20<<10), n)
	case "gemini":
		hash := fmt.Sprintf("%x", sha256.Sum256([]byte(project)))
		path = ".gemini/tmp/" + hash + "/chats/session-x-" + id(n)[:8] + ".jsonl"
		text = fmt.Sprintf(`{"sessionId":%q,"projectHash":%q,"startTime":%q}
{"type":"user","content":"prompt %d"}`, id(n), hash, at, n)
	}
	path = filepath.Join(q.Home, path)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text+"\n"+rest), 0o600))
	must(t, os.Chtimes(path, active, active))
	return path
}

func expect(t *testing.T, what string, q Query, want ...int) {
	t.Helper()
	got := Candidates(q)
	if !slices.EqualFunc(got, want, func(c hooks.Conversation, n int) bool {
		return c.ID == id(n) && c.LastPrompt == fmt.Sprint("prompt ", n)
	}) {
		t.Errorf("%s: got %+v, want %v", what, got, want)
	}
}

func TestCandidatesWereActiveDuringTheAgentsLife(t *testing.T) {
	for _, agent := range []string{"claude", "codex", "gemini"} {
		t.Run(agent, func(t *testing.T) {
			q := query(t, agent)
			expect(t, "no store", q)
			converse(t, q, 1, hour(1), hour(2), "")
			converse(t, q, 2, hour(1), hour(10), "")
			converse(t, q, 3, hour(10), hour(11), `{"cut off`)
			converse(t, q, 4, hour(11), hour(15), "")
			converse(t, q, 5, hour(13), hour(14), "")
			converse(t, q, 6, hour(1), hour(16), "")
			expect(t, "life unknown", q, 6, 4, 5, 3, 2, 1)

			q.From, q.To = hour(9), hour(12)
			expect(t, "life known", q, 4, 3, 2)

			q.Taken = func(other string) bool { return other == id(4) }
			expect(t, "one is another pane's", q, 3, 2)

			q.From, q.To = hour(20), time.Time{}
			expect(t, "an agent that was never prompted", q)
		})
	}
}

func TestANamedAgentIsFoundByTheTitleTheUserGave(t *testing.T) {
	q := query(t, "claude")
	for n, title := range []string{"ada", "red-bob", "cy-cy", "ada", "adam"} {
		converse(t, q, n, hour(1), hour(n+1), `{"type":"custom-title","customTitle":"`+title+`"}`)
	}
	converse(t, q, 9, hour(1), hour(9), `{"type":"ai-title","aiTitle":"dee"}`)
	for name, want := range map[journal.Name]string{
		{Label: "ada"}: id(3), {Team: "red", Label: "bob"}: id(1), {Label: "cy"}: id(2),
		{Team: "blue", Label: "bob"}: "", {Label: "dee"}: "", {}: "",
	} {
		if got, found := Named(q, name); got.ID != want || found != (want != "") {
			t.Errorf("%+v: got %q, want %q", name, got.ID, want)
		}
	}
}

// The worst case: all 5,000 are in the one directory, and the agent's life is unknown.
// Bytes allocated are an upper bound on the memory needed.
func BenchmarkFiveThousandTranscripts(b *testing.B) {
	const transcripts = 5000
	turns := strings.Repeat(`{"type":"assistant","text":"`+strings.Repeat("x", 1000)+`"}`+"\n", 70)
	for _, agent := range []string{"claude", "codex", "gemini"} {
		b.Run(agent, func(b *testing.B) {
			q := query(b, agent)
			var last string
			for n := range transcripts {
				last = converse(b, q, n, hour(1), hour(2), turns)
			}
			must(b, os.Truncate(last, 1<<30))
			b.ReportAllocs()
			before := cpuTime(b)
			for b.Loop() {
				if got := len(Candidates(q)); got != transcripts {
					b.Fatalf("found %d", got)
				}
			}
			b.ReportMetric(float64((cpuTime(b)-before).Milliseconds())/float64(b.N), "cpu-ms/op")
		})
	}
}

func cpuTime(b *testing.B) time.Duration {
	var used syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}
