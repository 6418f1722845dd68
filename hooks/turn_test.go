package hooks

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/paneward/paneward/journal"
)

// In each sample the real agent was given two pasted prompts, one that the API
// refused, one that the user cancelled, and one that ran a tool.
func recorded(t *testing.T, name string) journal.Session {
	path, err := filepath.Abs("testdata/turns/" + name + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return journal.Session{Key: journal.Key{Agent: name, ID: idA}, Transcript: path}
}

var beforeSamples = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

// outcomes gives each turn as the first word of its prompt and how it stands.
func outcomes(turns []Turn) (got []string) {
	for _, turn := range turns {
		outcome := turn.Reply
		switch {
		case !turn.Ended:
			outcome = "open " + turn.Reply
		case strings.Contains(turn.Failure, "mock failure"):
			outcome = "refused"
		case turn.Failure != "":
			outcome = turn.Failure
		}
		word, _, _ := strings.Cut(turn.Prompt, " ")
		got = append(got, word+": "+strings.TrimSpace(outcome))
	}
	return got
}

func TestTheTurnsOfEachRealTranscript(t *testing.T) {
	const ran = "RUN:: REPLY2 seen=a,b"
	first := []string{"one: REPLY1 seen=a", "big: REPLY2 seen=a,b", "FAILNOW: refused"}
	for name, rest := range map[string][]string{
		"claude":  {"SLOWLY: open", ran},
		"codex":   {"SLOWLY: " + Cancelled, ran},
		"gemini":  {"SLOWLY: " + Cancelled, ran},
		"copilot": {ran},
	} {
		s := recorded(t, name)
		turns := Host{}.TurnsFrom(s, "one MARK-a\n\ttwo  \n\nthree @README", beforeSamples)
		if diff := cmp.Diff(slices.Concat(first, rest), outcomes(turns)); diff != "" {
			t.Fatalf("%s: %s", name, diff)
		}
		if last := (Host{}).LastTurn(s); last != turns[len(turns)-1] {
			t.Errorf("%s: the last turn is %+v", name, last)
		}
		if again := (Host{}).TurnsFrom(s, "one MARK-a", turns[1].Began); again != nil {
			t.Errorf("%s: a prompt was answered by a turn from before it was sent: %+v", name, again[0])
		}
	}
}

func TestATurnIsOpenUntilItsLastLineIsWritten(t *testing.T) {
	for _, name := range []string{"claude", "codex", "gemini", "copilot"} {
		w, s := newWorld(t), recorded(t, name)
		text := string(orZero(os.ReadFile(s.Transcript)))
		s.Transcript = w.write("cut.jsonl", text[:strings.LastIndex(text, "REPLY2")])
		if turn := w.LastTurn(s); turn.Ended || !turn.Holds("RUN: touch") {
			t.Errorf("%s: %+v", name, turn)
		}
	}
}

func TestOpencodesTurnsAreFoundWithAndWithoutItsID(t *testing.T) {
	w := newWorld(t)
	db, err := sql.Open("sqlite", w.write(".local/share/opencode/opencode.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(string(orZero(os.ReadFile("testdata/turns/opencode.sql")))); err != nil {
		t.Fatal(err)
	}
	want := []string{"FAILNOW: refused", "SLOWLY: " + Cancelled, "RUN:: REPLY2 seen=a,b"}
	for _, key := range []journal.Key{{Agent: "opencode", ID: "ses_1"}, journal.Placeholder("opencode", "p1", journal.Process{PID: 1})} {
		s := journal.Session{Key: key, Launch: journal.Launch{Dir: project}}
		if diff := cmp.Diff(want, outcomes(w.TurnsFrom(s, "FAILNOW", beforeSamples))); diff != "" {
			t.Errorf("%s: %s", key.ID, diff)
		}
	}
}

func TestAnAgentWithNoIDIsToldFromItsNeighbourByThePrompt(t *testing.T) {
	w := newWorld(t)
	for id, word := range map[string]string{idA: "apples", idB: "pears"} {
		w.geminiChat(id, "main", `{"timestamp":"2026-12-25T19:10:00Z","type":"user","content":[{"text":"count `+word+`"}]}`,
			`{"timestamp":"2026-12-25T19:10:01Z","type":"gemini","content":"three `+word+`"}`)
	}
	s := journal.Session{Key: journal.Placeholder("gemini", "p1", journal.Process{PID: 1}), Launch: journal.Launch{Dir: project}}
	if diff := cmp.Diff([]string{"count: three pears"}, outcomes(w.TurnsFrom(s, "count pears", beforeSamples))); diff != "" {
		t.Error(diff)
	}
	if turns := w.TurnsFrom(s, "count", beforeSamples); turns != nil {
		t.Errorf("of two that hold the prompt, one was guessed: %+v", turns)
	}
	if turn := w.LastTurn(s); turn != (Turn{}) {
		t.Errorf("one of two conversations was guessed: %+v", turn)
	}
}

func TestAPastedPromptIsClaudesTitle(t *testing.T) {
	s := recorded(t, "claude")
	if got := newWorld(t).store("claude").Summary(s.ID, s.Transcript).Title; got != "one MARK-a two three @README" {
		t.Errorf("the title is %q", got)
	}
}

func TestAHookThatEndsATurnCarriesItsReplyBesideItsEvent(t *testing.T) {
	for _, name := range []string{"claude/Stop", "codex/Stop", "gemini/AfterAgent"} {
		kind, _, _ := strings.Cut(name, "/")
		report, _ := newWorld(t).shell.job(kind).hook(kind, sample(t, name))
		if report.Reply != "REPLY1 seen=a" || strings.Contains(fmt.Sprint(report.Event), "REPLY") {
			t.Errorf("%s: %+v", name, report)
		}
	}
}
