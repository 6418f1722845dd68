package search

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/paneward/paneward/app/internal/search/words"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// home is a scratch machine. Its conversations are known by small numbers.
type home struct {
	Place
	t *testing.T
}

func newHome(t *testing.T) *home {
	dir := t.TempDir()
	return &home{Place{Host: hooks.Host{Home: dir, StateDir: filepath.Join(dir, "state")}, Path: filepath.Join(dir, "cache/index.db")}, t}
}

func (h *home) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func id(n int) string { return fmt.Sprintf("%08d-0000-4000-8000-000000000000", n) }

func key(n int) journal.Key { return journal.Key{Agent: "claude", ID: id(n)} }

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func says(text string) string {
	return `{"type":"user","message":{"role":"user","content":` + quote(text) + `},"entrypoint":"cli","cwd":"/work/shop","gitBranch":"drop-legacy"}` + "\n"
}

func replies(text string) string {
	return `{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":` + quote(text) + `}]}}` + "\n"
}

func runs(command, output string) string {
	return `{"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":` + quote(command) + `}}]}}` + "\n" +
		`{"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t","content":` + quote(output) + `}]}}` + "\n"
}

// filler parts two messages by more than a passage.
func filler() string { return replies(strings.Repeat("and so on ", passageBytes/5)) }

func (h *home) path(n int) string {
	return filepath.Join(h.Host.Home, ".claude/projects/-work-shop", id(n)+".jsonl")
}

func (h *home) writeFile(path string, lines ...string) {
	h.t.Helper()
	h.must(os.MkdirAll(filepath.Dir(path), 0o700))
	h.must(os.WriteFile(path, []byte(strings.Join(lines, "")), 0o600))
}

// converse writes conversation n, which was last active n hours ago.
func (h *home) converse(n int, lines ...string) {
	h.t.Helper()
	h.writeFile(h.path(n), lines...)
	then := time.Now().Add(-time.Duration(n) * time.Hour)
	h.must(os.Chtimes(h.path(n), then, then))
}

func (h *home) append(path string, lines ...string) {
	h.t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	h.must(err)
	_, err = file.WriteString(strings.Join(lines, ""))
	h.must(errors.Join(err, file.Close()))
}

func (h *home) open() *Index {
	h.t.Helper()
	ix, err := h.Open()
	h.must(err)
	h.t.Cleanup(func() { _ = ix.Close() })
	return ix
}

func (h *home) ask(r Request) []Hit {
	h.t.Helper()
	h.must(h.Update())
	ix := h.open()
	defer ix.Close()
	hits, err := ix.Search(context.Background(), r)
	h.must(err)
	return hits
}

func (h *home) search(query string) []Hit {
	h.t.Helper()
	return h.ask(Request{Query: words.Parse(query), Limit: 10})
}

func numbers(hits []Hit) (found []int) {
	for _, hit := range hits {
		var n int
		_, _ = fmt.Sscanf(hit.ID, "%d-", &n)
		found = append(found, n)
	}
	return found
}

// finds updates the index, and expects these conversations in this order.
func (h *home) finds(query string, want ...int) {
	h.t.Helper()
	if got := numbers(h.search(query)); !slices.Equal(got, want) {
		h.t.Errorf("%q finds %v, want %v", query, got, want)
	}
}

func (h *home) count(table string) (count int) {
	h.t.Helper()
	ix := h.open()
	defer ix.Close()
	h.must(ix.db.QueryRow(`SELECT count(*) FROM ` + table).Scan(&count))
	return count
}

