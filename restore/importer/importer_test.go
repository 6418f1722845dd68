package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/snapshot"
)

// must panics on an error, which fails the test with the caller's line in the trace.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func wantSame[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q lacks %q", text, part)
		}
	}
}

func newHost(t testing.TB) hooks.Host {
	home := must(filepath.EvalSymlinks(t.TempDir()))
	return hooks.Host{Home: home, Env: []string{"HOME=" + home, "TMUX_TMPDIR=" + home}}
}

func write(host hooks.Host, name, text string) string {
	path := filepath.Join(host.Home, name)
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, []byte(text), 0o600))
	return path
}

func sample(source string) string {
	return string(must(os.ReadFile(must(filepath.Glob("testdata/" + source + ".*"))[0])))
}

func fileSources() []string { return []string{"resurrect", "superset", "cmux"} }

// uuid is the session id of that number in the samples.
func uuid(n int) string { return strings.Repeat(fmt.Sprint(n), 8) + "-2222-4333-8444-555555555555" }

func importText(host hooks.Host, source, text string) Result {
	return must(Read(host, source, write(host, "file", text)))
}

// sketch draws a layout a workspace to a line. A pane is its folder, then its agent
// and the first digit of its session, if any; * marks the focus and what is in view.
func sketch(host hooks.Host, l snapshot.Layout) []string {
	var draw func(n *split.Node, focus string) string
	draw = func(n *split.Node, focus string) string {
		if !n.IsLeaf() {
			return fmt.Sprintf("%s %.2f(%s, %s)", n.Dir, n.Ratio, draw(n.First, focus), draw(n.Second, focus))
		}
		pane := paneByID(l, n.Pane)
		text := mark(n.Pane == focus, "*") + strings.Replace(pane.Dir, host.Home, "~", 1)
		record := pane.Import.Record
		return text + mark(record.Agent != "", fmt.Sprintf(" %s:%.1s", record.Agent, record.ID)) +
			mark(record.Ended, " ended") + mark(record.Unprompted, " unprompted")
	}
	var lines []string
	for _, w := range l.Workspaces {
		lines = append(lines, mark(w.ID == l.Current, "*")+w.Name+mark(w.Zoomed, " zoomed")+" = "+draw(w.Tree, w.Focus))
	}
	if l.Dock.Tree != nil {
		lines = append(lines, "dock = "+draw(l.Dock.Tree, l.Dock.Focus))
	}
	return lines
}

func mark(is bool, text string) string {
	if is {
		return text
	}
	return ""
}

func paneByID(l snapshot.Layout, id string) snapshot.Pane {
	for _, pane := range l.Panes {
		if pane.ID == id {
			return pane
		}
	}
	panic("no pane " + id)
}

func TestImportingTwiceAddsNothing(t *testing.T) {
	for _, source := range fileSources() {
		host := newHost(t)
		first := importText(host, source, sample(source))
		check(first.Layout.Validate())
		second := importText(host, source, sample(source)).Without(first.Layout.Imported)
		wantSame(t, second.Layout.Richness(), snapshot.Richness{})
		wantSame(t, second.Carried, len(first.Layout.Panes))

		rest := first.Without(first.Layout.Imported[1:])
		wantSame(t, rest.Layout.Imported, first.Layout.Imported[:1])
		check(rest.Layout.Validate())
	}
}

func TestShortIDsOfTwoFilesDoNotCollideAndRandomOnesSurviveACopy(t *testing.T) {
	host := newHost(t)
	for source, carried := range map[string]int{"superset": 0, "cmux": 4} {
		first := importText(host, source, sample(source))
		other := must(Read(host, source, write(host, "other", sample(source))))
		wantSame(t, other.Without(first.Layout.Imported).Carried, carried)
	}
}

func TestAnEditorsEncodingChangesNothing(t *testing.T) {
	for _, source := range fileSources() {
		host, text := newHost(t), sample(source)
		wide := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(text)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		want := importText(host, source, text)
		for _, variant := range []string{"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), string(wide), "\n" + text + "\n\n"} {
			wantSame(t, importText(host, source, variant), want)
		}
	}
}

