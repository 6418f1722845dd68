package hooks

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const acme = "name = 'acme'\ncommand = 'acme'\nresume = ['--open', '{id}']\n"

// useManifests gives the user these, by name, for the rest of the test.
func useManifests(t testing.TB, texts map[string]string) (folder string) {
	folder = t.TempDir()
	for name, text := range texts {
		must(t, os.WriteFile(filepath.Join(folder, name+".toml"), []byte(text), 0o600))
	}
	UseManifests(folder)
	t.Cleanup(func() { UseManifests("") })
	return folder
}

func TestAMistakeNamesItsLineAndTheNearestKey(t *testing.T) {
	for text, want := range map[string]string{
		"":                                           `1: name is missing: add name = "acme"`,
		"name = 'acme'":                              "1: command is missing",
		"name = 'acme'\ncommand = 'acme'":            "1: resume is missing",
		"\nname = 'other'":                           `2: name must be "acme", as the file is called`,
		"name = 'acme'\ncommand = 'acme --tui'":      "2: command has \"acme --tui\", which is not a program's name",
		"name = 'acme'\ncommand = 'node'":            `2: command has "node", which runs other programs too`,
		"name = 'acme'\nresume = ['--continue']":     "2: resume must be a list of arguments with {id}",
		"name = 'acme'\nresume = '--open {id}'":      "2: resume must be a list of arguments with {id}",
		acme + "titel = 'Acme'":                      "4: titel is not a key; did you mean title?",
		acme + "title = \"\\u001b[2J\"":              `4: title has "\x1b[2J", which is not a line of text`,
		acme + "id = '('":                            "4: id is not a regular expression",
		acme + `id = '\Qa'`:                          "4: id is not a regular expression",
		acme + "code = 'acme'":                       `4: code has "acme", which is not one of claude,`,
		acme + "roams = 'yes'":                       "4: roams must be true or false",
		acme + "[flags]\nreplay = ['model']":         `5: flags.replay has "model", which is not a flag`,
		acme + "[flags]\nfork = ['-f', '{id}']":      "5: flags.fork is not a key; did you mean flags.forks?",
		acme + "[live]\ntested = '1'":                "5: live.tested is not a key; did you mean tested, which goes above the first table?",
		acme + "[stor]\npath = 'x'":                  "4: stor is not a key; did you mean store?",
		acme + "[live]\nopen = '*.jsonl'":            "5: live.open has \"*.jsonl\", which lacks {id}",
		acme + "[live]\nfile = { path = '{pid}' }":   "5: live.file needs both path and id",
		acme + "[status]\nidle = 'ready'":            "5: status.idle must be a table",
		acme + "[status]\n\nidle = { scren = 'x' }":  "6: status.idle.scren is not a key; did you mean status.idle.screen?",
		acme + "[store]\npath = '*.jsonl'":           "5: store.path lacks {id}",
		acme + "[store]\nuser = { text = 'a[.b' }":   `5: store.user.text has "a[.b", which is not a path`,
		acme + "[store]\nuser = { when = 'always' }": "5: store.user.when must be a table of paths",
		acme + "[hooks]\nentry = '{}'":               "5: hooks.entry has \"{}\", which is not JSON with {command}",
		acme + "title = 'open":                       "4: not valid TOML",
	} {
		folder := useManifests(t, map[string]string{"acme": text})
		_, err := Lookup("acme")
		if want = filepath.Join(folder, "acme.toml:") + want; err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
		same(t, "the mistakes", len(LoadManifests()), 1)
	}
}

func TestAManifestMendsABuiltInAgentKeyByKey(t *testing.T) {
	folder := useManifests(t, map[string]string{
		"qwen":   "resume = ['--reopen={id}']\nflags.secret = ['--system-prompt=']\n[status]\nidle = { title = '^rest' }",
		"claude": "title = 7",
		"Bad":    acme,
		".#acme": "an editor's lock",
	})
	must(t, syscall.Mkfifo(filepath.Join(folder, "codex.toml"), 0o600))
	same(t, "arguments", resume(argv("qwen -y --system-prompt private"), "").Args(), argv("--reopen=ID -y"))
	status, _ := agent("qwen").ShownStatus("resting", "")
	same(t, "status", status, Idle)
	same(t, "what was not mended", agent("qwen").Title, "Qwen Code")
	same(t, "source", Host{}.Describe(agent("qwen")).Source, filepath.Join(folder, "qwen.toml"))

	same(t, "mistakes", len(LoadManifests()), 3)
	same(t, "the agents whose mends are wrong", Title("claude")+", "+Title("codex"), "Claude Code, Codex")
}

func TestAManifestReadsTheSameHoweverItWasSaved(t *testing.T) {
	text := acme + "title = 'Äcme' # a comment\n"
	var wide []byte
	for _, r := range "\ufeff" + text {
		wide = append(wide, byte(r), byte(r>>8))
	}
	for _, saved := range []string{bom + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSpace(text), string(wide)} {
		useManifests(t, map[string]string{"acme": saved})
		same(t, "title", Title("acme"), "Äcme")
	}
}

