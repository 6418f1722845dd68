package dialogs

import (
	"slices"
	"strings"

	"github.com/paneward/paneward/app/server/internal/history"
	"github.com/paneward/paneward/app/server/internal/layout"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/tui/notices"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/restore/importer"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/ui/dialog"
)

// Import asks which tool to import from, and shows what came.
type Import struct {
	Loop     *loop.Loop
	Settings *settings.Settings
	Store    *store.Store
	Layout   *layout.Layout
	History  *history.History
	Notices  *notices.Board
}

// Hint announces that there is something to bring over, if there is.
func (d Import) Hint() {
	d.detect(func(sources []string) {
		if posix.Getenv(d.Settings.Host().Env, "TMUX") != "" { // whoever runs paneward inside a tmux is not leaving it
			sources = slices.DeleteFunc(sources, func(source string) bool { return source == "tmux" })
		}
		if len(sources) > 0 && len(d.Layout.Imported()) == 0 {
			d.Notices.Announce(notices.Notice{ID: notices.ImportHint, Text: "Found " + strings.Join(sources, ", ") + " to import", Verb: "import", Accept: d.Open})
		}
	})
}

// Open offers every source, those that were found first.
func (d Import) Open(t *terminal.Terminal) {
	d.detect(func(found []string) {
		var choices []dialog.Choice
		for _, source := range found {
			choices = append(choices, dialog.Choice{ID: source, Label: source})
		}
		for _, source := range importer.Sources() {
			if !slices.Contains(found, source) {
				choices = append(choices, dialog.Choice{ID: source, Label: source + " (nothing found)"})
			}
		}
		t.Dialog.Choose("Import from", choices, func(source string) { d.importFrom(t, source) })
	})
}

func (d Import) detect(then func(sources []string)) {
	host := d.Settings.Host()
	d.Loop.Do(func() loop.Step {
		sources := importer.Detect(host)
		return func() { then(sources) }
	})
}

// importFrom imports what a tool has in its usual place.
func (d Import) importFrom(t *terminal.Terminal, source string) {
	host, imported := d.Settings.Host(), d.Layout.Imported()
	d.Store.Read(func(disk store.Disk) loop.Step {
		result, err := importer.Read(host, source, "")
		if err != nil {
			return func() { t.Dialog.Message("Nothing was imported", err.Error()) }
		}
		result = result.Without(imported)
		captures, _ := disk.Journal.Captures() // they only sharpen the summary
		summary := survey.WithCaptures(result, captures).Summary()
		if len(result.Layout.Panes) == 0 {
			return func() { t.Dialog.Message("Nothing was imported", summary) }
		}
		return func() {
			if _, err := d.History.Import(result.Layout, t.Viewer); err != nil {
				t.Flash.WarnOf(err)
				return
			}
			t.Dialog.Message("Imported", summary)
		}
	})
}
