package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/ui/theme"
)

func agentsCommand() *cobra.Command {
	var asJSON bool
	cmd := command("agents [--json]", "List the known agents, where each is defined and what works for it", exactly(0), func(e *env, _ []string) error {
		mistakes := errors.Join(hooks.LoadManifests()...)
		var described []hooks.Description
		var rows [][]string
		for _, agent := range hooks.All() {
			d := e.bareHost().Describe(agent)
			described, rows = append(described, d), append(rows, e.agentRow(d))
		}
		if mistakes != nil { // the list is still right, so this is no failure
			defer printNotices(strings.Split(mistakes.Error(), "\n"))
		}
		if asJSON {
			return printJSON(e, described)
		}
		return e.printTable("AGENT TITLE INSTALLED TESTED CAPTURE ALSO SOURCE", rows)
	})
	cmd.Long = "Lists the known agents. CAPTURE is how a pane learns the id of a conversation: automatic, by hooks\n" +
		"once they are installed, by a search of the agent's store, or only from its arguments.\n" +
		"A file in ~/.config/paneward/agents adds an agent, or mends a built-in one."
	return jsonFlag(cmd, &asJSON)
}

func (e *env) agentRow(d hooks.Description) []string {
	installed := "no"
	if d.Installed {
		installed = "yes"
	}
	var also []string
	for _, ability := range []struct {
		name string
		has  bool
	}{{"status", d.Status}, {"transcript", d.Transcript}, {"fork", d.Fork}} {
		if ability.has {
			also = append(also, ability.name)
		}
	}
	return []string{d.Name, d.Title, installed, cmp.Or(d.Tested, "untested"), d.Capture, cmp.Or(strings.Join(also, ", "), "-"), theme.ShortPath(d.Source, e.home)}
}
