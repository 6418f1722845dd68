package e2e

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
	"github.com/paneward/paneward/pane/proc"
)

// found is one entry of search.
type found struct {
	rig.Session
	Title   string `json:"title"`
	Snippet string `json:"snippet"`
}

func searchFor(m *rig.Machine, args ...string) []found {
	return rig.JSON[[]found](m, append([]string{"search"}, args...)...)
}

// heldBefore has an agent hold a conversation in a terminal of which paneward knows nothing.
func heldBefore(m *rig.Machine, agent, mark string) (id string) {
	term := m.OpenShell()
	id = term.Converse(agent, mark)
	term.Enter("/exit")
	term.ExpectMatch(regexp.QuoteMeta(rig.Prompt) + `\s*$`)
	term.HangUp()
	return id
}

// writeConversation stores one for Claude Code in the project. A text that starts with "$ " is a command, whose output follows.
func writeConversation(m *rig.Machine, n int, texts ...string) (id string) {
	id = fmt.Sprintf("%08d-0000-4000-8000-000000000000", n)
	var lines strings.Builder
	for i, text := range texts {
		role, content := "assistant", `[{"type":"text","text":`+script.Quote(text)+`}]`
		if command, ok := strings.CutPrefix(text, "$ "); ok {
			content = `[{"type":"tool_use","id":"t","name":"Bash","input":{"command":` + script.Quote(command) + `}}]`
		} else if i == 0 {
			role, content = "user", script.Quote(text)
		} else if strings.HasPrefix(texts[i-1], "$ ") {
			role, content = "user", `[{"type":"tool_result","tool_use_id":"t","content":`+script.Quote(text)+`}]`
		}
		fmt.Fprintf(&lines, `{"type":%q,"message":{"role":%[1]q,"content":%s},"entrypoint":"cli","cwd":%q,"gitBranch":"main"}`+"\n", role, content, m.Project)
	}
	m.WriteFile(".claude/projects/-project/"+id+".jsonl", lines.String())
	return id
}

func TestAConversationFromBeforePanewardIsFoundPrintedAndResumed(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	id := heldBefore(m, "claude", "old")
	heldBefore(m, "gemini", "other")
	got := searchFor(m, "seen=old")
	want := found{rig.Session{Agent: "claude", ID: id, State: "ended", Resumable: true, Cwd: m.Project}, "hello MARK-old", "REPLY1 seen=old"}
	if len(got) == 1 {
		want.LastActive = got[0].LastActive
	}
	if !slices.Equal(got, []found{want}) || len(m.Sessions()) > 0 {
		t.Fatalf("found %+v, want %+v", got, want)
	}
	if text := m.Run("transcript", "claude", id[:8]); text != "## User\n\nhello MARK-old\n\n## Claude Code\n\nREPLY1 seen=old" {
		t.Errorf("the transcript is %q", text)
	}

	term := m.OpenShell()
	term.Enter("paneward restore claude " + id[:8])
	term.Expect("--resume "+id, "seen=old")
	term.Say("again MARK-new", "old", "new")
	if got := searchFor(m, "mark-new"); len(got) != 1 || got[0].State != "live" {
		t.Errorf("once resumed it is %+v", got)
	}
}

func TestSearchingAsYouTypeGoesToALivePaneAndResumesAnyOther(t *testing.T) {
	o := newOffice(t, 1, 1)
	old := heldBefore(o.Machine, "claude", "old")
	term := o.Open()
	term.Chord("f")
	term.Expect("hello MARK-old", "hello MARK-p1", "hello MARK-p2")
	term.Type("seen=p2")
	term.ExpectGone("hello MARK-old")
	term.Expect("REPLY1 seen=p2", "go to its pane")
	term.Press("enter")
	o.ExpectFocus("p2")

	term.Chord("f")
	term.Type("seen=old\r") // with no wait for the results
	term.Expect("--resume "+old, "seen=old")
	o.ExpectSession(old, "live")
}

