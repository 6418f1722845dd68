package rig

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"
)

// These types spell out the commands' JSON again, rather than share the
// program's, so that renaming a field there fails a test here.

// Layout is the output of ls.
type Layout struct {
	Workspaces []Workspace `json:"workspaces"`
	Dock       []PaneInfo  `json:"dock"`
}

// Workspace is one workspace of a Layout.
type Workspace struct {
	ID      string     `json:"id"`
	Name    string     `json:"name"`
	Current bool       `json:"current"`
	Panes   []PaneInfo `json:"panes"`
}

// PaneInfo is one pane of a Layout. Agent is zero in a plain shell.
type PaneInfo struct {
	ID      string `json:"id"`
	Cwd     string `json:"cwd"`
	State   string `json:"state"`
	PID     int    `json:"pid"`
	Focused bool   `json:"focused"`
	Agent   struct {
		Kind      string `json:"kind"`
		SessionID string `json:"session_id"`
		State     string `json:"state"`
		Status    string `json:"status"`
	} `json:"agent"`
	Name      string `json:"name"`
	Title     string `json:"title"`
	Command   string `json:"command"`
	ExitCode  *int   `json:"exit_code"`
	Attention string `json:"attention"`
}

// InboxItem is one entry of inbox.
type InboxItem struct {
	Pane      string    `json:"pane"`
	Workspace string    `json:"workspace"`
	Reason    string    `json:"reason"`
	Agent     string    `json:"agent"`
	Title     string    `json:"title"`
	Detail    string    `json:"detail"`
	Since     time.Time `json:"since"`
}

// Session is one entry of sessions.
type Session struct {
	Agent      string    `json:"agent"`
	ID         string    `json:"session_id"`
	State      string    `json:"state"`
	Resumable  bool      `json:"resumable"`
	Cwd        string    `json:"cwd"`
	Pane       string    `json:"pane"`
	Name       string    `json:"name"`
	LastActive time.Time `json:"last_active"`
}

// Snapshot is one entry of snapshots.
type Snapshot struct {
	ID         string    `json:"id"`
	Name       string    `json:"name"`
	Created    time.Time `json:"created"`
	Workspaces int       `json:"workspaces"`
	Panes      int       `json:"panes"`
	Agents     int       `json:"agents"`
}

// Plan is the output of restore --dry-run.
type Plan struct {
	Argv    []string          `json:"argv"`
	Cwd     string            `json:"cwd"`
	Env     map[string]string `json:"env"`
	Notices []string          `json:"notices"`
}

// Health is the output of doctor, with its exit code.
type Health struct {
	ServerPID int `json:"server_pid"`
	KeeperPID int `json:"keeper_pid"`
	Checks    []struct{ Name, Status, Detail, Remedy string }
	Code      int `json:"-"`
}

// Doctor runs doctor, which fails when it finds a problem and reports all the same.
func (m *Machine) Doctor() Health {
	m.t.Helper()
	r := m.Try("doctor", "--json")
	h := decode[Health](m.t, r.Stdout)
	h.Code = r.Code
	return h
}

// Ls lists workspaces and panes.
func (m *Machine) Ls() Layout {
	m.t.Helper()
	return JSON[Layout](m, "ls")
}

// Sessions lists the journaled sessions, newest first.
func (m *Machine) Sessions(query ...string) []Session {
	m.t.Helper()
	return JSON[[]Session](m, append([]string{"sessions"}, query...)...)
}

// Snapshots lists the saved layouts.
func (m *Machine) Snapshots() []Snapshot {
	m.t.Helper()
	return JSON[[]Snapshot](m, "snapshots")
}

// Plan asks what restore would do with these arguments.
func (m *Machine) Plan(args ...string) Plan {
	m.t.Helper()
	return JSON[Plan](m, append([]string{"restore", "--dry-run"}, args...)...)
}

// JSON runs a paneward command with --json and decodes its output.
func JSON[T any](m *Machine, args ...string) T {
	m.t.Helper()
	return decode[T](m.t, m.Run(append(slices.Clone(args), "--json")...))
}

func decode[T any](t testing.TB, text string) T {
	t.Helper()
	var v T
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return v
}

// Panes lists every pane, the Dock's last.
func (l Layout) Panes() []PaneInfo {
	var panes []PaneInfo
	for _, w := range l.Workspaces {
		panes = append(panes, w.Panes...)
	}
	return append(panes, l.Dock...)
}

// Shape is the layout in brief, as in ["w1 [p1 p2]", "dock [p3]"].
func (l Layout) Shape() []string {
	var shape []string
	for _, w := range append(slices.Clone(l.Workspaces), Workspace{ID: "dock", Panes: l.Dock}) {
		var ids []string
		for _, p := range w.Panes {
			ids = append(ids, p.ID)
		}
		if ids != nil {
			shape = append(shape, fmt.Sprint(w.ID, " ", ids))
		}
	}
	return shape
}

// ExpectShape waits until the layout has this Shape.
func (m *Machine) ExpectShape(shape ...string) {
	m.t.Helper()
	EventuallyEqual(m.t, "the layout", func() []string { return m.Ls().Shape() }, shape)
}

// Session returns the session with this id, or the zero Session.
func (m *Machine) Session(id string) Session {
	m.t.Helper()
	for _, s := range m.Sessions() {
		if s.ID == id {
			return s
		}
	}
	return Session{}
}

// ExpectSession waits until a session is in this state.
func (m *Machine) ExpectSession(id, state string) {
	m.t.Helper()
	EventuallyEqual(m.t, "the state of session "+id, func() string { return m.Session(id).State }, state)
}