func TestWhatWasSaidIsFoundAndWhatToolsPrintedIsNot(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("Fix the checkout"), runs("sed -i s/x/y/ src/cart.py", "printed"), replies("It rounds half to even.\nSee parse_row(line)."),
		`{"type":"attachment","attachment":{"content":"boilerplate"}}`+"\n", `{"type":"ai-title","aiTitle":"Banker's arithmetic"}`+"\n")
	h.converse(2, says("修复数据库连接"), replies("แก้ไขฐานข้อมูลแล้ว, x => y"))
	h.converse(3, strings.Replace(says("checkout in print mode"), `"cli"`, `"sdk-cli"`, 1))
	for _, query := range []string{"check", "ROUND", `"half to even"`, "parse_row(", "cart.py", "banker", "checkout shop legacy"} {
		h.finds(query, 1)
	}
	for _, query := range []string{"数据库", "ข้อมูล", "=>"} {
		h.finds(query, 2)
	}
	h.finds("drop-legacy", 1, 2)
	h.finds("", 1, 2)
	for _, query := range []string{"printed", "boilerplate", "heckout", `"even to half"`, "checkout 数据库"} {
		h.finds(query)
	}
	want := Hit{Key: key(1), Title: "Banker's arithmetic", Dir: "/work/shop", Branch: "drop-legacy", Snippet: "See parse_row(line)."}
	if got := h.search("parse_row")[0]; got.Key != want.Key || got.Title != want.Title || got.Dir != want.Dir || got.Branch != want.Branch || got.Snippet != want.Snippet {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if info, err := os.Stat(h.Path); err != nil || info.Mode() != 0o600 {
		t.Errorf("the index is %v, %v", info, err)
	}
}

func TestAQueryIsNeverSyntax(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("alpha"))
	h.converse(2, says(`alpha OR beta NEAR(x, y) list:z -w ^v u* {a b} '; DROP TABLE texts; --`))
	for _, query := range []string{"alpha OR beta", "NEAR(x, y)", "list:z", "alpha -w", "^v", "u*", "{a b}", `"alpha OR`, "'; DROP TABLE texts; --"} {
		h.finds(query, 2)
	}
	for _, query := range []string{"alpha NOT beta", "al*", "\xff\xfe", strings.Repeat("a_b ", 5000), strings.Repeat("a_b_", 5000)} {
		h.finds(query)
	}
}

func TestTermsMayLieFarApartHoweverCommonTheyAre(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("hello"), strings.Repeat(filler(), 600), strings.Repeat(replies(strings.Repeat("often ", passageBytes/5)), 600))
	h.converse(2, says("hello"), filler(), replies("seldom"))
	h.converse(3, says("hello"), replies("often"), filler(), replies("seldom"), filler(), replies("scarce"))
	h.finds("seldom scarce", 3)
	h.finds("often seldom", 3)
	h.finds("often so", 3, 1)
}

func TestRecentAndRelevantComeFirst(t *testing.T) {
	h := newHome(t)
	for n := 1; n <= 2*fewestRanked; n++ {
		h.converse(n, says("hello"), replies("some rounding"))
	}
	h.converse(5, says("the rounding is off"), replies("so it is"))
	h.finds("rounding", 5, 1, 2, 3, 4, 6, 7, 8, 9, 10)

	h.append(h.path(2*fewestRanked), replies("more rounding"))
	h.finds("rounding", 5, 2*fewestRanked, 1, 2, 3, 4, 6, 7, 8, 9)
}

func TestAQueryThatIsTypedFindsWhatItWouldAfresh(t *testing.T) {
	h := newHome(t)
	for n := 1; n <= 3*fewestRanked; n++ {
		h.converse(n, says("hello"), replies([]string{"rounding errors", "rounding error", "rounds off"}[n%3]))
	}
	h.must(h.Update())
	typing := h.open()
	found := func(ix *Index, query string) []int {
		hits, err := ix.Search(t.Context(), Request{Query: words.Parse(query), Limit: fewestRanked})
		h.must(err)
		return slices.Sorted(slices.Values(numbers(hits)))
	}
	for _, query := range []string{"r", "round", "roundi", "rounding", "rounding errors", "rounding error", `"rounding error`, `"rounding error"`, `"rounding errors`, "rounds", "ro"} {
		guesses, err := typing.Guess(t.Context(), query[:len(query)-1])
		h.must(err)
		for _, guess := range guesses {
			found(typing, guess)
		}
		if got, want := found(typing, query), found(h.open(), query); !slices.Equal(got, want) || len(got) != fewestRanked {
			t.Errorf("%q finds %v, want %v", query, got, want)
		}
	}
}

