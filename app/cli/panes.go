package cli

import (
	"cmp"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/ui/theme"
)

func lsCommand() *cobra.Command {
	var asJSON bool
	return jsonFlag(command("ls [--json]", "List workspaces and panes", exactly(0), func(e *env, _ []string) error {
		listing, err := e.server.List()
		if err != nil {
			return err
		}
		if asJSON {
			return printJSON(e, listing)
		}
		var rows [][]string
		for _, w := range append(listing.Workspaces, wire.ListedWorkspace{ID: restore.DockID, Panes: listing.Dock}) {
			if w.Current {
				w.ID += "*"
			}
			for _, p := range w.Panes {
				row := []string{w.ID, w.Name, p.ID, p.State, strconv.Itoa(p.PID), theme.ShortPath(p.Cwd, e.home)}
				if a := p.Agent; a != nil && !a.Protected {
					row = append(row, fmt.Sprintf("%s %s, %s, not protected", a.Kind, a.State, a.Status))
				} else if a != nil {
					row = append(row, fmt.Sprintf("%s %s, %s", a.Kind, a.State, a.Status))
				}
				rows = append(rows, row)
			}
		}
		return e.printTable("WORKSPACE NAME PANE STATE PID FOLDER AGENT", rows)
	}), &asJSON)
}

// afterDashes accepts a command only after "--", so that its flags are never taken for ours.
func afterDashes(before int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if dashes := cmd.ArgsLenAtDash(); dashes >= 0 {
			args = args[:dashes]
		}
		if len(args) > before {
			return fmt.Errorf("unexpected %q; put what is to be run after --", args[before])
		}
		return exactly(before)(cmd, args)
	}
}

func newCommand() *cobra.Command {
	var spec wire.NewPane
	cmd := command("new [--name N] [--cwd D] [-- CMD...]", "Open a workspace, without focusing it, and print its pane's id", afterDashes(0),
		func(e *env, args []string) (err error) {
			spec.Dir, err = folder(spec.Dir)
			if err != nil {
				return err
			}
			spec.Command, spec.Env = args, os.Environ()
			return e.printCreated(e.server.NewWorkspace(spec))
		})
	cmd.Flags().StringVar(&spec.Name, "name", "", "the workspace's name (default: its folder's)")
	cmd.Flags().StringVar(&spec.Dir, "cwd", "", "the folder to start in (default: this one)")
	return cmd
}

func splitCommand() *cobra.Command {
	var spec wire.NewPane
	cmd := command("split [--pane P] [--down] [--size N%] [--dock] [--cwd D] [-- CMD...]", "Open a pane beside another, and print its id", afterDashes(0),
		func(e *env, args []string) error {
			if err := e.fillIn(&spec, args); err != nil {
				return err
			}
			if spec.Size == 100 {
				return usage("a size of 100% would leave no room for the pane that is split")
			}
			return e.printCreated(e.server.Split(spec))
		})
	cmd.Flags().StringVar(&spec.Beside, "pane", "", "the pane to split (default: this one, else the focused one)")
	cmd.Flags().BoolVar(&spec.Down, "down", false, "split below, not to the right")
	cmd.Flags().Var((*percent)(&spec.Size), "size", "the new pane's share of the room, such as 30% (default: half)")
	cmd.Flags().BoolVar(&spec.Dock, "dock", false, "open the pane in the Dock")
	cmd.Flags().StringVar(&spec.Dir, "cwd", "", "the folder to start in (default: that of the pane split)")
	completeFlag(cmd, "pane", anyPane)
	return cmd
}

func popupCommand() *cobra.Command {
	var spec wire.NewPane
	cmd := command("popup [--size N%] [--cwd D] [-- CMD...]", "Run a command in a floating pane, and exit with its code", afterDashes(0),
		func(e *env, args []string) error {
			if err := e.fillIn(&spec, args); err != nil {
				return err
			}
			code, err := e.server.Popup(spec)
			if err == nil && code != 0 {
				return exit{code, nil}
			}
			return err
		})
	cmd.Flags().Var((*percent)(&spec.Size), "size", "its share of the screen's width and height (default: 80%)")
	cmd.Flags().StringVar(&spec.Dir, "cwd", "", "the folder to start in (default: that of this pane, else of the focused one)")
	return cmd
}

// fillIn completes the description of a pane that opens from another.
func (e *env) fillIn(spec *wire.NewPane, command []string) (err error) {
	if spec.Dir != "" {
		spec.Dir, err = folder(spec.Dir)
	}
	spec.Beside = cmp.Or(spec.Beside, e.ownPane())
	spec.Command, spec.Env = command, os.Environ()
	return err
}

// ownPane is the pane of this server that the command runs in, if any.
func (e *env) ownPane() string {
	if os.Getenv(statedir.EnvVar) != e.dir.Path {
		return ""
	}
	return os.Getenv(pane.IDVar)
}

func closeCommand() *cobra.Command {
	return completing(command("close PANE|WORKSPACE", "Close a pane, or all in a workspace; their conversations will not be offered again", exactly(1), func(e *env, args []string) error {
		return noticesOf(e.server.ClosePane(args[0]))
	}), anyPaneOrWorkspace)
}

func captureCommand() *cobra.Command {
	var history bool
	cmd := command("capture PANE [--history]", "Print a pane's text", exactly(1), func(e *env, args []string) error {
		return e.server.Capture(wire.Capture{Pane: args[0], History: history}, e.out)
	})
	cmd.Flags().BoolVar(&history, "history", false, "include the scrollback")
	return completing(cmd, anyPane)
}
