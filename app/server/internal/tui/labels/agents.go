package labels

import (
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/ui/dialog"
)

// InstalledFirst offers the agents on PATH, and then the others, which an rc file may yet put there. It looks at the disk, so it is not for Update.
func InstalledFirst(env []string) []dialog.Choice {
	var installed, absent []dialog.Choice
	for _, agent := range hooks.All() {
		choice := dialog.Choice{ID: agent.Name, Label: agent.Title}
		if _, found := posix.LookPath(agent.Executable, env); found {
			installed = append(installed, choice)
		} else {
			choice.Detail = "not on PATH"
			absent = append(absent, choice)
		}
	}
	return append(installed, absent...)
}