func TestASearchKeepsToAnAgentOrAFolder(t *testing.T) {
	h := newHome(t)
	for n, dir := range []string{"/work/shop", "/work/shop/api", "/work/shopping"} {
		h.converse(n+1, strings.Replace(says("hello"), "/work/shop", dir, 1))
	}
	for _, c := range []struct {
		agent, dir string
		want       []int
	}{{"", "/work/shop", []int{1, 2}}, {"claude", "/", []int{1, 2, 3}}, {"codex", "", nil}} {
		if got := numbers(h.ask(Request{Query: words.Parse("hello"), Agent: c.agent, Dir: c.dir, Limit: 9})); !slices.Equal(got, c.want) {
			t.Errorf("%+v finds %v", c, got)
		}
	}
}

func TestAnUpdateGoesOnFromWhereTheLastStopped(t *testing.T) {
	h := newHome(t)
	half := replies("finally")
	h.converse(1, says("hello"), filler(), replies("first"), filler(), "not json\n", `{"type":"new-kind","text":"unknown"}`+"\n", half[:40])
	h.finds("first", 1)
	h.finds("finally")

	// Were the earlier bytes read again, this edit in their middle would show.
	text, err := os.ReadFile(h.path(1))
	h.must(err)
	h.writeFile(h.path(1), strings.Replace(string(text), "first", "other", 1), half[40:])
	if hits, _, err := h.open().SearchNow(t.Context(), Request{Query: words.Parse("finally"), Limit: 1}, nil); len(hits) != 1 || err != nil {
		t.Fatalf("one new line was not caught up with: %v", err)
	}
	h.finds("first finally", 1)
	h.finds("other")
}

func TestAFileThatShrankOrWasReplacedOrMovedIsFollowed(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("hello"), replies("before"))
	h.finds("before", 1)
	h.converse(1, says("hello"))
	h.finds("before")
	h.converse(1, says("howdy"))
	h.finds("hello")
	h.converse(1, says("another beginning"), replies("and longer"))
	h.finds("howdy")
	h.finds("another", 1)

	moved := filepath.Join(h.Host.Home, ".claude/projects/-elsewhere")
	h.must(os.Rename(filepath.Dir(h.path(1)), moved))
	if source, _ := h.search("longer")[0].Source(); filepath.Dir(source.Path) != moved || h.count("passages") != 2 {
		t.Errorf("it is at %s, in %d passages", source.Path, h.count("passages"))
	}
	h.must(os.RemoveAll(moved))
	h.finds("longer")
	if left := h.count("texts") + h.count("conversations"); left != 0 {
		t.Errorf("%d rows are left of it", left)
	}
}

func TestALineOf50MBHidesNothingAroundIt(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("before"), runs("cat big", strings.Repeat("x", 50e6)), replies("after"))
	h.finds("before big after", 1)
}

func TestAMessageThatIsWrittenAgainCountsOnce(t *testing.T) {
	h := newHome(t)
	path := filepath.Join(h.Host.Home, ".gemini/tmp/shop/chats/session-2026-12-25T10-00-"+id(1)[:8]+".jsonl")
	h.writeFile(path, `{"sessionId":"`+id(1)+`","kind":"main"}`+"\n", `{"id":"a","type":"user","content":[{"text":"hello"}]}`+"\n",
		`{"id":"b","type":"gemini","content":"draft"}`+"\n")
	h.finds("draft", 1)
	h.append(path, `{"id":"b","type":"gemini","content":"final"}`+"\n")
	h.finds("hello final", 1)
	h.finds("draft")
}

