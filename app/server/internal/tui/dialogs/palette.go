package dialogs

import (
	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/ui/dialog"
)

// Palette lists every action, and has run carry out the one chosen.
func Palette(t *terminal.Terminal, keymap *action.Keymap, run func(*terminal.Terminal, action.Name)) {
	var choices []dialog.Choice
	for _, a := range keymap.Actions() {
		if a.Name != action.Palette {
			choices = append(choices, dialog.Choice{ID: string(a.Name), Label: a.Title, Detail: keymap.Chord(a.Name), Destructive: a.Destructive})
		}
	}
	t.Dialog.Open(dialog.NewPalette(t.Dialog.Env(), choices), terminal.On(func(choice dialog.Chosen) { run(t, action.Name(choice.ID)) }))
}
