package cli

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/ui/theme"
)

// listedSnapshot is one entry of `snapshots --json`.
type listedSnapshot struct {
	ID         string    `json:"id"`
	Name       string    `json:"name"`
	Created    time.Time `json:"created"`
	Workspaces int       `json:"workspaces"`
	Panes      int       `json:"panes"`
	Agents     int       `json:"agents"`
}

// savedLayout is the layout saved last, which is empty before the first save.
func (e *env) savedLayout() (saved snapshot.Layout, err error) {
	err = e.read(func(store *journal.Store) error {
		saved, _, err = snapshot.NewStore(store).Current()
		if errors.Is(err, snapshot.ErrNotFound) {
			return nil
		}
		return err
	})
	return saved, err
}

func snapshotsCommand() *cobra.Command {
	var asJSON bool
	cmd := command("snapshots [--json]", "List, save, restore and delete saved layouts", cobra.NoArgs, func(e *env, _ []string) error {
		return e.read(func(store *journal.Store) error {
			entries, err := snapshot.NewStore(store).List()
			if err != nil {
				return err
			}
			listed, rows := []listedSnapshot{}, [][]string{}
			for _, s := range entries {
				listed = append(listed, listedSnapshot{s.ID, s.Name, s.Created.UTC().Truncate(time.Second), s.Workspaces, s.Panes, s.Agents})
				rows = append(rows, []string{s.ID, theme.Age(time.Now(), s.Created), strconv.Itoa(s.Workspaces), strconv.Itoa(s.Panes), strconv.Itoa(s.Agents), s.Name})
			}
			if asJSON {
				return printJSON(e, listed)
			}
			return e.printTable("ID SAVED WORKSPACES PANES AGENTS NAME", rows)
		})
	})

	var workspace string
	restoreCmd := command("restore ID|NAME [--workspace W]", "Add a saved layout's workspaces to the present ones", exactly(1), func(e *env, args []string) error {
		added, err := e.server.RestoreSnapshot(wire.Snapshot{Ref: args[0], Workspace: workspace})
		if err != nil {
			return err
		}
		return e.println(fmt.Sprintf("Added %s, %s and %s.", theme.Count(added.Workspaces, "workspace"),
			theme.Count(added.Panes, "pane"), theme.Count(added.Agents, "agent session")))
	})
	restoreCmd.Flags().StringVar(&workspace, "workspace", "", "restore only this workspace, by id or name")
	cmd.AddCommand(completing(restoreCmd, anySnapshot),
		command("save NAME", "Keep the present layout under a name, and print its id", exactly(1), func(e *env, args []string) error {
			return e.printCreated(e.server.SaveSnapshot(args[0]))
		}),
		completing(command("delete ID|NAME", "Delete a saved layout", exactly(1), func(e *env, args []string) error {
			return e.server.DeleteSnapshot(args[0])
		}), anySnapshot))
	return jsonFlag(cmd, &asJSON)
}