func TestAnIDIsReadFromItsFileOnlyOnceThatHasChanged(t *testing.T) {
	h := newHome(t)
	path := filepath.Join(h.Host.Home, ".gemini/tmp/shop/chats/session-2026-12-25T10-00-"+id(1)[:8]+".jsonl")
	write := func(n int, when time.Time) {
		h.writeFile(path, `{"sessionId":"`+id(n)+`","kind":"main"}`+"\n", `{"id":"a","type":"user","content":[{"text":"hello"}]}`+"\n")
		h.must(os.Chtimes(path, when, when))
	}
	then := time.Now().Add(-time.Hour)
	write(1, then)
	h.finds("hello", 1)
	write(2, then) // of the same size and time
	h.finds("hello", 1)
	write(2, then.Add(time.Second))
	h.finds("hello", 2)
}

func TestAnOpenIndexSeesPassagesThatWereReplaced(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("hello"), replies("it rounds up"))
	h.finds("rounds", 1)
	ix := h.open()
	for _, said := range []string{"it rounds up", "it rounds down"} {
		h.converse(1, says("hello"), replies(said))
		h.must(h.Update())
		hits, err := ix.Search(t.Context(), Request{Query: words.Parse("rounds"), Limit: 1})
		if err != nil || len(hits) != 1 || hits[0].Snippet != said {
			t.Fatalf("after %q it finds %+v, %v", said, hits, err)
		}
	}
}

func TestOfTwoCopiesTheLaterCountsAndTheOtherIsNoWork(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("hello"), replies("original"))
	h.finds("original", 1)
	copied := filepath.Join(h.Host.Home, ".claude/projects/-copy", id(1)+".jsonl")
	h.writeFile(copied, says("hello"), replies("duplicate"))
	for _, c := range []struct {
		modified     time.Time
		shows, hides string
	}{{time.Now().AddDate(-1, 0, 0), "original", "duplicate"}, {time.Now().Add(time.Minute), "duplicate", "original"}} {
		h.must(os.Chtimes(copied, c.modified, c.modified))
		h.finds(c.shows, 1)
		h.finds(c.hides)
		if b, err := h.open().survey(nil, nil); !b.empty() || err != nil {
			t.Errorf("with the %s indexed, there is still %+v, %v", c.shows, b, err)
		}
	}
	h.must(os.Remove(copied))
	h.finds("original", 1)
}

func TestASearchFollowsADeletedTranscriptToPanewardsCopy(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("hello"))
	h.finds("hello", 1)
	h.writeFile(filepath.Join(h.Host.StateDir, "kept/claude", id(1), h.path(1)), says("hello"), replies("later"))
	h.must(os.Remove(h.path(1)))
	if hits, _, err := h.open().SearchNow(t.Context(), Request{Query: words.Parse("later"), Limit: 1}, nil); len(hits) != 1 || err != nil {
		t.Errorf("it finds %+v, %v", hits, err)
	}
}

func TestAFolderThatCannotBeReadIsNoDeletion(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("hello"))
	h.finds("hello", 1)
	// A link to itself stops root too.
	projects := filepath.Join(h.Host.Home, ".claude/projects")
	h.must(errors.Join(os.Rename(projects, projects+".away"), os.Symlink(projects, projects)))
	h.finds("hello", 1)
	if _, problems, err := h.open().SearchNow(t.Context(), Request{Limit: 1}, nil); err != nil || len(problems) != 1 || !strings.Contains(problems[0], projects) {
		t.Errorf("it tells of %q, %v", problems, err)
	}
}

func TestAKeptTranscriptStaysUntilPanewardLetsGo(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("hello"))
	kept := filepath.Join(h.Host.StateDir, "kept/claude", id(1))
	h.writeFile(filepath.Join(kept, h.path(1)), says("hello"))
	h.must(os.Remove(h.path(1)))
	h.finds("hello", 1)
	h.must(os.RemoveAll(kept))
	h.finds("hello")
}

func TestAStoreThatOneShellNamedIsSearchedFromAnother(t *testing.T) {
	h := newHome(t)
	work := filepath.Join(h.Host.Home, "work")
	h.writeFile(filepath.Join(work, "projects/-work-shop", id(1)+".jsonl"), says("hello"))
	h.finds("hello")
	h.Host.Env = []string{"CLAUDE_CONFIG_DIR=" + work}
	h.finds("hello", 1)
	h.Host.Env = nil
	h.finds("hello", 1)
	s, err := h.Stores().Find(key(1))[0].Session()
	if h.must(err); s.Launch.Env["CLAUDE_CONFIG_DIR"] != work || s.Launch.Dir != "/work/shop" {
		t.Errorf("it would be resumed as %+v", s.Launch)
	}
}

