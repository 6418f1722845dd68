package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/importer"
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
		if saved, _, err = snapshot.NewStore(store).Current(); errors.Is(err, snapshot.ErrNotFound) {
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
	restoreCmd := command("restore ID|NAME [--workspace W]", "Add a saved layout's workspaces to the present ones", cobra.ExactArgs(1), func(e *env, args []string) error {
		reply, err := e.create(wire.Encode(wire.KindRestoreSnapshot, wire.Snapshot{Ref: args[0], Workspace: workspace}))
		if err != nil {
			return err
		}
		return e.println(fmt.Sprintf("Added %s, %s and %s.", theme.Count(reply.Added.Workspaces, "workspace"),
			theme.Count(reply.Added.Panes, "pane"), theme.Count(reply.Added.Agents, "agent session")))
	})
	restoreCmd.Flags().StringVar(&workspace, "workspace", "", "restore only this workspace, by id or name")
	cmd.AddCommand(restoreCmd,
		command("save NAME", "Keep the present layout under a name, and print its id", cobra.ExactArgs(1), saveSnapshot),
		command("delete ID|NAME", "Delete a saved layout", cobra.ExactArgs(1), func(e *env, args []string) error {
			_, err := e.write(wire.Encode(wire.KindDeleteSnapshot, wire.Snapshot{Ref: args[0]}), func(store *journal.Store) (wire.Reply, error) {
				return wire.Reply{}, snapshot.NewStore(store).Delete(args[0])
			})
			return err
		}))
	return jsonFlag(cmd, &asJSON)
}

func saveSnapshot(e *env, args []string) error {
	return e.printCreated(e.write(wire.Encode(wire.KindSaveSnapshot, wire.Snapshot{Ref: args[0]}), func(store *journal.Store) (wire.Reply, error) {
		history := snapshot.NewStore(store)
		saved, _, err := history.Current()
		if errors.Is(err, snapshot.ErrNotFound) {
			return wire.Reply{}, errors.New("there is no layout to save yet; run paneward first")
		}
		var entry snapshot.Entry
		if err == nil {
			entry, err = history.SaveNamed(args[0], saved, time.Now())
		}
		return wire.Reply{ID: entry.ID}, err
	}))
}

func importCommand() *cobra.Command {
	var socketName, socketPath string
	var dryRun bool
	sources := importer.Sources()
	cmd := command("import "+strings.Join(sources, "|")+" [FILE] [--dry-run]", "Bring over another tool's layout and conversations", cobra.RangeArgs(1, 2),
		func(e *env, args []string) error {
			source, host := args[0], e.host()
			if !slices.Contains(sources, source) {
				return usage(fmt.Sprintf("cannot import from %q; the sources are %s", source, strings.Join(sources, ", ")))
			}
			places := slices.DeleteFunc(append(args[1:], socketPath), func(path string) bool { return path == "" })
			if socketName != "" {
				places = append(places, importer.TmuxSocket(host, socketName))
			}
			if len(places) > 1 || source != "tmux" && socketName+socketPath != "" {
				return usage("give one of FILE, -L and -S; the last two are for tmux")
			}
			path, err := "", error(nil)
			if len(places) == 1 {
				if path, err = filepath.Abs(places[0]); err != nil {
					return err
				}
			}
			result, err := importer.Read(host, source, path)
			if err != nil {
				return err
			}
			return e.carryOver(result, dryRun)
		})
	cmd.Flags().StringVarP(&socketName, "socket-name", "L", "", "the tmux server's socket name")
	cmd.Flags().StringVarP(&socketPath, "socket", "S", "", "the tmux server's socket path")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show what would come over, and change nothing")
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return sources, cobra.ShellCompDirectiveNoFileComp
	}
	return cmd
}

func (e *env) carryOver(result importer.Result, dryRun bool) error {
	saved, err := e.savedLayout()
	if err != nil {
		return err
	}
	result, verb := result.Without(saved.Imported), "Would import "
	if !dryRun {
		if verb = "Imported "; len(result.Layout.Panes) > 0 {
			if _, err := e.create(wire.Encode(wire.KindImport, result.Layout)); err != nil {
				return err
			}
		}
	}
	var rows [][]string
	for _, p := range result.Layout.Panes {
		name := "Dock"
		if at := slices.IndexFunc(result.Layout.Workspaces, func(w snapshot.Workspace) bool { return w.Tree.Has(p.ID) }); at >= 0 {
			name = restore.SavedName(result.Layout, result.Layout.Workspaces[at], e.home)
		}
		rows = append(rows, []string{name, theme.ShortPath(p.Dir, e.home), p.Import.Record.Agent + " " + p.Import.Record.ID})
	}
	if len(rows) > 0 {
		err = e.printTable("WORKSPACE FOLDER AGENT", rows)
	}
	for line := range strings.Lines(verb + result.Summary()) {
		err = errors.Join(err, e.println(strings.TrimSuffix(line, "\n")))
	}
	return err
}
