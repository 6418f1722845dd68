package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/app/internal/tmuxkeys"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/restore/importer"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/ui/theme"
)

func importCommand() *cobra.Command {
	var socketName, socketPath string
	var dryRun, asJSON, keys, write bool
	sources := importer.Sources()
	cmd := command("import "+strings.Join(sources, "|")+" [FILE] [--dry-run] [--json] [--keys [--write]]", "Bring over another tool's layout and conversations", takes(1, 2),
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
			if write && !keys || keys && (source != "tmux" || asJSON || write && dryRun) {
				return usage("the form is `paneward import tmux --keys [--write]`")
			} else if keys {
				return e.importKeys(cmp.Or(places...), write)
			}
			result, err := importer.Read(host, source, cmp.Or(places...))
			if err != nil {
				return err
			}
			result, err = e.carryOver(result, dryRun)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(e, e.listImport(result))
			case dryRun:
				return e.printImport("Would import ", result)
			}
			return e.printImport("Imported ", result)
		})
	cmd.Flags().StringVarP(&socketName, "socket-name", "L", "", "the tmux server's socket name")
	cmd.Flags().StringVarP(&socketPath, "socket", "S", "", "the tmux server's socket path")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show what would come over, and change nothing")
	cmd.Flags().BoolVar(&keys, "keys", false, "print tmux's prefix and changed keys as config, in place of the layout")
	cmd.Flags().BoolVar(&write, "write", false, "add those keys to the config file")
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return sources, cobra.ShellCompDirectiveNoFileComp
	}
	return jsonFlag(cmd, &asJSON)
}

func (e *env) importKeys(socket string, write bool) error {
	keys, err := importer.ReadTmuxKeys(e.bareHost(), socket)
	if err != nil {
		return err
	}
	result, path := tmuxkeys.Translate(keys), config.Path(os.Getenv)
	if _, err := fmt.Fprint(e.out, result); err != nil {
		return err
	}
	if !write {
		return noticesOf([]string{"nothing was changed; --write adds this to " + path}, nil)
	}
	leftOut, err := result.Write(path)
	if err != nil {
		return err
	}
	for _, setting := range leftOut {
		printNotices([]string{"left out, as your config says otherwise: " + setting})
	}
	return noticesOf([]string{"written to " + path}, nil)
}

// carryOver hands the server what no earlier import brought, and returns that part.
func (e *env) carryOver(result importer.Result, dryRun bool) (importer.Result, error) {
	saved, err := e.savedLayout()
	if err != nil {
		return result, err
	}
	captures, err := e.sessions()
	if err != nil {
		return result, err
	}
	result = result.Without(saved.Imported)
	if !dryRun && len(result.Layout.Panes) > 0 {
		err = e.server.Import(result.Layout)
	}
	return survey.WithCaptures(result, captures), err
}

// listedImport is what `import --json` prints.
type listedImport struct {
	Origin  string         `json:"origin"`
	Panes   []importedPane `json:"panes"`
	Skipped []string       `json:"skipped"`
	Notes   []string       `json:"notes"`
}

type importedPane struct {
	Workspace string `json:"workspace"`
	Cwd       string `json:"cwd"`
	Agent     string `json:"agent"`
	SessionID string `json:"session_id"`
	Resumable bool   `json:"resumable"`
}

func (e *env) listImport(result importer.Result) listedImport {
	listed := listedImport{result.Origin, []importedPane{}, append([]string{}, result.Skipped...), append([]string{}, result.Notes...)}
	for _, p := range result.Layout.Panes {
		r := p.Import.Record
		listed.Panes = append(listed.Panes, importedPane{e.workspaceOf(result.Layout, p.ID), p.Dir, r.Agent, r.ID, r.Resumable()})
	}
	return listed
}

func (e *env) workspaceOf(layout snapshot.Layout, pane string) string {
	if at := slices.IndexFunc(layout.Workspaces, func(w snapshot.Workspace) bool { return w.Tree.Has(pane) }); at >= 0 {
		return restore.SavedName(layout, layout.Workspaces[at], e.home)
	}
	return "Dock"
}

func (e *env) printImport(verb string, result importer.Result) (err error) {
	var rows [][]string
	for _, p := range result.Layout.Panes {
		rows = append(rows, []string{e.workspaceOf(result.Layout, p.ID), theme.ShortPath(p.Dir, e.home), p.Import.Record.Agent, conversation(p.Import.Record)})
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