func TestWhatIsForgottenLeavesTheFileAndStaysOutOfTheNext(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("hello zyxwvutsrq"))
	h.converse(2, says("hello"))
	holds := func() bool {
		files, _ := filepath.Glob(h.Path + "*")
		return slices.ContainsFunc(files, func(path string) bool {
			content, _ := os.ReadFile(path)
			return bytes.Contains(content, []byte("xwvutsr"))
		})
	}
	if h.finds("hello", 1, 2); !holds() {
		t.Fatal("the word cannot be seen in the file, so this test proves nothing")
	}
	if h.must(h.Forget(key(1))); holds() {
		t.Error("the word is still in the file")
	}
	h.finds("hello", 2)
	h.must(h.Discard())
	h.finds("hello", 2)
}

func TestADamagedIndexIsBuiltAnew(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":   func([]byte) []byte { return nil },
		"cut short": func(file []byte) []byte { return file[:len(file)/2] },
		"garbage":   func(file []byte) []byte { return bytes.Repeat([]byte("junk"), len(file)/4) },
		"zeroed":    func(file []byte) []byte { return append(file[:16384], make([]byte, len(file)-16384)...) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.converse(1, says("hello"))
			h.finds("hello", 1)
			file, err := os.ReadFile(h.Path)
			h.must(errors.Join(err, os.WriteFile(h.Path, damage(file), 0o600)))
			h.finds("hello", 1)
		})
	}
}

func TestTwoUpdatesAtOnceIndexEverythingOnce(t *testing.T) {
	h := newHome(t)
	const count = 200
	for n := 1; n <= count; n++ {
		h.converse(n, says("hello"))
	}
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			if err := h.Update(); err != nil {
				t.Error(err)
			}
		})
	}
	if both.Wait(); h.count("conversations") != count || h.count("passages") != 2*count {
		t.Errorf("%d conversations are in %d passages", h.count("conversations"), h.count("passages"))
	}
}

func TestTheNextKeyIsGuessedFromWhatWasSaid(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("round up"), replies("round up, Rounding, rounding, rounding, around"))
	h.converse(2, says("rounds"), replies("round down"))
	h.must(h.Update())
	ix := h.open()
	for typed, want := range map[string][]string{
		"rou":     {"roun"},
		"round":   {"round ", "roundi", "rounds"},
		`"round `: {`"round u`, `"round d`},
		"down ro": {"down rou"},
		"xyz":     nil,
	} {
		if got, err := ix.Guess(t.Context(), typed); err != nil || !slices.Equal(got, want) {
			t.Errorf("after %q it guesses %q, %v, want %q", typed, got, err, want)
		}
	}
	for _, typed := range []string{"", "up "} {
		if got, err := ix.Guess(t.Context(), typed); err != nil || !slices.Contains(got, typed+"a") {
			t.Errorf("after %q it guesses %q, %v", typed, got, err)
		}
	}
}

func TestALongConversationHidesNoneBehindIt(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("so =>"))
	h.converse(2, says("so =>"), strings.Repeat(replies(strings.Repeat("so => ", passageBytes/5)), 200))
	h.converse(3, says("so =>"))
	for _, query := range []string{"so", `"so"`, "=>"} {
		if got := slices.Sorted(slices.Values(numbers(h.search(query)))); !slices.Equal(got, []int{1, 2, 3}) {
			t.Errorf("%q finds %v", query, got)
		}
	}
}

func TestTermsThatAreAllCommonAreFoundApart(t *testing.T) {
	h := newHome(t)
	often := func(word string) string { return strings.Repeat(replies(strings.Repeat(word+" ", passageBytes/4)), 5) }
	for n := 1; n <= 220; n++ {
		h.converse(n, says("hello"), often([]string{"left", "right"}[n%2]))
	}
	h.converse(221, says("hello"), often("left"), often("right"))
	h.finds("left right", 221)
}

