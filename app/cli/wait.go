package cli

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
)

var statuses = []string{string(hooks.Working), string(hooks.Blocked), string(hooks.Idle)}

func waitCommand() *cobra.Command {
	var wait wire.WaitFor
	var wanted []string
	var timeout span
	cmd := command("wait PANE (--status S[,S...] | --exit | --match REGEX) [--timeout D]", "Wait for an agent's status, a pane's exit or some output", exactly(1),
		func(e *env, args []string) error {
			wait.Pane = args[0]
			for _, status := range wanted {
				if !slices.Contains(statuses, status) {
					return usage("--status must be working, blocked or idle, or several with commas between")
				}
				wait.Statuses = append(wait.Statuses, hooks.Status(status))
			}
			if _, err := regexp.Compile(wait.Match); err != nil {
				return exit{2, fmt.Errorf("--match: %w", err)}
			}
			if len(wanted) == 0 && !wait.Exit && wait.Match == "" {
				return usage("give --status (working, blocked or idle), --exit or --match")
			}
			return e.wait(wait, strings.Join(wanted, " or "), time.Duration(timeout))
		})
	cmd.Flags().StringSliceVar(&wanted, "status", nil, "working, blocked or idle; given several, it prints which came")
	cmd.Flags().BoolVar(&wait.Exit, "exit", false, "wait for the pane's process to end, and exit with its code")
	cmd.Flags().StringVar(&wait.Match, "match", "", "wait for this on screen or in new output, and print its line")
	cmd.MarkFlagsMutuallyExclusive("status", "exit", "match")
	timeoutFlag(cmd, &timeout)
	_ = cmd.RegisterFlagCompletionFunc("status", cobra.FixedCompletions(statuses, cobra.ShellCompDirectiveNoFileComp))
	return completing(cmd, anyPane)
}

func (e *env) wait(wait wire.WaitFor, statuses string, timeout time.Duration) error {
	awaited, err := e.server.Wait(wait, timeout)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		missed := "was not " + statuses
		if wait.Exit {
			missed = "did not exit"
		} else if wait.Match != "" {
			missed = "showed no match"
		}
		return fmt.Errorf("timed out: pane %s %s within %v", wait.Pane, missed, timeout)
	case err != nil:
		return err
	case awaited.ExitCode != 0:
		return exit{code: awaited.ExitCode}
	case wait.Match != "":
		return e.println(awaited.Line)
	case len(wait.Statuses) > 1:
		return e.println(string(awaited.Status))
	}
	return nil
}

func eventsCommand() *cobra.Command {
	var since int64
	var cmd *cobra.Command
	cmd = command("events [--since N]", "Print a line of JSON for each change, until stopped", exactly(0), func(e *env, _ []string) error {
		if since < 0 {
			return usage("--since takes the seq of an event, or 0")
		}
		lines, from := newJSONEncoder(e.out), &since
		if !cmd.Flags().Changed("since") {
			from = nil
		}
		return e.server.Events(from, func(event wire.Event) error { return lines.Encode(event) })
	})
	cmd.Flags().Int64Var(&since, "since", 0, "start after the event with this seq; 0 gives all that the server has (default: from now)")
	return jsonFlag(cmd, new(bool)) // as for every listing, though there is no other form
}