func TestAnAgentThatHasNotToldItsIDIsReadAndIsNotResumedASecondTime(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Open()
	id := term.Converse("gemini", "a") // with no hooks installed
	rig.Eventually(t, "it to be seen", func() bool { return m.Pane("p1").Info().Agent.Kind == "gemini" })
	term.Chord("v")
	term.Expect("hello MARK-a · Gemini CLI")
	if r := m.Try("restore", "gemini", id); r.Code != 1 || !strings.Contains(r.Stderr, "p1") {
		t.Errorf("restore gave %+v", r)
	}
	term.Chord("c")
	term.ExpectKeyboard("p2")
	term.Chord("f")
	term.Expect("tab read")
	term.Press("enter")
	m.ExpectFocus("p1")
	m.ExpectShape("w1 [p1]", "w2 [p2]")
}

func TestTheReaderOpensAtTheMatchAndKeepsEscapeSequencesAsText(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	texts := []string{"Fix the checkout", "$ make test", "42 tests ran"}
	for n := range 60 {
		texts = append(texts, fmt.Sprint("Step number ", n))
	}
	const said = "It rounds half to even \x1b]0;taken over\a\x1b[2J now"
	id := writeConversation(m, 1, slices.Insert(texts, 30, said)...)
	term := m.Open()
	term.Chord("f")
	term.Type(`"half to even"`)
	term.Expect("It rounds half to even \ufffd]0;taken over")
	term.Press("tab")
	term.Expect("Step number 26", "> It rounds half to even \ufffd]0;taken over")
	term.Press("y")
	term.ExpectClipboard(said)

	term.Press("g")
	term.Expect("▸ 1 tool call: Bash make test")
	term.ExpectGone("42 tests ran")
	term.Type("/42 tests\r")
	term.ExpectMatch(`> +42 tests ran`)
	term.Press("esc")
	term.Expect("─ Search ─", `/ "half to even"`, "Fix the checkout")

	for _, args := range [][]string{{"search", "rounds"}, {"search", "rounds", "--json"}, {"transcript", "claude", id}, {"transcript", "claude", id, "--json"}} {
		if text := m.Run(args...); strings.ContainsAny(text, "\x1b\a") || !strings.Contains(text, "taken over") || strings.Contains(text, "42 tests") {
			t.Errorf("%q prints %q", args, text)
		}
	}
	if strings.Contains(term.Title(), "taken over") {
		t.Error("a transcript has set the terminal's title")
	}
}

func TestAPanesConversationIsReadAndForkedAndTheOriginalStays(t *testing.T) {
	o := newOffice(t, 1)
	before := o.ReadFile(o.transcript("p1"))
	term := o.OpenWindow(rig.Window{Cols: 170, Rows: 40})
	term.Chord("v")
	term.Expect("hello MARK-p1 · Claude Code", "y copy")
	term.Press("f")
	term.Expect("Fork with Claude Code")
	term.Press("enter", "enter")
	term.Expect("--fork-session")
	fork := o.Pane("p2")
	fork.Say("more MARK-b", "p1", "b")
	o.ExpectShape("w1 [p1 p2]")
	if last := o.Run("transcript", "p2", "--last"); last != script.Reply("p1", "b") || fork.SessionID() == o.ids["p1"] {
		t.Errorf("the fork is session %s, and said %q", fork.SessionID(), last)
	}
	if o.ReadFile(o.transcript("p1")) != before || o.Session(o.ids["p1"]).State != "live" {
		t.Error("the original has changed")
	}

	forked := fork.SessionID()
	o.AwaitSaved(2)
	o.crashToPicker().Press("enter")
	fork.Expect("--resume "+forked, "seen=p1,b")
	if starts := o.StartsOf(forked); slices.Contains(starts[len(starts)-1].Args, "--fork-session") {
		t.Errorf("after a crash it was forked again: %+v", starts)
	}
}