func TestAnOpenIndexSeesThatAConversationWasForgotten(t *testing.T) {
	h := newHome(t)
	for n := 1; n <= fewestRanked; n++ {
		h.converse(n, says("hello"))
	}
	h.must(h.Update())
	ix := h.open()
	for _, want := range []int{fewestRanked, fewestRanked - 1} {
		if hits, err := ix.Search(t.Context(), Request{Query: words.Parse("hello"), Limit: fewestRanked}); err != nil || len(hits) != want {
			t.Fatalf("it finds %d, %v, want %d", len(hits), err, want)
		}
		h.must(h.Forget(key(1)))
	}
}

// watcher is a Lister that is told of changes.
type watcher struct {
	walker
	revision int
	listed   atomic.Int32
}

func (w *watcher) Revision(hooks.Store) int { return w.revision }

func (w *watcher) TranscriptsExcept(store hooks.Store, known func(hooks.Transcript) bool) ([]hooks.Transcript, error) {
	w.listed.Add(1)
	return w.walker.TranscriptsExcept(store, known)
}

func TestAStoreIsListedAgainOnlyOnceItOrTheIndexHasChanged(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("hello"))
	h.converse(2, says("hello"))
	h.must(h.Update())
	ix, w := h.open(), &watcher{revision: 1}
	ix.Lister = w
	expect := func(listed bool, want ...int) {
		t.Helper()
		hits, _, err := ix.SearchNow(t.Context(), Request{Query: words.Parse("zebra"), Limit: 2}, nil)
		if count := w.listed.Swap(0); err != nil || !slices.Equal(numbers(hits), want) || listed != (count > 0) {
			t.Fatalf("with %d stores listed it finds %v, %v, want %v", count, numbers(hits), err, want)
		}
	}
	expect(true)
	expect(false)
	h.append(h.path(1), replies("zebra"))
	w.revision++
	expect(true, 1)
	expect(true, 1)
	expect(false, 1)
}

func TestASearchThatNobodyWaitsForStops(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("hello"))
	h.must(h.Update())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := h.open().SearchNow(ctx, Request{Query: words.Parse("hello"), Limit: 1}, nil); !errors.Is(err, context.Canceled) || Unusable(err) {
		t.Errorf("it ends in %v", err)
	}
}

func TestASearchIsFreshThoughAnotherProcessCatchesUpDuringIt(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("hello"))
	h.must(h.Update())
	ix := h.open()
	for n := range 50 {
		word := fmt.Sprintf("word%dx", n)
		h.append(h.path(1), replies(word))
		updated := make(chan error)
		go func() { updated <- h.Update() }()
		for behind := true; behind; {
			hits, _, err := ix.SearchNow(t.Context(), Request{Query: words.Parse(word), Limit: 1}, nil)
			if behind = errors.Is(err, ErrBehind); !behind && (err != nil || len(hits) != 1) {
				t.Errorf("%q finds %+v, %v", word, hits, err)
			}
		}
		h.must(<-updated)
	}
}

func TestTokensThatAreLeftOutOfALookUpStillCount(t *testing.T) {
	h := newHome(t)
	h.converse(1, says("so a so seldom one.two.three.four.five.six"))
	h.converse(2, says("a seldom so one.two.three.four.five.sex"), strings.Repeat(filler(), 1000))
	for _, query := range []string{`"so seldom"`, `"a so"`, "one.two.three.four.five.six"} {
		h.finds(query, 1)
	}
	h.finds(`"and so on"`, 2)
	ix := h.open()
	h.must(ix.find(t.Context(), Request{}, func(f *finder) error {
		if got, want := f.expression(words.Parse(`an "so" "seldom"`)), f.expression(words.Parse(`"seldom"`)); got != want {
			t.Errorf("it looks up %q, want %q", got, want)
		}
		return nil
	}))
}
