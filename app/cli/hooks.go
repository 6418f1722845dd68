package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/ui/theme"
)

func hooksCommand() *cobra.Command {
	cmd := command("hooks install|uninstall|status [AGENT...]", "Manage hooks in an agent's own config", cobra.NoArgs,
		func(*env, []string) error { return usage("say install, uninstall or status") })
	cmd.Long = "Panes capture some agents with no set-up. The others, and any agent that runs\noutside paneward, need a hook in the agent's own config."
	cmd.AddCommand(
		setupCommand("install", "Add paneward's hooks; with no AGENT, for each one on PATH", hooks.Host.Install),
		setupCommand("uninstall", "Remove paneward's hooks, and nothing else", hooks.Host.Uninstall),
		setupCommand("status", "Show where the hooks are installed", hooks.Host.Status),
	)
	return cmd
}

// setupCommand does one thing for each agent, going on past those that fail.
func setupCommand(verb, short string, do func(hooks.Host, *hooks.Agent) (hooks.Setup, error)) *cobra.Command {
	var asJSON bool
	cmd := command(verb+" [AGENT...] [--json]", short, cobra.ArbitraryArgs, func(e *env, names []string) error {
		host := e.bareHost()
		agents, err := agentsNamed(names)
		if err != nil {
			return err
		}
		if e.home == "" {
			return errors.New("the agents' configs cannot be found, because HOME is not set; set it")
		}
		if verb == "install" {
			agents = slices.DeleteFunc(agents, func(a *hooks.Agent) bool { return len(names) == 0 && !host.Describe(a).Installed })
			if len(agents) == 0 {
				return errors.New("no agent is on PATH; name one, as in `paneward hooks install " + hooks.All()[0].Name + "`")
			}
			if err := errors.Join(e.dir.Create(), e.dir.Install(), e.dir.Keep()); err != nil {
				return err
			}
		}
		setups, rows := []hooks.Setup{}, [][]string{}
		for _, agent := range agents {
			setup, failure := do(host, agent)
			err = errors.Join(err, failure)
			if failure != nil {
				continue
			}
			state := "not installed"
			if setup.Installed {
				state = "installed"
			}
			setups, rows = append(setups, setup), append(rows, []string{agent.Name, state, theme.ShortPath(setup.Path, e.home), setup.Note})
		}
		if asJSON {
			return errors.Join(err, printJSON(e, setups))
		}
		if len(rows) == 0 {
			return err
		}
		return errors.Join(err, e.printTable("AGENT HOOKS FILE NOTE", rows))
	})
	cmd.ValidArgsFunction = choices(anyAgent).complete
	return jsonFlag(cmd, &asJSON)
}

func agentsNamed(names []string) ([]*hooks.Agent, error) {
	if len(names) == 0 {
		return slices.DeleteFunc(slices.Clone(hooks.All()), func(a *hooks.Agent) bool { return !a.HasHooks() }), nil
	}
	agents := make([]*hooks.Agent, len(names))
	for i, name := range names {
		var err error
		agents[i], err = hooks.Lookup(name)
		if err != nil {
			return nil, exit{2, err}
		}
		if !agents[i].HasHooks() {
			return nil, fmt.Errorf("%s has no hooks to install; `paneward agents` says how it is captured", agents[i].Title)
		}
	}
	return agents, nil
}
