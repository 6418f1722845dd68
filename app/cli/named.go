package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/restore"
)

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
