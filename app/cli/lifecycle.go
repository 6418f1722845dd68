package cli

import "github.com/spf13/cobra"

func quitCommand() *cobra.Command {
	return command("quit", "Save, then stop every pane and the server", exactly(0), func(e *env, _ []string) error {
		return noticesOf(e.server.Quit())
	})
}

func restartCommand() *cobra.Command {
	return command("restart", "Replace the server with this binary; the panes keep running", exactly(0), func(e *env, _ []string) error {
		return noticesOf(e.server.Restart(e.build()))
	})
}
