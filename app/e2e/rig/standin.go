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
