package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/split"
)

func focusCommand() *cobra.Command {
	sides := map[string]split.Side{"left": split.Left, "right": split.Right, "up": split.Up, "down": split.Down}
	var cmd *cobra.Command
	cmd = command("focus PANE|WORKSPACE | --left|--right|--up|--down", "Show a pane or a workspace, which counts as a visit", takes(0, 1),
		func(e *env, args []string) error {
			var chosen []split.Side
			for flag, side := range sides {
				if given, _ := cmd.Flags().GetBool(flag); given {
					chosen = append(chosen, side)
				}
			}
			switch {
			case len(args)+len(chosen) == 0:
				return usage("missing PANE|WORKSPACE, or a direction such as --left")
			case len(args)+len(chosen) > 1:
				return usage("give a pane, a workspace or one direction, and no more")
			case len(args) == 1:
				return noticesOf(e.server.Focus(args[0]))
			}
			return noticesOf(e.server.FocusToward(wire.Toward{From: e.ownPane(), Side: chosen[0]}))
		})
	for flag := range sides {
		cmd.Flags().Bool(flag, false, "go "+flag+" from this pane, else from the focused one")
	}
	return completing(cmd, anyPaneOrWorkspace)
}

func moveCommand() *cobra.Command {
	var number int
	cmd := command("move PANE WORKSPACE|dock | WORKSPACE --to N", "Move a pane, with its process and session, or renumber a workspace",
		func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("to") {
				return exactly(2)(cmd, args)
			}
			if len(args) != 1 {
				return errors.New("--to takes one workspace, as in `paneward move w3 --to 1`")
			}
			return nil
		},
		func(e *env, args []string) error {
			if len(args) == 1 {
				return noticesOf(e.server.Renumber(args[0], number))
			}
			return noticesOf(e.server.Move(args[0], args[1]))
		})
	cmd.Flags().IntVar(&number, "to", 0, "the workspace's new number, counted from 1")
	return completing(cmd, anyPane, anyWorkspace)
}

func layoutCommand() *cobra.Command {
	var how wire.Arrangement
	names := strings.Join(wire.Layouts(), ", ")
	cmd := command("layout NAME [--workspace W]", "Arrange a workspace's panes in one of tmux's layouts", exactly(1), func(e *env, args []string) error {
		if !slices.Contains(wire.Layouts(), args[0]) {
			return usage(fmt.Sprintf("there is no layout %q; use one of %s", args[0], names))
		}
		how.Layout, how.Pane = args[0], e.ownPane()
		return noticesOf(e.server.Arrange(how))
	})
	cmd.Long = cmd.Short + ".\nNAME is one of " + names + "."
	cmd.Flags().StringVar(&how.Workspace, "workspace", "", "the workspace to arrange (default: this pane's, else the current one)")
	completeFlag(cmd, "workspace", anyWorkspace)
	return completing(cmd, func(*env, []string) []cobra.Completion { return wire.Layouts() })
}

func renameCommand() *cobra.Command {
	return completing(command("rename PANE|WORKSPACE NAME", "Name a pane or a workspace; an empty name undoes that", exactly(2), func(e *env, args []string) error {
		return noticesOf(e.server.Rename(args[0], strings.TrimSpace(args[1])))
	}), anyPaneOrWorkspace)
}
