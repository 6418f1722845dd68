package cli

import (
	"cmp"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/server"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/survey"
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
			sessions, err := e.sessions()
			if err != nil {
				return err
			}
			host, listed := e.bareHost(), []listedSession{}
			var rows [][]string
			for _, s := range sessions {
				row := server.SessionRow(s, survey.Summary(host, s).Title)
				if s.IsPlaceholder() || !row.Matches(strings.Join(query, " "), e.home) {
					continue
				}
				listed = append(listed, listedSession{s.Agent, s.ID, s.Phase, s.Resumable, s.Launch.Dir, s.Pane, s.Name.Label, s.Name.Team,
					row.Title, s.LastActive.Truncate(time.Second)})
				rows = append(rows, []string{s.Agent, s.ID, row.State, cmp.Or(s.Pane, "-"), theme.Age(time.Now(), s.LastActive),
					theme.ShortPath(row.Folder, e.home), cmp.Or(row.Name, "-"), theme.Truncate(theme.Plain(row.Title), 60)})
			}
			if asJSON {
				return printJSON(e, listed)
			}
			return e.printTable("AGENT ID STATE PANE ACTIVE FOLDER NAME TITLE", rows)
		}), &asJSON)
}

func spawnCommand() *cobra.Command {
	var spawn wire.Spawn
	cmd := command("spawn NAME [--team T] [--agent A] [--cwd D] [--no-auto-resume] [-- ARGS...]",
		"Start a named agent, or resume its last session, and print its pane's id", afterDashes(1),
		func(e *env, args []string) (err error) {
			spawn.Name.Label, spawn.Args, spawn.Env = args[0], args[1:], os.Environ()
			if err := restore.CheckName(spawn.Name); err != nil {
				return exit{2, err}
			}
			if _, err := hooks.Lookup(spawn.Agent); err != nil && spawn.Agent != "" {
				return exit{2, err}
			}
			spawn.Dir, err = folder(spawn.Dir)
			if err != nil {
				return err
			}
			return e.printCreated(e.server.Spawn(spawn))
		})
	cmd.Flags().StringVar(&spawn.Name.Team, "team", "", "the team that the name belongs to")
	cmd.Flags().StringVar(&spawn.Agent, "agent", "", "the agent to run (default: the name's last one, else the first of paneward agents)")
	cmd.Flags().StringVar(&spawn.Dir, "cwd", "", "the folder for a fresh start (default: this one)")
	cmd.Flags().BoolVar(&spawn.Fresh, "no-auto-resume", false, "start fresh even if there is a session to resume")
	completeFlag(cmd, "agent", anyAgent)
	return completing(cmd, anyName)
}

func stopCommand() *cobra.Command {
	var stop wire.Stop
	cmd := command("stop NAME [--team T] [--done]", "Stop a named agent and close its pane", exactly(1), func(e *env, args []string) error {
		stop.Name.Label = args[0]
		if err := restore.CheckName(stop.Name); err != nil {
			return exit{2, err}
		}
		return noticesOf(e.server.Stop(stop))
	})
	cmd.Flags().StringVar(&stop.Name.Team, "team", "", "the team that the name belongs to")
	cmd.Flags().BoolVar(&stop.Done, "done", false, "its work is done: the next spawn starts fresh")
	return completing(cmd, anyName)
}
