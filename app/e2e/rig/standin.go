package rig

import (
	"strings"

	"github.com/paneward/paneward/app/e2e/script"
)

// Starts lists every run of a stand-in so far, oldest first.
func (m *Machine) Starts() []script.Start {
	m.t.Helper()
	var starts []script.Start
	for line := range strings.Lines(m.ReadFile(script.StartsFile(m.Home))) {
		if strings.HasSuffix(line, "\n") {
			starts = append(starts, decode[script.Start](m.t, line))
		}
	}
	return starts
}

// StartsOf lists the runs that began with this session.
func (m *Machine) StartsOf(sessionID string) []script.Start {
	m.t.Helper()
	var starts []script.Start
	for _, start := range m.Starts() {
		if start.SessionID == sessionID {
			starts = append(starts, start)
		}
	}
	return starts
}

// Release ends the holds called name, now and from now on.
func (m *Machine) Release(name string) {
	m.t.Helper()
	m.WriteFile(script.ReleaseFile(m.Home, name), "")
}

// SessionID waits for a stand-in to be ready, and returns the id that it shows.
func (s screen) SessionID() string {
	s.t.Helper()
	s.Expect(script.Ready)
	return s.ExpectMatch(`id=([0-9a-f-]{36})`)[1]
}

// Say gives the stand-in a prompt, and waits for the reply that lists these marks.
func (s screen) Say(prompt string, marks ...string) {
	s.t.Helper()
	// Until the stand-in has made its terminal raw, the tty would turn Enter into a line feed.
	s.ExpectMatch(`(^|│)>( |$)`)
	s.SayBlind(prompt, marks...)
}

// SayBlind is Say for a stand-in whose prompt went with the screen, as when the server was killed.
func (s screen) SayBlind(prompt string, marks ...string) {
	s.t.Helper()
	s.enter(prompt)
	s.Expect(script.Reply(marks...))
}

// Converse starts a stand-in at the shell, prompts it once with MARK-mark, and
// returns its session's id.
func (s screen) Converse(command, mark string) string {
	s.t.Helper()
	s.Expect(Prompt)
	s.enter(command)
	id := s.SessionID()
	s.Say("hello MARK-"+mark, mark)
	return id
}

// Clear moves the stand-in on to a new conversation, prompts that with
// MARK-mark, and returns its id.
func (s screen) Clear(mark string) string {
	s.t.Helper()
	old := s.SessionID()
	s.enter("/clear")
	var id string
	Eventually(s.t, "a new conversation", func() bool { id = s.SessionID(); return id != old })
	s.Say("hello MARK-"+mark, mark)
	return id
}
