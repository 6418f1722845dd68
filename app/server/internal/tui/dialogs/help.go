package dialogs

import (
	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/ui/dialog"
)

// Help lists every key.
func Help(t *terminal.Terminal, keymap *action.Keymap) {
	var rows []dialog.HelpRow
	for _, line := range keymap.Help() {
		rows = append(rows, dialog.HelpRow(line))
	}
	t.Dialog.Open(dialog.NewHelp(t.Dialog.Env(), keymap.Prefix(), rows), func(dialog.Intent) {})
}
