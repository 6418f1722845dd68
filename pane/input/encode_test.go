package input

import (
	"testing"

	"github.com/paneward/paneward/pane/vt"
)

func TestKeysAreSpelledForThePanesKeyboardMode(t *testing.T) {
	modes := []vt.Modes{{}, {CursorKeys: true, ModifyOtherKeys: 1}, {ModifyOtherKeys: 2}, {KittyFlags: 5}, {KittyFlags: 25}}
	for name, want := range map[string][5]string{
		"a":              {"a", "a", "a", "a", "\x1b[97;1;97u"},
		"A":              {"A", "A", "A", "A", "\x1b[97;2;65u"},
		"enter":          {"\r", "\r", "\r", "\r", "\x1b[13u"},
		"esc":            {"\x1b", "\x1b", "\x1b", "\x1b[27u", "\x1b[27u"},
		"shift+enter":    {"\n", "\x1b[27;2;13~", "\x1b[27;2;13~", "\x1b[13;2u", "\x1b[13;2u"},
		"shift+tab":      {"\x1b[Z", "\x1b[Z", "\x1b[Z", "\x1b[9;2u", "\x1b[9;2u"},
		"ctrl+c":         {"\x03", "\x03", "\x1b[27;5;99~", "\x1b[99;5u", "\x1b[99;5u"},
		"ctrl+shift+c":   {"\x03", "\x1b[27;6;67~", "\x1b[27;6;67~", "\x1b[99:67;6u", "\x1b[99;6u"},
		"ctrl+1":         {"1", "\x1b[27;5;49~", "\x1b[27;5;49~", "\x1b[49;5u", "\x1b[49;5u"},
		"ctrl+backspace": {"\b", "\x1b[27;5;127~", "\x1b[27;5;127~", "\x1b[127;5u", "\x1b[127;5u"},
		"alt+>":          {"\x1b>", "\x1b>", "\x1b[27;3;62~", "\x1b[46:62;4u", "\x1b[46;4u"},
		"super+k":        {"", "\x1b[27;9;107~", "\x1b[27;9;107~", "\x1b[107;9u", "\x1b[107;9u"},
		"up":             {"\x1b[A", "\x1bOA", "\x1b[A", "\x1b[A", "\x1b[A"},
		"ctrl+up":        {"\x1b[1;5A", "\x1b[1;5A", "\x1b[1;5A", "\x1b[1;5A", "\x1b[1;5A"},
		"f3":             {"\x1bOR", "\x1bOR", "\x1bOR", "\x1b[13~", "\x1b[13~"},
	} {
		for i, m := range modes {
			if got := string(Encode(Key{Name: name}, m)); got != want[i] {
				t.Errorf("%s in %+v: got %q, want %q", name, m, got, want[i])
			}
		}
	}
}

func TestEveryNamedKeyReadsBackAsItself(t *testing.T) {
	for _, k := range namedKeys {
		for mod := range Mod(16) {
			name := stroke{k.code, mod}.name()
			for _, m := range []vt.Modes{{KittyFlags: 9}, {ModifyOtherKeys: 2}} {
				raw := string(Encode(Key{Name: name}, m))
				if got, _ := feed(raw)[0].(Key); got.Name != name {
					t.Errorf("%s was sent as %q, which reads as %q", name, raw, got.Name)
				}
			}
		}
	}
}

func TestEventsReachAPaneAsItAsked(t *testing.T) {
	sgr := func(mode vt.MouseMode) vt.Modes { return vt.Modes{Mouse: mode, MouseEncoding: vt.MouseSGR} }
	key := func(raw string) Event { return feed(raw)[0] }
	for _, c := range []struct {
		name  string
		event Event
		modes vt.Modes
		want  string
	}{
		{"kitty's own bytes", key("\x1b[99;133u"), vt.Modes{KittyFlags: 1}, "\x1b[99;133u"},
		{"kitty to legacy", key("\x1b[99;133u"), vt.Modes{}, "\x03"},
		{"legacy to kitty", key("\x03"), vt.Modes{KittyFlags: 1}, "\x1b[99;5u"},
		{"Esc and a colon in one read", key("\x1b:"), vt.Modes{ModifyOtherKeys: 2}, "\x1b:"},
		{"media key to legacy", key("\x1b[57428u"), vt.Modes{}, ""},
		{"nameless function key", key("\x1b[25~"), vt.Modes{}, "\x1b[25~"},
		{"text as kitty keys", Text("ab"), vt.Modes{KittyFlags: 8}, "\x1b[97u\x1b[98u"},
		{"plain paste", Paste("a\r\nb\n"), vt.Modes{}, "a\rb\r"},
		{"paste cannot end itself", Paste("\x1b\x1b[201~[201~\n"), vt.Modes{Paste: true}, "\x1b[200~\x1b␛[201~[201~\n\x1b[201~"},
		{"focus unasked", Focus(true), vt.Modes{}, ""},
		{"focus", Focus(true), vt.Modes{Focus: true}, "\x1b[I"},
		{"blur", Focus(false), vt.Modes{Focus: true}, "\x1b[O"},
		{"click unasked", Mouse{}, vt.Modes{}, ""},
		{"release", Mouse{X: 4, Y: 1, Button: Right, Action: Release, Mod: Ctrl}, sgr(vt.MouseClick), "\x1b[<18;5;2m"},
		{"drag unasked", Mouse{Action: Motion}, sgr(vt.MouseClick), ""},
		{"drag out of the pane", Mouse{X: -3, Action: Motion}, sgr(vt.MouseDrag), "\x1b[<32;1;1M"},
		{"hover unasked", Mouse{Button: NoButton, Action: Motion}, sgr(vt.MouseDrag), ""},
		{"hover", Mouse{Button: NoButton, Action: Motion}, sgr(vt.MouseMotion), "\x1b[<35;1;1M"},
		{"X10 has no modifiers", Mouse{Mod: Alt}, vt.Modes{Mouse: vt.MousePress}, "\x1b[M !!"},
		{"bytes", Mouse{X: 300, Action: Release}, vt.Modes{Mouse: vt.MouseClick}, "\x1b[M#\xff!"},
		{"UTF-8", Mouse{X: 300}, vt.Modes{Mouse: vt.MouseClick, MouseEncoding: vt.MouseUTF8}, "\x1b[M ō!"},
		{"urxvt", Mouse{X: 300}, vt.Modes{Mouse: vt.MouseClick, MouseEncoding: vt.MouseURXVT}, "\x1b[32;301;1M"},
		{"wheel as arrows", Mouse{Button: WheelDown}, vt.Modes{AltScreen: true, CursorKeys: true}, "\x1bOB\x1bOB\x1bOB"},
		{"wheel with 1007 off", Mouse{Button: WheelUp}, vt.Modes{AltScreen: true, NoAltScroll: true}, ""},
		{"wheel on the main screen", Mouse{Button: WheelUp}, vt.Modes{}, ""},
	} {
		if got := string(Encode(c.event, c.modes)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