func TestHowAnAgentResumesTellsWhichWordsSelect(t *testing.T) {
	for _, c := range []struct{ resume, line, want string }{
		{"'--open', '{id}'", "acme --deep --open one", "--open one --deep"},
		{"'--open={id}'", "acme --open=one --deep", "--open=one --deep"},
		{"'chats', 'open', '{id}'", "acme chats open one --deep", "chats open one --deep"},
		{"'chat', '--again', '--id', '{id}'", "acme chat --again --id one --deep", "chat --again --id one --deep"},
		{"'{id}'", "acme one --deep", "one --deep"},
	} {
		useManifests(t, map[string]string{"acme": "name = 'acme'\ncommand = 'acme'\nresume = [" + c.resume + "]"})
		launch, id, _ := agent("acme").Sanitize(argv(c.line), project, nil)
		same(t, c.line, orZero(agent("acme").Resume(id, launch, "", unlessGone)).Args(), argv(c.want))
	}
}

func TestAHookReadsOnlyItsOwnAgentsManifest(t *testing.T) {
	useManifests(t, map[string]string{"acme": acme})
	w := newWorld(t)
	same(t, "pane", w.shell.job("wrapper").run("claude").prompt("claude").Event.Pane, "p1")
	same(t, "manifests read", len(current().entries.values), 1)
	same(t, "all were read", current().listing.Load() != nil, false)
	_, heard := w.shell.job("acme").run("claude").hook("claude", sample(t, "claude/UserPromptSubmit"))
	same(t, "a run that the user's agent has nested is heard", heard, false)
}

func TestAShortNameAloneIsNoAgent(t *testing.T) {
	w := newWorld(t)
	script := w.write("lib/node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js")
	w.write("digits/pi")
	must(t, os.Mkdir(filepath.Join(w.Home, "npm"), 0o700))
	must(t, os.Symlink(script, filepath.Join(w.Home, "npm", "pi")))
	for _, c := range []struct {
		line, env string
		want      bool
	}{
		{"pi", "PATH=~/digits:~/npm", false},
		{"pi", "PATH=~/npm:~/digits", true},
		{"pi", "_=~/npm/pi", true},
		{"node ~/npm/pi --verbose", "", true},
		{"~/digits/pi", "PATH=~/npm", false},
		{"amp notes.txt", "", false},
		{"goose up", "", false},
		{"goose session", "", true},
	} {
		expand := func(s string) string { return strings.ReplaceAll(s, "~", w.Home) }
		_, found := w.Sight(w.shell.job(argv(expand(c.line))...).with(expand(c.env)).ID.PID)
		same(t, c.line+" with "+c.env, found, c.want)
	}
	same(t, "by its argv alone", Recognize(argv("pi")) == nil, true)
}

func TestAProgramWithAShortNameIsInstalledOnlyOnceSomethingProvesIt(t *testing.T) {
	w := newWorld(t)
	w.Env = []string{"PATH=" + filepath.Dir(w.write("bin/goose"))}
	same(t, "by its name", w.Describe(agent("goose")).Installed, false)
	w.write(".config/goose/config.yaml")
	same(t, "with its own folder", w.Describe(agent("goose")).Installed, true)
}

func TestAnIDFromAnAgentsFileIsChecked(t *testing.T) {
	useManifests(t, map[string]string{"acme": acme + "[live]\nfile = { path = '~/{pid}.json', id = 'chat' }"})
	w := newWorld(t)
	for id, want := range map[string]string{"one": "one", "--yolo": "", "../other": "", "a b": "", "$(true)": ""} {
		p := w.shell.job("acme")
		p.Started = p.Started.AddDate(-1, 0, 0)
		w.write(fmt.Sprint(p.ID.PID, ".json"), `{"chat":`+quoteJSON(id)+`}`)
		seen, _ := w.Sight(p.ID.PID)
		same(t, id, seen.ID, want)
	}
	if _, err := agent("gemini").Fork(idA, "--yolo", w.shell.job("gemini").prompt("gemini").Event.Launch, Choices{}, unlessGone); err == nil {
		t.Error("a flag was taken for a transcript's path")
	}
}

func TestTheManualNamesEveryAgentAndSaysWhichAreUntested(t *testing.T) {
	rows := strings.Split(text("../docs/agents.md"), "\n")
	for _, a := range All() {
		tested := a.spec.Tested
		if tested == "" {
			tested = "untested"
		}
		resume := "`" + a.Executable + " " + strings.Join(fill(a.spec.Resume, "ID", ""), " ") + "`"
		if !slices.ContainsFunc(rows, func(row string) bool {
			return strings.HasPrefix(row, "| "+a.Title+" | `"+a.Name+"` | "+tested+" |") && strings.Contains(row, resume)
		}) {
			t.Errorf("docs/agents.md has no row for %s, %s, with %s", a.Title, tested, resume)
		}
	}
}

// BenchmarkLookup is what a hook pays for its agent, with twenty manifests in the user's folder.
func BenchmarkLookup(b *testing.B) {
	texts := map[string]string{}
	for i := range 20 {
		name := fmt.Sprint("acme", i)
		texts[name] = strings.ReplaceAll(acme, "acme", name)
	}
	folder := useManifests(b, texts)
	for name, load := range map[string]func(){"one": func() { agent("claude") }, "all": func() { All() }} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				UseManifests(folder)
				load()
			}
		})
	}
}
