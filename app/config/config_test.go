package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/ui/theme"
)

const everything = `prefix = "Ctrl+A"
shell = "/bin/sh"
history = 50_000
[ui]
sidebar = false
mouse = false
notifications = false
theme = "contrast"
accent = "blue"
[recovery]
mode = "auto"
start_now = 5
[keys]
split-right = ["|", "%"]
zoom = "x"
quit = []
detach = ""
[[launchers]] # naïve
name = "router"
agent = "claude"
executables = ["router"]
resume_prefix = ["router", "run", "--", "claude"]
`

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, text string) (Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	write(t, path, text)
	return Load(path)
}

func TestEverySettingIsReadHoweverTheFileWasSaved(t *testing.T) {
	want := Config{
		Keymap: action.NewKeymap("ctrl+a", map[action.Name][]string{
			action.SplitRight: {"|", "%"}, action.Zoom: {"x"}, action.Quit: nil, action.Detach: nil,
		}),
		Shell:     "/bin/sh",
		History:   50_000,
		UI:        UI{Theme: theme.Options{Name: "contrast", Accent: "blue"}},
		Recovery:  Recovery{Auto, 5},
		Launchers: []hooks.Launcher{{Name: "router", Agent: "claude", Executables: []string{"router"}, ResumePrefix: []string{"router", "run", "--", "claude"}}},
	}
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		text, err := unicode.UTF16(order, bom).NewEncoder().String(everything)
		must(t, err)
		return text
	}
	for name, text := range map[string]string{
		"clean":            everything,
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll(everything, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(everything, "\n", "\r"),
		"UTF-16LE":         utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":         utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16LE, no BOM": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE, no BOM": utf16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if got, err := load(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestDottedKeysAndInlineTablesMeanTheSame(t *testing.T) {
	c, err := load(t, `ui.sidebar = false
recovery = { mode = "off" }
launchers = [
  { name = "a", agent = "codex", executables = ["a"], resume_prefix = ["a"] },
  { name = "b", agent = "claude", executables = ["b"], resume_prefix = ["b"] },
]`)
	if err != nil || c.UI.Sidebar || c.Recovery != (Recovery{Off, 3}) || len(c.Launchers) != 2 || c.Launchers[1].Name != "b" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestTranscriptsAreKeptUnlessThatIsTurnedOff(t *testing.T) {
	for text, off := range map[string]bool{"": false, "recovery.keep_transcripts = true": false, "[recovery]\nkeep_transcripts = false": true} {
		if c, err := load(t, text); err != nil || c.NoKeptTranscripts != off {
			t.Errorf("%q: got %+v, %v", text, c, err)
		}
	}
}

func TestNotifyHasACommandAndADelay(t *testing.T) {
	for text, want := range map[string]time.Duration{"": 20 * time.Second, "delay = 0": 0, "delay = 90": 90 * time.Second} {
		c, err := load(t, "[notify]\ncommand = ['ntfy', 'publish']\n"+text)
		if err != nil || c.Notify.Delay() != want || !reflect.DeepEqual(c.Notify.Command, []string{"ntfy", "publish"}) {
			t.Errorf("%q: got %+v, %v", text, c.Notify, err)
		}
	}
}

func TestAMistakeGivesItsLineARemedyAndTheDefaults(t *testing.T) {
	const launcher = "[[launchers]]\nname = 'r'\nagent = 'claude'\nexecutables = ['r']\nresume_prefix = ['r']\n"
	for text, want := range map[string]string{
		"history = 5\n[ui]\n\nsidbar = true": `:4: unknown key "ui.sidbar"; did you mean "ui.sidebar"?`,
		"sidebar = true":                     `:1: unknown key "sidebar"; did you mean "ui.sidebar"?`,
		"[ui]\nshell = 'sh'":                 `did you mean "shell"? It goes above the first [table]`,
		"history-limit = 5":                  `did you mean "history"?`,
		"notify.command = 'ntfy publish'":    `must be a list of a program and its arguments`,
		"notify.command = ['']":              `must be a list of a program and its arguments`,
		"notify.delay = '1m'":                `must be a whole number from 0 to 86400`,
		"[recover]":                          `:1: unknown key "recover"; did you mean "recovery"?`,
		"[UI]":                               `did you mean "ui"?`,
		"[keys]\nsplit_right = 'v'":          `:2: unknown key "keys.split_right"; did you mean "keys.split-right"?`,
		"[recovery]\nmode = 'atuo'":          `:2: recovery.mode cannot be "atuo"; did you mean "auto"?`,
		"[recovery]\nmode = auto":            `straight quotes: mode = "auto"`,
		"prefix = “ctrl+a”":                  `straight quotes: prefix = "ctrl+a"`,
		"history =\u00a05":                   "no-break space",
		"ui.theme = 'contrast.'":             `did you mean "contrast"?`,
		"ui.mouse = False":                   "write true or false",
		"ui.mouse = 'no'":                    ":1: ui.mouse must be true or false",
		"history = -1":                       ":1: history must be a whole number from 0 to 1000000",
		"history = 1\nhistory = 2":           ":2: not valid TOML",
		"[ui]\nmouse = true\nmouse = false":  ":3: not valid TOML",
		"\n[ui":                              ":2: not valid TOML",
		"ui = true":                          ":1: ui must be written as [ui]",
		"shell = '/no/such/shell'":           `:1: shell "/no/such/shell" is not a program`,
		"prefix = 'ctrl+nope'":               ":1: prefix has a bad key",
		"[keys]\nzoom = 1":                   ":2: keys.zoom must be a key",
		"[keys]\nzoom = 'v'\nhelp = 'v'":     `:3: keys.help cannot have "v", which keys.zoom already has`,
		"[launchers]\nname = 'r'":            ":1: launchers must be written as [[launchers]]",
		"launchers.name = 'r'":               ":1: launchers.name belongs under a [[launchers]] line",
		"[[launchers]]\nagent = 'cluade'":    `did you mean "claude"?`,
		"[[launchers]]\nexecutables = 'r'":   ":2: launchers.executables must be a list",
		"[[launchers]]\n" + launcher:         ":1: this launcher needs a name",
		launcher + launcher:                  ":6: this launcher has the name and agent of an earlier one",
		`"\u001b[2J" = 1`:                    ":1: unknown key",
		strings.Repeat("#", 1<<20+1):         ": cannot be read: it is larger than 1 MiB",
	} {
		c, err := load(t, text)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "config.toml:") || strings.Contains(err.Error(), "\x1b") {
			t.Errorf("%.60q: error is %v, want %s", text, err, want)
		}
		if !reflect.DeepEqual(c, defaults()) {
			t.Errorf("%.60q: got %+v, want the defaults", text, c)
		}
	}
}

func TestNoFileIsFineButAFolderIsNot(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{"", filepath.Join(dir, "missing.toml")} {
		if c, err := Load(path); err != nil || !reflect.DeepEqual(c, defaults()) {
			t.Errorf("%q: got %+v, %v", path, c, err)
		}
	}
	if _, err := Load(dir); err == nil || err.Error() != dir+": cannot be read: it is not a regular file" {
		t.Errorf("error is %v", err)
	}
}

func TestPathFollowsXDG(t *testing.T) {
	for _, c := range []struct{ xdg, home, want string }{
		{"/x", "/h", "/x/paneward/config.toml"},
		{"", "/h", "/h/.config/paneward/config.toml"},
		{"relative", "/h", "/h/.config/paneward/config.toml"},
		{"", "", ""},
	} {
		env := map[string]string{"XDG_CONFIG_HOME": c.xdg, "HOME": c.home}
		if got := Path(func(name string) string { return env[name] }); got != c.want {
			t.Errorf("%v: got %q, want %q", env, got, c.want)
		}
	}
}

func TestTheManualsExamplesLoadAndItNamesEveryKey(t *testing.T) {
	manual, err := os.ReadFile("../../docs/config.md")
	must(t, err)
	for _, block := range strings.Split(string(manual), "```toml\n")[1:] {
		example, _, _ := strings.Cut(block, "```")
		if _, err := load(t, example); err != nil {
			t.Error(err)
		}
	}
	for key := range new(draft).setters() {
		if name := strings.TrimPrefix(key, "launchers."); !strings.HasPrefix(key, "keys.") && !strings.Contains(string(manual), name) {
			t.Errorf("the manual lacks %s", key)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(everything))
	f.Add([]byte("launchers = [{name = 'a', x = [{}]}, {}]\nui = {theme = [[1]]}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, problem := parse(data); problem == nil && c.Keymap.Prefix() == "" {
			t.Error("no prefix and no error")
		}
	})
}
