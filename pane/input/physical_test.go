package input

import (
	"testing"
	"unicode/utf8"

	"github.com/paneward/paneward/pane/vt"
)

func TestALetterOfAnotherScriptStandsForItsKey(t *testing.T) {
	for name, spellings := range map[string][]string{
		"c":           {"с", "ψ", "ב", "ؤ", "แ", "ც", "म", "ম", "ம", "ㅊ", "ｃ", "c"},
		"D":           {"В", "Δ", "ฏ", "Ｄ"},
		"[":           {"х", "ج"},
		`"`:           {"Э"},
		"ctrl+b":      {"\x1b[27;5;1080~", "\x1b[1080;5u", "\x1b[1073::98;5u"},
		"alt+b":       {"\x1bи", "\x1b[27;3;1080~", "\x1b[1080::98;3u", "\x1b[1073::98;3u"},
		"alt+shift+b": {"\x1bИ", "\x1b[1080:1048:98;4u"},
		"é":           {"é"},
		"alt+ö":       {"\x1b[246::59;3u"},
		"alt+z":       {"\x1b[122::121;3u"},
		"日":           {"日"},
	} {
		for _, raw := range spellings {
			if got := feed(raw)[0].(Key).Physical().Name; got != name {
				t.Errorf("%q is the key %s, want %s", raw, got, name)
			}
		}
	}
}

func TestThePrefixTellsLayoutsOfOneScriptApart(t *testing.T) {
	const russian, serbian, bulgarian = "\x1b[1080::98;5u", "\x1b[1073::98;5u", "\x1b[1092::98;5u"
	for typed, want := range map[string]string{
		"ц": "w", serbian + "ц": "c", serbian + "Ц": "C", bulgarian + "ъ": "c", serbian + russian + "ц": "w", serbian + "ψ": "c",
	} {
		events := feed(typed)
		if got := events[len(events)-1].(Key).Physical().Name; got != want {
			t.Errorf("%q ends in the key %s, want %s", typed, got, want)
		}
	}
}

func TestAPaneGetsTheLetterAsTextAndTheKeyInAChord(t *testing.T) {
	for _, c := range []struct {
		raw   string
		flags int
		want  string
	}{
		{"и", 0, "и"}, {"И", 1, "И"}, {"\x1bи", 0, "\x1bb"}, {"\x1b[1080::98;3u", 0, "\x1bb"}, {"\x1b[27;5;1089~", 0, "\x03"},
		{"\x1b[1080::98;3u", 1, "\x1b[98;3u"}, {"\x1b[1080::98;3u", 5, "\x1b[1080::98;3u"}, {"\x1bö", 0, "\x1bö"}, {"\x1b日", 0, "\x1b日"},
	} {
		if got := string(Encode(feed(c.raw)[0], vt.Modes{KittyFlags: c.flags})); got != c.want {
			t.Errorf("%q with kitty flags %d: got %q, want %q", c.raw, c.flags, got, c.want)
		}
	}
}

func TestEveryLetterOfALayoutHasAKey(t *testing.T) {
	for _, l := range layouts {
		if utf8.RuneCountInString(l.letters) != len(l.keys) {
			t.Errorf("%s does not pair up with %s", l.letters, l.keys)
		}
	}
}
