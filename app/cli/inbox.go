package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/ui/theme"
)

func inboxCommand() *cobra.Command {
	var asJSON bool
	return jsonFlag(command("inbox [--json]", "List what needs you, the most urgent first", exactly(0), func(e *env, _ []string) error {
		items, err := e.server.Inbox()
		if err != nil {
			return err
		}
		if asJSON {
			return printJSON(e, append([]wire.InboxItem{}, items...))
		}
		var rows [][]string
		for _, item := range items {
			rows = append(rows, []string{item.Pane, item.Workspace, strings.ReplaceAll(item.Reason, "_", " "), theme.Age(time.Now(), item.Since),
				theme.Truncate(theme.Plain(cmp.Or(item.Title, item.Agent, "-")), 40), theme.Truncate(item.Detail, 80)})
		}
		return e.printTable("PANE WORKSPACE REASON SINCE TITLE DETAIL", rows)
	}), &asJSON)
}
