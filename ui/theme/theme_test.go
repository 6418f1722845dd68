package theme

import (
	"flag"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may still override it
	m.Run()
}

func TestStylesUseThePaletteOrNoColour(t *testing.T) {
	for _, c := range []struct {
		options    Options
		key, muted string
	}{
		{Options{}, "\x1b[1;36mx\x1b[0m", "\x1b[2mx\x1b[0m"},
		{Options{Accent: "magenta"}, "\x1b[1;35mx\x1b[0m", "\x1b[2mx\x1b[0m"},
		{Options{Name: contrast}, "\x1b[1;36mx\x1b[0m", "x"},
		{Options{Name: mono}, "\x1b[1mx\x1b[0m", "\x1b[2mx\x1b[0m"},
		{Options{Accent: "red", NoColor: true}, "\x1b[1mx\x1b[0m", "\x1b[2mx\x1b[0m"},
	} {
		th := New(c.options)
		if key, muted := th.Key.Render("x"), th.Muted.Render("x"); key != c.key || muted != c.muted {
			t.Errorf("%+v: key %q, muted %q; want %q, %q", c.options, key, muted, c.key, c.muted)
		}
	}
}

func TestEveryStatusHasItsOwnOneCellSymbol(t *testing.T) {
	seen := map[string]bool{}
	for _, s := range []Status{None, Idle, Working, Finished, Blocked, Failed, Bell} { // CutOff shares that of Blocked
		if seen[s.Symbol()] || Width(New(Options{}).Mark(s)) != 1 {
			t.Errorf("%q has symbol %q", s, s.Symbol())
		}
		seen[s.Symbol()] = true
	}
}

func TestTextHelpers(t *testing.T) {
	now := time.Date(2026, 1, 10, 12, 0, 0, 0, time.UTC)
	for _, c := range [][2]string{
		{Plain("a\x1b[2Jb\u009bc\xffd"), "a�[2Jb�c�d"},
		{Plain("one\ntwo\tthree"), "one two three"},
		{Plain("txt\u202eexe\u2066"), "txtexe"},
		{Plain("日本 👩‍💻"), "日本 👩‍💻"},
		{Truncate("abcdef", 4), "abc…"},
		{Truncate("abcd", 4), "abcd"},
		{TruncateLeft("~/src/shop", 6), "…/shop"},
		{Pad("日本語", 4), "日… "},
		{Age(now, now.Add(time.Hour)), "just now"},
		{Age(now, now.Add(-4*time.Minute)), "4 min ago"},
		{Age(now, now.Add(-119*time.Minute)), "1 h ago"},
		{Age(now, now.Add(-72*time.Hour)), "3 d ago"},
		{Age(now, time.Time{}), ""},
		{Count(1, "pane") + ", " + Count(0, "agent"), "1 pane, 0 agents"},
		{ShortPath("/home/dev/shop", "/home/dev/"), "~/shop"},
		{ShortPath("/home/devon", "/home/dev"), "/home/devon"},
		{ShortPath("/etc", "/"), "/etc"},
		{Command([]string{"claude", "--model=x", "", "it's $HOME"}), `claude --model=x '' 'it'\''s $HOME'`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestAnyBytesBecomePlainTextThatFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := Plain(string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + strings.Repeat("語", rapid.IntRange(0, 9).Draw(t, "wide")))
		if !utf8.ValidString(s) || strings.ContainsFunc(s, unicode.IsControl) {
			t.Fatalf("%q is not plain", s)
		}
		width := rapid.IntRange(0, 20).Draw(t, "width")
		if Width(Pad(s, width)) != width || Width(TruncateLeft(s, width)) > width {
			t.Fatalf("%q or %q does not fit %d", Pad(s, width), TruncateLeft(s, width), width)
		}
	})
}

func TestAPathLosesItsMiddleBeforeItsLastPart(t *testing.T) {
	for _, c := range []struct {
		path  string
		width int
		want  string
	}{
		{"~/src/acme/shop/web", 19, "~/src/acme/shop/web"},
		{"~/src/acme/shop/web", 14, "~/…/shop/web"},
		{"/srv/acme/shop/web", 12, "/srv/…/web"},
		{"/srv/acme/shop/web", 6, "…/web"},
		{"~/日本語/日本語", 6, "日本語"},
		{"/a/checkout", 5, "chec…"},
		{"/a/b", 0, ""},
	} {
		if got := TruncatePath(c.path, c.width); got != c.want {
			t.Errorf("%q in %d: got %q, want %q", c.path, c.width, got, c.want)
		}
	}
}

func TestWidthAgreesWithTheLibrary(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "text ", "1", "#", "\u20e3", "\ufe0f", "\u0301", "\u0600", "日", "👩", "\u200d", "🇩", "─", "ำ",
		"\x1b[m", "\x1b[1;4:3m", "\x1b[K", "\x1b]8;;a\a", "\x1b[", "\x1b", "\r", "\n", "\x7f", "\u009b", "\xff", "\xe6", "\ufffd"})
	rapid.Check(t, func(t *rapid.T) {
		for _, pieces := range rapid.SliceOfN(rapid.SliceOfN(piece, 0, 5), 20, 20).Draw(t, "texts") {
			if s := strings.Join(pieces, ""); Width(s) != ansi.StringWidth(s) {
				t.Fatalf("%q takes %d cells, want %d", s, Width(s), ansi.StringWidth(s))
			}
		}
	})
}

func TestTruncateCutsWherePackageAnsiDoes(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", " ", "é", "数", "😀", "─", "──", "\x1b[m", "\x1b[1;4:3m", "\x1b[K", "\r"})
	rapid.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOfN(piece, 0, 12).Draw(t, "pieces"), "")
		for width := 1; width < 12; width++ {
			if got, want := Truncate(s, width), ansi.Truncate(s, width, "…"); got != want {
				t.Fatalf("%q in %d cells is %q, want %q", s, width, got, want)
			}
		}
	})
}

func TestInlineDrawsAsRenderDoes(t *testing.T) {
	for _, name := range Names() {
		th := New(Options{Name: name})
		for _, style := range []lipgloss.Style{th.Text, th.Muted, th.Title, th.Match, th.ActiveBorder} {
			if got, want := Inline(style)(" a x 数 "), style.Render(" a x 数 "); got != want {
				t.Errorf("in %s it draws %q, want %q", name, got, want)
			}
		}
	}
}

func TestTruncateEndsAtABrokenCharacterBeforeAnEscape(t *testing.T) {
	if got := Truncate("aaaaa\xf0\x1b[", 2); got != "a…" {
		t.Errorf("got %q", got)
	}
}
