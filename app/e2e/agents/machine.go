//go:build agents

// Package agents tests paneward with the real agents, which talk to a mock
// model in a sandbox that has no network. Run it with make test-agents.
package agents

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/mockapi"
	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
	"github.com/paneward/paneward/pane/proc"
)

// Main runs the package's tests inside the sandbox, or fails.
func Main(m *testing.M) { run(m, false) }

// MainAsRoot is Main for tests that mount disks. Run by root, they stay root inside the sandbox.
func MainAsRoot(m *testing.M) { run(m, os.Getuid() == 0) }

func run(m *testing.M, asRoot bool) {
	rig.Patience = 90 * time.Second
	code, err := sandboxed(asRoot, func() { rig.Main(m) })
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

// Machine is a rig.Machine on which the real agents are installed and set up,
// as after a first run, with made-up keys for a mock model of its own.
type Machine struct {
	*rig.Machine
	API     *mockapi.API
	t       testing.TB
	url     string
	trusted []string
}

// New returns a machine with paneward and the real agents. They trust the
// project and the given folders, which are made under the home folder.
func New(t testing.TB, folders ...string) *Machine {
	t.Helper()
	m := Bare(t, folders...)
	m.InstallPaneward()
	return m
}

// Bare is New without paneward.
func Bare(t testing.TB, folders ...string) *Machine {
	t.Helper()
	api := &mockapi.API{}
	server := httptest.NewUnstartedServer(api)
	t.Cleanup(server.Close) // after the agents have gone, or it would wait for them
	m := &Machine{Machine: rig.Bare(t), API: api, t: t}
	api.Home = m.Home
	server.Start()
	m.url = server.URL
	for _, folder := range append([]string{m.Project}, folders...) {
		m.trusted = append(m.trusted, m.Mkdir(folder))
	}

	m.Link("node", filepath.Join(os.Getenv("PANEWARD_TEST_AGENTS"), "node", "bin", "node"))
	for _, agent := range All {
		path := installed(agent)
		if _, err := os.Stat(path); err != nil || !filepath.IsAbs(path) {
			t.Fatalf("%s is not installed in PANEWARD_TEST_AGENTS: use make test-agents", agent.Name)
		}
		m.Link(agent.Name, path)
		agent.setUp(m)
	}
	m.Setenv("SHELL", filepath.Join(m.Bin, "bash"))
	return m
}

func installed(agent Agent) string {
	return filepath.Join(os.Getenv("PANEWARD_TEST_AGENTS"), "node_modules", ".bin", agent.Name)
}

// eachTrusted fills format in with each trusted folder, quoted, and joins the results.
func (m *Machine) eachTrusted(format, separator string) string {
	var entries []string
	for _, dir := range m.trusted {
		entries = append(entries, fmt.Sprintf(format, script.Quote(dir)))
	}
	return strings.Join(entries, separator)
}

// ExpectRequest waits for a turn whose history has exactly these marks to
// reach the model, and returns the newest such. After a resume it is the proof
// that the earlier prompts came back.
func (m *Machine) ExpectRequest(marks ...string) (found mockapi.Request) {
	m.t.Helper()
	rig.EventuallyEqual(m.t, "the marks that reached the model", func() []string {
		var seen []string
		for _, found = range slices.Backward(m.API.Requests()) {
			if slices.Equal(found.Marks, marks) {
				return marks
			}
			seen = append(seen, fmt.Sprint(found.Marks))
		}
		return seen
	}, marks)
	return found
}

// AwaitBound waits until a pane's agent has a conversation to resume, other
// than those given, and returns its id.
func (m *Machine) AwaitBound(pane string, earlier ...string) (id string) {
	m.t.Helper()
	rig.Eventually(m.t, "a resumable session in "+pane, func() bool {
		id = m.Pane(pane).Info().Agent.SessionID
		return id != "" && !slices.Contains(earlier, id) && m.Session(id).Resumable
	})
	return id
}

// Recover crashes the machine, expects the picker to offer this many sessions, and accepts.
func (m *Machine) Recover(sessions int) *rig.Terminal {
	m.t.Helper()
	m.AwaitSaved(len(m.Ls().Panes()))
	m.Crash()
	term := m.Open()
	term.Expect("Recover sessions", fmt.Sprintf("with %d agent session", sessions))
	term.Press("enter")
	term.ExpectGone("Recover sessions")
	return term
}

// ClaudePIDs lists the machine's Claude Code processes.
func (m *Machine) ClaudePIDs() []int {
	return m.pids(func(argv []string) bool { return filepath.Base(argv[0]) == Claude.Name })
}

// CodexDaemons lists the processes of the machine's shared Codex daemon.
func (m *Machine) CodexDaemons() []int {
	return m.pids(func(argv []string) bool { return slices.Contains(argv, "app-server") })
}

func (m *Machine) pids(match func(argv []string) bool) (pids []int) {
	for _, p := range m.Processes() {
		if argv, _ := proc.Argv(p.ID.PID); len(argv) > 0 && match(argv) {
			pids = append(pids, p.ID.PID)
		}
	}
	return pids
}