func TestAHandOffGivesTheGoalTheTurnsAndTheDiffToAnAgentInANewTask(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InitRepository("project")
	id := writeConversation(m, 1, "Fix the checkout", "$ make test", "42 tests ran", "Refunds are left to do")
	m.WriteFile("project/cart.py", "round_half_even\n")
	r := m.Try("fork", "claude", id, "--agent", "gemini", "--task", "second")
	if r.Code != 0 || !strings.Contains(r.Stderr, "uncommitted changes stay in") {
		t.Fatalf("got %+v", r)
	}
	p := m.Pane(strings.TrimSpace(r.Stdout))
	p.Expect("Take over from Claude Code", script.Reply())
	if info := p.Info(); info.Cwd != m.Task("second").Path || info.Agent.Kind != "gemini" {
		t.Errorf("its pane is %+v", info)
	}
	files, _ := filepath.Glob(filepath.Join(m.State().Path, "handoffs/claude", id, "*"))
	if info, err := os.Stat(files[0]); err != nil || info.Mode() != 0o600 || !strings.Contains(m.Run("transcript", p.ID), files[0]) {
		t.Fatalf("the file is %v, %v", info, err)
	}
	expectOutput(t, m.ReadFile(files[0]), "# Goal\n\nFix the checkout", "Bash: `make test`", "Refunds are left to do", "+round_half_even")

	m.Run("forget", "claude", id)
	if _, err := os.Stat(files[0]); err == nil || len(searchFor(m, "refunds")) > 0 {
		t.Error("forget has left the hand-off, or the conversation in the index")
	}
}

func TestAnAgentWithNoForkHandsOffToItselfAndSaysSo(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	r := m.Try("fork", "copilot", heldBefore(m, "copilot", "old"))
	if r.Code != 0 || !strings.Contains(r.Stderr, "this is a hand-off") {
		t.Fatalf("got %+v", r)
	}
	m.Pane(strings.TrimSpace(r.Stdout)).Expect("Take over from Copilot CLI", script.Reply())
}

func TestAForgottenConversationComesBackOnceItIsResumed(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	id := heldBefore(m, "claude", "old")
	m.Run("forget", "claude", id)
	if got := searchFor(m, "hello"); len(got) > 0 {
		t.Fatalf("found %+v", got)
	}
	m.NewWorkspace("--", "paneward", "restore", "claude", id).Expect("seen=old")
	if got := searchFor(m, "hello"); len(got) != 1 {
		t.Errorf("found %+v", got)
	}
}

func TestAKilledIndexerAndADamagedIndexEndInRightResults(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	const count = 60
	for n := range count {
		writeConversation(m, n, "hello", "$ cat log", strings.Repeat("a line of output\n", 60e3), fmt.Sprint("reply", n))
	}
	expectAll := func() {
		t.Helper()
		if got := searchFor(m, "hello", "reply", "--limit", "999"); len(got) != count {
			t.Fatalf("found %d conversations, want %d", len(got), count)
		}
	}
	m.Run("search", "hello", "--no-wait")
	rig.Eventually(t, "the indexer to have written something", func() bool {
		log, err := os.Stat(m.State().SearchIndex() + "-wal")
		return err == nil && log.Size() > 100e3 || len(running(m, "index")) == 0
	})
	for _, id := range running(m, "index") {
		_ = proc.Signal(id, syscall.SIGKILL) // on a quick machine it may just have finished
	}
	expectAll()

	m.WriteFile(m.State().SearchIndex(), "not a database, and long enough to be taken for one "+strings.Repeat("x", 1000))
	expectAll()
	m.WriteFile(m.State().SearchIndex(), "")
	term := m.Open()
	term.Chord("f")
	term.Type("reply17")
	term.Expect("00000017-0000")
}

func TestTheDialogRebuildsAnIndexThatAGuessFindsDamaged(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	writeConversation(m, 1, "hello", "zebra")
	writeConversation(m, 2, "howdy")
	searchFor(m, "hello")
	db, err := sql.Open("sqlite", m.State().SearchIndex())
	if err == nil {
		_, err = db.ExecContext(t.Context(), `UPDATE tokens_data SET block = x'ffffffffffffffffffffffff' WHERE id > 10`)
	}
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	term := m.Open()
	term.Chord("f")
	rig.Eventually(t, "the index to be discarded", func() bool {
		_, err := os.Stat(m.State().SearchIndex())
		return err != nil
	})
	term.Type("zeb")
	term.Expect("zebra")
}