func TestAFileThatIsNotTheFormatIsRefusedWithTheCause(t *testing.T) {
	host := newHost(t)
	pipe, huge := filepath.Join(host.Home, "pipe"), write(host, "huge", "")
	check(errors.Join(syscall.Mkfifo(pipe, 0o600), os.Truncate(huge, maxFileSize+1)))
	var crowd strings.Builder
	for i := range split.MaxPanes + 1 {
		fmt.Fprintf(&crowd, `{"id":"%d","type":"terminal"},`, i)
	}
	for i, c := range []struct{ source, text, path, cause string }{
		{source: "screen", text: "x", cause: "choose one of tmux, resurrect, superset, cmux"},
		{source: "cmux", path: pipe, cause: "not a regular file"},
		{source: "cmux", path: huge, cause: "larger than 64 MiB"},
		{source: "cmux", text: " \n", cause: "is empty"},
		{source: "cmux", text: sample("superset"), cause: "it has no windows"},
		{source: "cmux", text: `{"version":2,"windows":[]}`, cause: "version 2"},
		{source: "cmux", text: `{"windows":[{"dock":{"panels":[` + crowd.String() + `{}]}}]}`, cause: "more than 1000 panes"},
		{source: "superset", text: sample("cmux"), cause: "it has no tabsState"},
		{source: "superset", text: "{\n\n\"tabsState\": {", cause: "line 3 is not JSON"},
		{source: "superset", text: "[]", cause: "unexpected array"},
		{source: "superset", text: strings.Repeat("[", 65), cause: "more than 64 levels"},
		{source: "superset", text: "[" + strings.Repeat("0,", maxValues+1), cause: "more than 1000000 values"},
		{source: "resurrect", text: sample("cmux"), cause: "no pane lines"},
		{source: "resurrect", text: strings.Repeat(sample("resurrect"), 251), cause: "more than 1000 panes"},
		{source: "resurrect", text: strings.Replace(sample("resurrect"), "b25d,", "b25d,"+strings.Repeat("1x1,0,0{", 65), 1), cause: "more than 64 levels"},
	} {
		if c.path == "" {
			c.path = write(host, fmt.Sprint(i), c.text)
		}
		_, err := Read(host, c.source, c.path)
		wantText(t, fmt.Sprint(err), c.cause)
	}
}

func TestDetectAndReadLookInTheUsualPlaces(t *testing.T) {
	host := newHost(t)
	wantSame(t, Detect(host), nil)
	for _, source := range fileSources() {
		_, err := Read(host, source, "")
		wantText(t, fmt.Sprint(err), "usual place", host.Home)
	}
	host.Env = append(host.Env, "SUPERSET_HOME_DIR="+host.Home+"/elsewhere")
	for source, name := range map[string]string{
		"resurrect": ".local/share/tmux/resurrect/last",
		"superset":  "elsewhere/app-state.json",
		"cmux":      "Library/Application Support/cmux/session-com.cmuxterm.app.json",
	} {
		wantSame(t, write(host, name, sample(source)), must(Read(host, source, "")).Origin)
	}
	wantSame(t, Detect(host), fileSources())
}

func TestRereadGivesTheLatestRecordAndTellsAnErrorFromALoss(t *testing.T) {
	host := newHost(t)
	queued := *importText(host, "superset", sample("superset")).Layout.Panes[1].Import
	wantSame(t, queued.Record.ID, uuid(1))

	write(host, "file", strings.Replace(sample("superset"), uuid(1), uuid(9), 1))
	wantSame(t, must(Reread(host, queued)).ID, uuid(9))

	write(host, "file", sample("superset")[:100])
	if _, err := Reread(host, queued); err == nil || errors.Is(err, ErrGone) {
		t.Fatalf("a half-written file gave %v", err)
	}
	write(host, "file", `{"tabsState":{}}`)
	_, err := Reread(host, queued)
	wantSame(t, errors.Is(err, ErrGone), true)
	check(os.Remove(queued.Origin))
	_, err = Reread(host, queued)
	wantSame(t, errors.Is(err, ErrGone), true)
}

// FuzzRead checks that whatever imports is a sound layout with no escape in it.
func FuzzRead(f *testing.F) {
	for i, source := range fileSources() {
		f.Add(uint8(i), sample(source))
		escape := `\u001b]0;\u009b\u0007`
		if source == "resurrect" {
			escape = "\x1b]0;\u009b\a"
		}
		for _, word := range []string{"shop", "opus", "webview", "plan", "claude", "1111", ".work", "notes"} {
			f.Add(uint8(i), strings.ReplaceAll(sample(source), word, word+escape))
		}
	}
	host := newHost(f)
	f.Fuzz(func(t *testing.T, source uint8, text string) {
		result, err := Read(host, fileSources()[source%3], write(host, "file", text))
		if err != nil {
			wantSame(t, hasEscapes(err.Error()), false)
			return
		}
		if len(result.Layout.Panes) > 0 {
			check(result.Layout.Validate())
		}
		var tree any
		check(json.Unmarshal(must(json.Marshal(result)), &tree))
		if all := fmt.Sprint(tree); hasEscapes(all) {
			t.Fatalf("%q", all)
		}
		for _, pane := range result.Layout.Panes {
			if r := pane.Import.Record; r.Agent != "" {
				agent := must(hooks.Lookup(r.Agent))
				wantSame(t, r.Launch.Argv[0], agent.Executable)
				wantSame(t, r.ID == "" || agent.ValidID(r.ID), true)
			}
		}
	})
}
