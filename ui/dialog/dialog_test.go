package dialog

import (
	"errors"
	"flag"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/ui/theme"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may still override it
	m.Run()
}

func testEnv() Env {
	return Env{Theme: theme.New(theme.Options{}), Now: ago(0), Home: "/home/dev"}
}

func ago(minutes int) time.Time {
	return time.Date(2026, 1, 10, 12, 0, 0, 0, time.UTC).Add(-time.Duration(minutes) * time.Minute)
}

// Keys for press.
const (
	enter, esc, tab = "<enter>", "<esc>", "<tab>"
	up, down, right = "<up>", "<down>", "<right>"
	end, pageDown   = "<end>", "<pgdown>"
)

func send(d Dialog, events ...input.Event) (last Intent) {
	for _, event := range events {
		for _, msg := range Messages(event) {
			last = d.Update(msg)
		}
	}
	return last
}

// press types text, or a key named in angle brackets, and returns the last intent.
func press(d Dialog, keys ...string) (last Intent) {
	for _, key := range keys {
		if name, ok := strings.CutPrefix(key, "<"); ok {
			last = send(d, input.Key{Name: strings.TrimSuffix(name, ">")})
		} else {
			last = send(d, input.Text(key))
		}
	}
	return last
}

func screen(d Dialog) string { return ansi.Strip(d.View()) }

func clickOn(t *testing.T, d Dialog, text string) Intent {
	t.Helper()
	for y, line := range strings.Split(screen(d), "\n") {
		if before, _, ok := strings.Cut(line, text); ok {
			return send(d, input.Mouse{X: theme.Width(before), Y: y}, input.Mouse{X: theme.Width(before), Y: y, Action: input.Release})
		}
	}
	t.Fatalf("no %q to click in\n%s", text, screen(d))
	return nil
}

// expect looks for each regular expression in the box.
func expect(t *testing.T, d Dialog, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(screen(d)) {
			t.Errorf("no %q in\n%s", pattern, screen(d))
		}
	}
}

func expectNo(t *testing.T, d Dialog, text string) {
	t.Helper()
	if strings.Contains(screen(d), text) {
		t.Errorf("%q is in\n%s", text, screen(d))
	}
}

func wantIntent(t *testing.T, got, want Intent) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("intent is %#v, want %#v", got, want)
	}
}

// everyDialog has text in every place that takes any, n rows of it.
func everyDialog(text string, n int) []Dialog {
	var (
		env      = testEnv()
		lost     []RecoverRow
		sessions []SessionRow
		saved    []SnapshotRow
		choices  []Choice
		keys     []HelpRow
		diff     Diff
		found    []Found
		entries  []Entry
	)
	for i := range n {
		id, c := text+string(rune('a'+i)), Conversation{text, text, text, ago(i), []string{text, text}}
		row := RecoverRow{ID: id, Workspace: text, Agent: text, Folder: text, Conversation: c, Bypass: true, Alternatives: []Conversation{c}, Notices: []string{text}}
		session := SessionRow{Agent: text, ID: id, AgentTitle: text, Title: text, Name: text, Folder: text, State: text, LastActive: ago(i)}
		if i%2 == 1 {
			row.Reason = text
		}
		lost, sessions = append(lost, row), append(sessions, session)
		found = append(found, Found{session, text, text})
		entries = append(entries, Entry{EntryKind(i), text, text, ago(i)})
		saved = append(saved, SnapshotRow{ID: id, Name: text, Note: text})
		choices = append(choices, Choice{ID: id, Label: text, Detail: text, Status: theme.Blocked})
		keys = append(keys, HelpRow{id, text, text})
		diff.Files = append(diff.Files, DiffFile{Path: id, Added: 1000 * i, First: len(diff.Lines)})
		diff.Lines = append(diff.Lines, DiffLine{FileLine, 0, text}, DiffLine{HunkLine, 0, text}, DiffLine{AddedLine, 1, text})
	}
	snapshots := NewSnapshots(env, saved)
	w := Workspace{ID: text, Name: text, Tree: split.Leaf("a").Split("a", split.Row, "b").Split("b", split.Column, "c"), Labels: map[string]string{"a": text, "c": text}, Open: true}
	snapshots.SetLayout(text+"a", []Workspace{w, {}, w, w}, nil)
	snapshots.SetLayout(text+"b", nil, errors.New(text))
	task := NewNewTask(env, text, choices)
	task.SetProblem(text)
	comments := Comments{{text + "a", DiffLine{AddedLine, 1, text}}: text}
	search := NewSearch(env)
	search.SetResults(Results{Match: literal("word"), Rows: found})
	search.SetStatus("", text[:len(text)*(n%2)])
	return []Dialog{
		search, NewTranscript(env, TranscriptOf{Session: SessionRow{Title: text, AgentTitle: text}, Entries: entries, Query: "word", Parse: parseLiteral, At: n - 1}, 80, 24),
		task, NewReview(env, ReviewOf{Title: text, Diff: diff, Comments: comments, Siblings: true, Task: true}),
		NewPicker(env, text, lost, 1), NewSessions(env, sessions), snapshots, NewChooser(env, text, choices), NewPalette(env, choices),
		NewPrompt(env, text, text), NewConfirm(env, text, text), NewHelp(env, text, keys), NewMessage(env, text, text),
	}
}

func TestEveryDialogFitsAndShowsOnlyText(t *testing.T) {
	styling := regexp.MustCompile("\x1b\\[[0-9;]*m|\n")
	pieces := rapid.SampledFrom([]string{"word ", "日本語", "👩‍💻", "e\u0301", "\x1b[2J", "\x1b]0;x\a", "\u009b", "\xff", "\n", "\t", "\x00", "\u202e", "/a/long/path"})
	keys := rapid.SampledFrom([]string{enter, esc, tab, up, down, right, end, pageDown, " ", "/", "a", "d", "s", "w", "n", "p", "c", "語", "<backspace>"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 20).Draw(t, "text"), "")
		all := everyDialog(text, rapid.IntRange(0, 4).Draw(t, "rows"))
		d := all[rapid.IntRange(0, len(all)-1).Draw(t, "dialog")]
		for range 4 {
			cols, rows := rapid.IntRange(1, 130).Draw(t, "cols"), rapid.IntRange(1, 30).Draw(t, "rows")
			d.SetSize(cols, rows)
			press(d, keys.Draw(t, "key"))
			send(d, input.Paste(pieces.Draw(t, "paste")))
			send(d, input.Mouse{X: rapid.IntRange(-2, 90).Draw(t, "x"), Y: rapid.IntRange(-2, 12).Draw(t, "y")})
			view := d.View()
			lines := strings.Split(view, "\n")
			for _, line := range lines {
				if w := theme.Width(line); w > cols || w != theme.Width(lines[0]) || len(lines) > rows {
					t.Fatalf("%T is ragged or larger than %dx%d:\n%s", d, cols, rows, view)
				}
			}
			if strings.ContainsFunc(styling.ReplaceAllString(view, ""), func(r rune) bool { return unicode.IsControl(r) || r == '\u202e' }) {
				t.Fatalf("%T lets a control character through: %q", d, view)
			}
		}
	})
}

func TestEscAndCtrlCCloseEveryDialog(t *testing.T) {
	for _, key := range []string{esc, "<ctrl+c>"} {
		for _, d := range everyDialog("text", 2) {
			wantIntent(t, press(d, key), Cancel{})
		}
	}
}