func TestTheNextKeyDropsAConversationThatWasForgottenInThePause(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	id := writeConversation(m, 1, "zebra secret")
	writeConversation(m, 2, "hello")
	term := m.Open()
	term.Chord("f")
	term.Expect("zebra secret", "hello")
	term.Type("ze")
	term.ExpectGone("hello")
	m.Run("forget", "claude", id)
	term.Type("b")
	term.Expect("No conversation matches.")
}

// running lists the processes of one of paneward's hidden commands.
func running(m *rig.Machine, command string) (ids []proc.ID) {
	for _, p := range m.Processes() {
		if argv, _ := proc.Argv(p.ID.PID); len(argv) > 1 && argv[1] == command {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

func TestSearchTranscriptAndForkRefuseWhatTheyCannotDo(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	id := writeConversation(m, 1, "hello")
	writeConversation(m, 2, "hello")
	shell := m.NewWorkspace()
	for _, c := range []struct {
		args string
		code int
		says string
	}{
		{"search", 2, "missing QUERY"},
		{"search x --limit 0", 2, "--limit"},
		{"search x --agent nobody", 2, "unknown agent"},
		{"transcript claude 0000", 1, "give more of it"},
		{"transcript claude 9", 1, "there is no claude session"},
		{"transcript claude " + id + " --last", 1, "has not replied"},
		{"transcript " + shell.ID, 1, "carries no session"},
		{"fork " + shell.ID, 1, "carries no session"},
		{"fork claude " + id + " --agent nobody", 2, "unknown agent"},
		{"fork claude " + id + " --cwd missing", 1, "there is no folder"},
		{"fork claude " + id + " --task x", 1, "git"},
	} {
		if r := m.Try(strings.Fields(c.args)...); r.Code != c.code || !strings.Contains(r.Stderr, c.says) {
			t.Errorf("%s gave %+v", c.args, r)
		}
	}
	m.ExpectShape("w1 [p1]")
}

// The pictures are for people to look at, and docs/search.svg is one of them.
func TestPicturesOfSearch(t *testing.T) {
	if os.Getenv("PANEWARD_TEST_SHOTS") == "" {
		t.Skip("it only takes pictures")
	}
	m := rig.New(t)
	for n, texts := range [][]string{
		{"Fix checkout rounding", "I'll look at how totals are computed.", "$ rg -n 'round' src/", "src/cart.py:41: return round(total, 2)", "$ make test", "41 passed, 1 failed",
			"Python's round() rounds half to even, so 2.675 becomes 2.67. The cart now uses Decimal with ROUND_HALF_UP, and all 42 tests pass."},
		{"Refunds are a cent short", "The refund is rounded for each line, and the charge only once for the order."},
		{"Paginate the orders", "$ sed -i 's/round_page/ceil_page/' api/orders.py", "", "Done."},
		{"Speed up the nightly export", "Each row makes a round trip to the database; one query with a join takes 4 s in place of 11 min."},
	} {
		id := writeConversation(m, 70352281+n*1234567, texts...)
		then := time.Now().Add(-time.Duration(1+n*n*40) * time.Hour)
		if err := os.Chtimes(m.Path(".claude/projects/-project/"+id+".jsonl"), then, then); err != nil {
			t.Fatal(err)
		}
	}
	for _, window := range []rig.Window{{Cols: 110, Rows: 18}, {Cols: 45, Rows: 20}} {
		term := m.OpenWindow(window)
		term.Chord("f")
		term.Type("round")
		term.Expect("round trip")
		term.Screenshot(fmt.Sprint("search-", window.Cols))
		term.Press("tab")
		term.Expect("2 tool calls")
		term.Screenshot(fmt.Sprint("reader-", window.Cols))
		term.Press("f")
		term.Expect("Hand off to", "esc cancel")
		term.Screenshot(fmt.Sprint("fork-", window.Cols))
	}
}
