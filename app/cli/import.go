package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/importer"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/ui/theme"
)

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
			result, err := importer.Read(host, source, cmp.Or(places...))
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

// carryOver hands the server what no earlier import brought, and says what that is.
func (e *env) carryOver(result importer.Result, dryRun bool) error {
	saved, err := e.savedLayout()
	if err != nil {
		return err
	}
	captures, err := e.sessions()
	if err != nil {
		return err
	}
	result = result.Without(saved.Imported)
	if dryRun {
		return e.printImport("Would import ", survey.WithCaptures(result, captures))
	}
	if len(result.Layout.Panes) > 0 {
		if _, err := e.create(wire.Encode(wire.KindImport, result.Layout)); err != nil {
			return err
		}
	}
	return e.printImport("Imported ", survey.WithCaptures(result, captures))
}

func (e *env) printImport(verb string, result importer.Result) (err error) {
	var rows [][]string
	for _, p := range result.Layout.Panes {
		name := "Dock"
		if at := slices.IndexFunc(result.Layout.Workspaces, func(w snapshot.Workspace) bool { return w.Tree.Has(p.ID) }); at >= 0 {
			name = restore.SavedName(result.Layout, result.Layout.Workspaces[at], e.home)
		}
		rows = append(rows, []string{name, theme.ShortPath(p.Dir, e.home), p.Import.Record.Agent, conversation(p.Import.Record)})
	}
	if len(rows) > 0 {
		err = e.printTable("WORKSPACE FOLDER AGENT CONVERSATION", rows)
	}
	for line := range strings.Lines(verb + result.Summary()) {
		err = errors.Join(err, e.println(strings.TrimSuffix(line, "\n")))
	}
	return err
}

// conversation is the id that a pane would offer, or why there is none.
func conversation(r snapshot.Record) string {
	switch {
	case r.Agent == "":
		return ""
	case r.Ended:
		return "ended"
	case r.Unprompted:
		return "never prompted"
	default:
		return cmp.Or(r.ID, "to be looked for")
	}
}
