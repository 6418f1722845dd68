package copymode

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/pane/vt"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may still override it
	os.Exit(m.Run())
}

const sample = "one two.three\n  Two 日本語\nsee /a/long/path/that/wraps.go now\n\nlast two\n$ "

// over returns an inactive mode over a 20x4 terminal that has printed text.
func over(text string) *Mode {
	terminal := vt.New(20, 4, 10_000)
	terminal.Write([]byte(strings.ReplaceAll(text, "\n", "\r\n")))
	return New(terminal, 20, 4)
}

func numbered(lines int) string {
	var text strings.Builder
	for n := range lines {
		fmt.Fprintf(&text, "line %d\n", n)
	}
	return text.String()
}

func press(m *Mode, keys string) (last Intent) {
	for name := range strings.FieldsSeq(keys) {
		key := input.Key{Name: name}
		if len([]rune(name)) == 1 {
			key.Text = name
		}
		last = m.Key(key)
	}
	return last
}

func left(action input.Action, x, y int) input.Mouse {
	return input.Mouse{X: x, Y: y, Button: input.Left, Action: action}
}

// picture draws the view, with a '#' for each marked cell.
func picture(m *Mode) (string, Page) {
	rows := make([]vt.Row, m.height)
	page := m.View().Fill(rows)
	var lines []string
	for _, row := range rows {
		var line strings.Builder
		for _, cell := range row.Cells {
			if cell.Style.Attrs&vt.Reverse != 0 {
				cell.Text = "#"
			}
			line.WriteString(cell.Text)
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	return strings.Join(lines, "|"), page
}

func TestKeysSelectAndCopy(t *testing.T) {
	for keys, want := range map[string]string{
		"g v e y":                       "one",
		"g w space e e e enter":         "two.three",
		"g $ v b y":                     "three",
		"g w w w w v $ y":               "Two 日本語",
		"g j ^ w l v l y":               "本語",
		"g down down down V y":          "see /a/long/path/that/wraps.go now",
		"g V j y":                       "one two.three\n  Two 日本語",
		"g w v e o 0 y":                 "one two",
		"G k v k y":                     "\nl",
		"pgup H 0 v right y":            "on",
		"g / t w o enter n v e y":       "Two",
		"g / T enter n v $ y":           "Two 日本語",
		"? t w o enter n N v 0 y":       "last t",
		"/ o n x backspace enter v e y": "one",
		"g / a t / w r enter v e y":     "at",
		"g v e esc y":                   "",
		"g v e q":                       "",
		"esc":                           "",
	} {
		m := over(sample)
		m.Enter()
		if got := press(m, keys); got != (Intent{Copy: want, Leave: true}) || m.View() != nil {
			t.Errorf("%s: got %+v, want %q", keys, got, want)
		}
	}
}

func TestSearchReachesAllHistoryAndMarksMatches(t *testing.T) {
	m := over(numbered(500))
	m.Enter()
	m.Key(input.Key{Name: "?"})
	m.Paste("ne 7\nignored")
	if got := press(m, "enter n"); got != (Intent{}) {
		t.Fatalf("got %+v", got)
	}
	if got, page := picture(m); got != "li####7|li####8|li####9|line 80" || page.Cursor.Y != 1 {
		t.Errorf("got %q, %+v", got, page)
	}
	press(m, "/ z enter")
	if _, page := picture(m); page.Prompt != " not found: z" {
		t.Errorf("got %+v", page)
	}
}

func TestWheelScrollsBackStaysPutAndLeavesAtTheBottom(t *testing.T) {
	m := over(numbered(10))
	up, down := input.Mouse{Button: input.WheelUp}, input.Mouse{Button: input.WheelDown}
	m.Mouse(up, time.Time{})
	m.text.terminal.Write([]byte("more\r\n"))
	if got, page := picture(m); got != "line 4|line 5|line 6|line 7" || page.Position != " copy 4/8 " {
		t.Errorf("got %q, %+v", got, page)
	}
	if m.Mouse(down, time.Time{}).Leave || !m.Mouse(down, time.Time{}).Leave {
		t.Error("the second turn should leave")
	}
	m.Enter()
	if m.Mouse(down, time.Time{}).Leave {
		t.Error("a mode entered by key should stay")
	}
	empty := over("no history")
	empty.Mouse(up, time.Time{})
	if empty.Active() {
		t.Error("there is nothing to scroll to")
	}
}

func TestClicksSelectNothingThenAWordThenTheLine(t *testing.T) {
	m, now := over(sample), time.Unix(0, 0)
	for _, want := range []string{"", "/a/long/path/that/wraps.go", "see /a/long/path/that/wraps.go now"} {
		m.Mouse(left(input.Press, 3, 0), now)
		if got := m.Mouse(left(input.Release, 3, 0), now); got.Copy != want || m.Active() {
			t.Errorf("got %+v, want %q", got, want)
		}
		now = now.Add(doubleClickTime)
	}
}

func TestDragStaysInThePaneAndScrollsPastItsTop(t *testing.T) {
	m := over(numbered(10))
	m.Mouse(left(input.Press, 3, 1), time.Time{})
	m.Mouse(left(input.Motion, 2, 0), time.Time{})
	if got, _ := picture(m); got != "li##################|#### 8|line 9|" {
		t.Errorf("got %q", got)
	}
	m.Mouse(left(input.Motion, -9, -1), time.Time{})
	if got := m.Mouse(left(input.Release, -9, -1), time.Time{}); got != (Intent{Copy: "line 6\nline 7\nline", Leave: true}) {
		t.Errorf("got %+v", got)
	}
}

func TestCursorStaysInViewWhateverHappens(t *testing.T) {
	keys := strings.Fields("h j k l w b e 0 $ ^ g G H M L v V o n N / ? enter esc t pgup pgdown ctrl+u ctrl+e ctrl+y y ctrl+v 3 9 f T ; , W B E { } [ ] O alt+f ctrl+space R")
	rapid.Check(t, func(t *rapid.T) {
		m := over(sample)
		terminal := m.text.terminal
		terminal.SetHistoryLimit(6)
		size := rapid.IntRange(1, 25)
		t.Repeat(map[string]func(*rapid.T){
			"print": func(t *rapid.T) {
				terminal.Write([]byte(rapid.SampledFrom([]string{sample, session, "\x1b[?1049h", "\x1b[?1049l", "\x1b[3J"}).Draw(t, "text")))
			},
			"rewrap": func(t *rapid.T) { terminal.Resize(size.Draw(t, "cols"), size.Draw(t, "rows")) },
			"resize": func(t *rapid.T) { m.Resize(size.Draw(t, "w"), size.Draw(t, "h")) },
			"keys":   func(t *rapid.T) { m.SetKeys(rapid.SampledFrom([]Keys{Vi, Emacs}).Draw(t, "keys")) },
			"output": func(*rapid.T) { _, _ = LastOutput(terminal) },
			"mouse": func(t *rapid.T) {
				ev := left(input.Action(rapid.IntRange(0, 2).Draw(t, "action")), size.Draw(t, "x")-3, size.Draw(t, "y")-3)
				ev.Button = rapid.SampledFrom([]input.Button{input.Left, input.WheelUp, input.WheelDown}).Draw(t, "button")
				m.Mouse(ev, time.Time{})
			},
			"key": func(t *rapid.T) {
				m.Enter()
				if press(m, rapid.SampledFrom(keys).Draw(t, "key")).Leave {
					return
				}
				_, page := picture(m)
				if x, y := page.Cursor.X-page.Left, page.Cursor.Y; !page.Typing && (x < 0 || x >= m.width || y < 0 || y >= m.height) {
					t.Fatalf("the cursor is at %d,%d", x, y)
				}
			},
		})
	})
}

func BenchmarkSearchWholeHistory(b *testing.B) {
	terminal := vt.New(200, 50, 10_000)
	terminal.Write([]byte(strings.Repeat(strings.Repeat("some words ", 10)+"\r\n", 10_000)))
	m := New(terminal, 200, 50)
	m.Enter()
	for b.Loop() {
		press(m, "/ z enter")
	}
}
