// Package rig lets a test use paneward as a person does:
//
//	m := rig.New(t)
//	term := m.Open()
//	term.Enter("claude")
//	term.Expect(script.Ready)
//	term.Say("hello MARK-a", "a")
//	m.Crash()
//	m.Open().Expect("Recover sessions")
//
// Nothing returns an error: a step that fails ends the test, which then prints
// every terminal's screen, the server's log and the journal. Steps wait for a
// condition, never for a fixed time. Machines share nothing, so tests may run in parallel.
package rig

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/statedir"
)

// Prompt is what a machine's shells show, before a space.
const Prompt = "dev$"

// Not $TMPDIR, which on macOS is too long for a screen or for tmux's socket.
const scratchRoot = "/tmp"

// tools are all of the host that a machine's PATH has. A list, rather than
// /usr/bin, keeps the host's own coding agents out of reach.
var tools = strings.Fields(`sh bash awk basename cat chmod clear cp cut date dd dirname echo env expr false find
	grep head hostname id kill ln locale ls mkdir mkfifo mktemp mv nohup od printenv printf ps pwd readlink rm rmdir sed
	seq setsid sleep sort stty tail tee test touch tput tr true tty uname uniq wc which xargs yes`)

// Machine is a computer with one user: a scratch home, an environment that
// owes nothing to the host's, and the processes started in it. All of it is
// gone when the test ends.
type Machine struct {
	Home    string
	Project string // ~/project, where terminals and commands start
	Bin     string // the only folder on PATH

	t         testing.TB
	root      string
	env       map[string]string
	terminals []*Terminal
	mayPanic  bool
	logs      []string // see PrintOnFailure
	disk      *disk    // nil unless the home folder is on one
}

// New returns a machine with paneward and the stand-in agents.
func New(t testing.TB) *Machine {
	t.Helper()
	m := Bare(t)
	m.InstallPaneward()
	m.InstallStandIn("claude", "codex", "gemini", "copilot", "sr")
	return m
}

// Bare returns a machine with only a shell and the common tools.
func Bare(t testing.TB) *Machine {
	t.Helper()
	root := must(os.MkdirTemp(scratchRoot, "pw"))(t)
	root = must(filepath.EvalSymlinks(root))(t)
	m := &Machine{t: t, root: root, Home: filepath.Join(root, "home"), Bin: filepath.Join(root, "bin")}
	t.Cleanup(m.finish)
	m.Project = m.Mkdir("project")
	m.Mkdir(m.Bin)
	m.Mkdir(".rig")
	m.env = map[string]string{
		"HOME": m.Home, "USER": "dev", "SHELL": "/bin/sh", "ENV": m.Path(".shrc"),
		"LANG": "C.UTF-8", "TERM": "xterm-256color", "COLORTERM": "truecolor",
		"PATH": m.Bin, "RIG_PATH": m.Bin, markVar: root,
		"TMPDIR": m.Mkdir(filepath.Join(root, "tmp")), "TMUX_TMPDIR": root,
		"GORACE": "atexit_sleep_ms=0 log_path=" + filepath.Join(root, "race"),
	}
	for _, name := range tools {
		if path, err := exec.LookPath(name); err == nil {
			m.Link(name, path)
		}
	}

	// A login shell gets the host's PATH from /etc; these take it away again.
	m.WriteFile(".profile", `PATH=$RIG_PATH`+"\n")
	m.WriteFile(".shrc", `PS1='`+Prompt+` '`+"\n")
	m.WriteFile(".bash_profile", ". ~/.profile; . ~/.bashrc\n")
	m.WriteFile(".bashrc", ". ~/.shrc\n")
	m.WriteFile(".zshrc", ". ~/.profile; . ~/.shrc\n")
	m.WriteFile(".config/fish/config.fish",
		"set -gx PATH (string split : $RIG_PATH)\nset fish_greeting\nfunction fish_prompt; echo -n '"+Prompt+" '; end\n")
	m.Mkdir(".local/share/fish/generated_completions") // or fish generates them in the background
	return m
}

// Setenv sets a variable for what starts from now on. A running server's panes
// do not see it.
func (m *Machine) Setenv(key, value string) {
	m.env[key] = value
	if key == "PATH" {
		m.env["RIG_PATH"] = value
	}
}

// Unsetenv undoes Setenv.
func (m *Machine) Unsetenv(key string) { delete(m.env, key) }

func (m *Machine) environ() []string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(m.env)) {
		pairs = append(pairs, key+"="+m.env[key])
	}
	return pairs
}

// State is paneward's state folder.
func (m *Machine) State() statedir.Dir {
	m.t.Helper()
	return must(statedir.Resolve(func(key string) string { return m.env[key] }))(m.t)
}

// Path resolves a name against the home folder, as the file methods do.
func (m *Machine) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(m.Home, name)
}

// Mkdir makes a folder and returns its path.
func (m *Machine) Mkdir(name string) string {
	m.t.Helper()
	check(m.t, os.MkdirAll(m.Path(name), 0o700))
	return m.Path(name)
}

// WriteFile writes a file, making its folder, and returns its path.
func (m *Machine) WriteFile(name, text string) string {
	m.t.Helper()
	m.Mkdir(filepath.Dir(m.Path(name)))
	check(m.t, os.WriteFile(m.Path(name), []byte(text), 0o600))
	return m.Path(name)
}

// AppendFile adds a line to a file. Every POSIX shell reads ".shrc".
func (m *Machine) AppendFile(name, line string) {
	m.t.Helper()
	m.WriteFile(name, m.ReadFile(name)+line+"\n")
}

// ReadFile returns a file's text, or "" if there is no such file.
func (m *Machine) ReadFile(name string) string {
	m.t.Helper()
	data, err := os.ReadFile(m.Path(name))
	if !os.IsNotExist(err) {
		check(m.t, err)
	}
	return string(data)
}

// Config writes paneward's config file.
func (m *Machine) Config(toml string) {
	m.t.Helper()
	m.WriteFile(".config/paneward/config.toml", toml)
}

// Log returns what the server and the keeper have logged.
func (m *Machine) Log() string {
	data, _ := os.ReadFile(m.State().LogPath()) // a test may have damaged the folder
	return string(data)
}

// AllowPanic is for a test that makes the server panic. In any other, a panic
// in the log is a failure, even though the server came back.
func (m *Machine) AllowPanic() { m.mayPanic = true }

var panicked = regexp.MustCompile(`(?m)^panic: |^fatal error: |goroutine \d+ \[running`)

func (m *Machine) finish() {
	m.Crash()
	for _, report := range must(filepath.Glob(filepath.Join(m.root, "race.*")))(m.t) {
		m.t.Errorf("data race:\n%s", m.ReadFile(report))
	}
	log := m.Log()
	if !m.mayPanic && panicked.MatchString(log) {
		m.t.Error("paneward panicked")
	}
	for i, term := range m.terminals {
		term.release()
		if m.t.Failed() {
			m.t.Logf("terminal %d (%s):\n%s", i+1, term.name, framed(term.Text()))
		}
	}
	if m.t.Failed() {
		m.printEvidence()
	}
	if m.disk != nil {
		check(m.t, m.disk.unmount())
	}
	if os.RemoveAll(m.root) != nil {
		// The test left a folder unreadable.
		check(m.t, exec.Command("chmod", "-R", "u+rwx", m.root).Run())
		check(m.t, os.RemoveAll(m.root))
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must(f())(t) is the result of f, unless f failed.
func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return v
	}
}
