package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/server"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/ui/dialog"
	"github.com/paneward/paneward/ui/theme"
)

// listedSession is one entry of `sessions --json`.
type listedSession struct {
	Agent      string        `json:"agent"`
	SessionID  string        `json:"session_id"`
	State      journal.Phase `json:"state"`
	Resumable  bool          `json:"resumable"`
	Cwd        string        `json:"cwd"`
	Pane       string        `json:"pane"`
	Name       string        `json:"name"`
	Team       string        `json:"team"`
	Title      string        `json:"title"`
	LastActive time.Time     `json:"last_active"`
}

func sessionsCommand() *cobra.Command {
	var asJSON bool
	return jsonFlag(command("sessions [QUERY] [--json]", "List agent sessions, newest first, filtered by title, folder, agent or name", cobra.ArbitraryArgs,
		func(e *env, query []string) error {
			list := sessionList{env: e, query: strings.Join(query, " "), taken: map[journal.Key]bool{}}
			out := table{out: e.out, header: "AGENT ID STATE PANE ACTIVE FOLDER NAME TITLE"}
			if !asJSON && len(query) == 0 {
				latest, err := list.latest()
				if err == nil {
					err = out.print(list.rows(latest))
				}
				if err != nil {
					return err
				}
			}
			rest, err := e.sessions()
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(e, list.entries(rest))
			}
			return out.print(list.rows(rest))
		}), &asJSON)
}

// sessionList picks the sessions that match a query, each once.
type sessionList struct {
	env   *env
	query string
	taken map[journal.Key]bool
}

// latest is printed ahead of the rest, as each title is read from a transcript and thousands take seconds.
func (l sessionList) latest() ([]journal.Session, error) {
	const screenfuls = 200 // rows
	return l.env.observed(func(store *journal.Store) ([]journal.Session, error) {
		return store.OverlayLatest(screenfuls, survey.Alive)
	})
}

func (l sessionList) each(sessions []journal.Session, use func(journal.Session, dialog.SessionRow)) {
	host := l.env.bareHost()
	for _, s := range sessions {
		if s.IsPlaceholder() || l.taken[s.Key] {
			continue
		}
		l.taken[s.Key] = true
		if row := server.SessionRow(s, survey.Summary(host, s).Title); row.Matches(l.query, l.env.home) {
			use(s, row)
		}
	}
}

func (l sessionList) entries(sessions []journal.Session) []listedSession {
	listed := []listedSession{}
	l.each(sessions, func(s journal.Session, row dialog.SessionRow) {
		listed = append(listed, listedSession{s.Agent, s.ID, s.Phase, s.Resumable, s.Launch.Dir, s.Pane, s.Name.Label, s.Name.Team,
			row.Title, s.LastActive.Truncate(time.Second)})
	})
	return listed
}

func (l sessionList) rows(sessions []journal.Session) (rows [][]string) {
	l.each(sessions, func(s journal.Session, row dialog.SessionRow) {
		rows = append(rows, []string{s.Agent, s.ID, row.State, cmp.Or(s.Pane, "-"), theme.Age(time.Now(), s.LastActive),
			theme.ShortPath(row.Folder, l.env.home), cmp.Or(row.Name, "-"), theme.Truncate(theme.Plain(row.Title), 60)})
	})
	return rows
}
