package hooks

import (
	"path/filepath"

	"github.com/paneward/paneward/hooks/internal/record"
	"github.com/paneward/paneward/journal"
)

// cline runs the first pane's conversation in its own process, and later ones in a daemon, the hub.
type cline struct{ plain }

const (
	// clineInHub is the last conversation that the hub opened for the terminal's process.
	clineInHub = `SELECT json_object('id', opened.session_id, 'at', opened.created_at)
		FROM hub_events client JOIN hub_events opened ON opened.sequence > client.sequence
		WHERE client.event = 'hub.client.registered' AND client.created_at >= ?2
		AND client.envelope_json ->> '$.payload.metadata.pid' = ?1 AND opened.event = 'session.created'
		AND opened.envelope_json ->> '$.payload.session.createdByClientId' = client.envelope_json ->> '$.payload.clientId'
		ORDER BY opened.sequence DESC LIMIT 1`
	// clineInProcess is the last that the process has run by itself.
	clineInProcess = `SELECT json_object('id', session_id, 'at', updated_at) FROM sessions
		WHERE pid = ?1 AND NOT is_subagent AND unixepoch(updated_at, 'subsec') * 1000 >= ?2
		ORDER BY ended_at IS NULL DESC, updated_at DESC LIMIT 1`
)

func (cline) follows() {}

func (cline) observe(h Host, r *run, seen observation) observation {
	p, folder := r.inner(), filepath.Join(r.agent.home(h.Home, r.env), "db")
	latest := func(file, query string) record.Record {
		return record.Parse([]byte(orZero(askDatabase(filepath.Join(folder, file), query, p.ID.PID, p.earliest().UnixMilli()))))
	}
	own, hub := latest("sessions.db", clineInProcess), latest("hub-events-hub-production.db", clineInHub)
	seen.id = own.First("id")
	if hub.Time("at").After(own.Time("at")) {
		seen.id = hub.First("id")
	}
	return seen
}

// reopen knows that Cline approves everything unless it is told otherwise.
func (cline) reopen(_ *Agent, _ journal.Launch, _ Choices, kept options) Resume {
	return Resume{Flags: kept.words(), Bypass: kept.value("--auto-approve") != "false"}
}
