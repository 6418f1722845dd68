package copymode

import (
	"errors"
	"strings"
	"testing"
)

func wantCopies(t *testing.T, text string, set Keys, cases map[string]string) {
	t.Helper()
	for keys, want := range cases {
		m := over(text)
		m.SetKeys(set)
		m.Enter()
		if got := press(m, keys); got != (Intent{Copy: want, Leave: true}) {
			t.Errorf("%s: got %+v, want %q", keys, got, want)
		}
	}
}

func TestCountsSeeksAndLongWords(t *testing.T) {
	wantCopies(t, sample, Vi, map[string]string{
		"g v 1 0 l y":                 "one two.thr",
		"g 3 w v e y":                 "three",
		"g 5 j V y":                   "last two",
		"g 9 9 9 9 9 9 w v y":         "$",
		"g v 5 esc l y":               "on",
		"g v 2 $ y":                   "one two.three\n  Two 日本語",
		"g W v E y":                   "two.three",
		"g 3 j v B y":                 "/a/long/path/that",
		"g v f . y":                   "one two.",
		"g v t . y":                   "one two",
		"g v 2 f e y":                 "one two.thre",
		"g v 9 f e y":                 "o",
		"g v f T y":                   "o",
		"g v f q f 3 f esc l y":       "on",
		"g $ v F t ; y":               "two.three",
		"g $ v T . y":                 "three",
		"g j v f 本 y":                 "  Two 日本",
		"g j j v t / ; ; y":           "see /a/long",
		"g j j v 5 f / , y":           "see /a/long/path/",
		"g j j v f . y":               "see /a/long/path/that/wraps.",
		"g } j V y":                   "last two",
		"G { { V y":                   "one two.three",
		"g / t w o enter 2 n V y":     "last two",
		"g / t w o enter 1 0 0 n V y": "  Two 日本語",
		"п м у н":                     "one",
	})
	wantCopies(t, "कमल काम तीन", Vi, map[string]string{"g w v e y": "काम", "g v f त y": "कमल काम त"})
}

func TestABlockTakesTheSameColumnsOfEachRow(t *testing.T) {
	const table = "id name  size\n1  日本語 20\n22\n3  wrapped-at-twenty-columns"
	wantCopies(t, table, Vi, map[string]string{
		"g w ctrl+v 3 j 3 l y": "name\n日本\n\nwrap",
		"g j w l ctrl+v k h y": "ame\n本",
		"g 4 l ctrl+v j j j y": "a\n\n\nr",
		"g 3 j v ctrl+v j l y": "3\n-c",
		"g ctrl+v ctrl+v y":    "",
	})
	m := over("abcd\nefgh\nijkl")
	m.Enter()
	press(m, "g l ctrl+v j l 1 2")
	if got, page := picture(m); got != "a##d|e##h|ijkl|" || page.Position != " 12 · copy 0/0 " {
		t.Errorf("got %q, %+v", got, page)
	}
}

func TestEmacsKeysSelectUpToTheCursor(t *testing.T) {
	wantCopies(t, sample, Emacs, map[string]string{
		"alt+< ctrl+space ctrl+f ctrl+f alt+w":               "on",
		"alt+< ctrl+space alt+f alt+w":                       "one",
		"alt+< ctrl+space alt+f alt+f ctrl+w":                "one two",
		"alt+< ctrl+space alt+1 alt+0 ctrl+f enter":          "one two.th",
		"alt+< ctrl+space ctrl+n alt+w":                      "one two.three\n",
		"alt+< ctrl+e ctrl+space alt+b alt+w":                "three",
		"alt+< ctrl+n alt+m ctrl+space ctrl+e alt+w":         "Two 日本語",
		"alt+< ctrl+n ctrl+n ctrl+e ctrl+space ctrl+a alt+w": "see /a/long/path/tha",
		"ctrl+r l a s t enter ctrl+space alt+f alt+w":        "last",
		"ctrl+s t w o ctrl+s ctrl+s ctrl+s R right alt+w":    "Tw",
		"alt+< R ctrl+n R alt+w":                             "one two.three\n",
		"alt+< ctrl+space ctrl+e ctrl+g alt+w":               "",
		"alt+< ctrl+space j l y 3 ctrl+f alt+w":              "o",
		"ctrl+space ctrl+p esc":                              "",
	})
}

const prompt, started, ended = "\x1b]133;A\a$ ", "\n\x1b]133;C\a", "\x1b]133;D;0\a"

const session = "welcome\n" + prompt + "seq 3" + started + "1\n2\n3\n" + ended + prompt + "true" + started + ended +
	prompt + "printf" + started + "  a line of more than twenty\nno end" + ended + prompt + "\n" + ended + prompt

func TestJumpingBetweenPromptsAndSelectingTheirOutput(t *testing.T) {
	for _, set := range []Keys{Vi, Emacs} {
		wantCopies(t, session, set, map[string]string{
			"9 [ [ [ [ O enter": "1\n2\n3",
			"[ [ [ O enter":     "",
			"O enter":           "  a line of more than twenty\nno end",
		})
	}
	wantCopies(t, session, Vi, map[string]string{
		"[ v $ y": "$", "2 [ V y": "$ printf", "g ] V y": "$ seq 3", "g 2 ] V y": "$ true", "g 3 j O y": "1\n2\n3",
	})
	for _, c := range []struct{ text, keys, want string }{
		{session, "g [", "no earlier prompt"}, {session, "]", "no later prompt"}, {session, "3 [ O", errNoOutput.Error()},
		{sample, "[", errUnmarked.Error()}, {sample, "O", errUnmarked.Error()},
	} {
		m := over(c.text)
		m.Enter()
		press(m, c.keys)
		if _, page := picture(m); page.Prompt != " "+c.want {
			t.Errorf("%s: got %q, want %q", c.keys, page.Prompt, c.want)
		}
	}
}

func TestLastOutput(t *testing.T) {
	for _, c := range []struct {
		name, text, want string
		err              error
	}{
		{"before an empty prompt", session, "  a line of more than twenty\nno end", nil},
		{"far into the history", session + "seq" + started + numbered(300) + ended + prompt, strings.TrimSpace(numbered(300)), nil},
		{"still running", session + "make" + started + "so far\n", "so far", nil},
		{"a shell that marks no end", prompt + "ls" + started + "file\n" + prompt, "file", nil},
		{"up to the last column", prompt + "x" + started + strings.Repeat("x", 20) + ended + prompt, strings.Repeat("x", 20), nil},
		{"none", session + "true" + started + ended + prompt, "", errNoOutput},
		{"no marks", sample, "", errUnmarked},
		{"under an editor", session + "\x1b[?1049h", "", errCovered},
	} {
		terminal := over(c.text).text.terminal
		for _, cols := range []int{20, 7, 50} {
			terminal.Resize(cols, 4)
			if got, err := LastOutput(terminal); got != c.want || !errors.Is(err, c.err) {
				t.Errorf("%s, at %d columns: got %q, %v", c.name, cols, got, err)
			}
		}
	}
}
