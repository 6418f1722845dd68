package rig

import (
	"fmt"
	"strings"

	"github.com/paneward/paneward/journal"
)

// PrintOnFailure has a failing test print the end of a log in the home folder, as it does the server's.
func (m *Machine) PrintOnFailure(log string) { m.logs = append(m.logs, log) }

// printEvidence tells what no screen does, such as why a resume failed in a pane that is out of view.
func (m *Machine) printEvidence() {
	show := func(name, text string) {
		if text != "" {
			m.t.Logf("%s:\n%s", name, text[max(0, len(text)-16<<10):])
		}
	}
	show("server log", m.Log())
	show("journal", m.events())
	for _, log := range m.logs {
		show(log, m.ReadFile(log))
	}
}

func (m *Machine) events() string {
	db, err := journal.OpenReadOnly(m.State().Path)
	if err != nil {
		return err.Error()
	}
	defer db.Close()
	events, err := db.Events()
	if err != nil {
		return err.Error()
	}
	var lines strings.Builder
	for _, e := range events {
		fmt.Fprintln(&lines, e.At.Format("15:04:05.000"), e.Kind, e.Agent, e.ID, e.Pane, e.Reason)
	}
	return lines.String()
}
