package dialogs

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/ui/dialog"
	"github.com/paneward/paneward/ui/theme"
)

// Folder asks where to resume a conversation whose own folder is gone.
type Folder struct {
	Loop     *loop.Loop
	Settings *settings.Settings
	Findings *findings.Findings
}

// Ensure calls then once the session has a folder: at once if its own is there,
// and else after the user has chosen another.
func (d Folder) Ensure(t *terminal.Terminal, s journal.Session, then loop.Step) {
	d.Findings.ExamineOne(s, func(f survey.Finding) {
		if !f.Obstacle.WantsFolder() || s.Phase == journal.Live {
			then()
			return
		}
		d.choose(t, f, func(dir string) {
			d.Findings.Move(d.Findings.Identify(f, f.Likeliest().ID), dir)
			then()
		})
	})
}

func (d Folder) choose(t *terminal.Terminal, f survey.Finding, chosen func(dir string)) {
	const longest = 40 // leaves room for the detail
	home := d.Settings.Home()
	var choices []dialog.Choice
	for _, folder := range f.Folders {
		choice := dialog.Choice{ID: folder.Dir, Label: theme.TruncatePath(theme.ShortPath(folder.Dir, home), longest)}
		if folder.Checkout {
			choice.Detail = "main checkout"
		}
		choices = append(choices, choice)
	}
	t.Dialog.Choose("Its folder is missing. Resume in", append(choices, dialog.Choice{Label: "Another folder…"}), func(dir string) {
		if dir != "" {
			chosen(dir)
			return
		}
		t.Dialog.Prompt("Resume in which folder?", theme.ShortPath(f.Session.Launch.Dir, home), func(typed string) { d.check(t, typed, chosen) })
	})
}

// check passes on a typed path if it is a folder.
func (d Folder) check(t *terminal.Terminal, typed string, chosen func(dir string)) {
	dir := typedFolder(typed, d.Settings.Home())
	d.Loop.Do(func() loop.Step {
		if typed == "" || !posix.IsDir(dir) {
			return func() { t.Flash.WarnOf(fmt.Errorf("there is no folder %q; create it or choose another", typed)) }
		}
		return func() { chosen(dir) }
	})
}

// typedFolder takes a path that is not absolute from the home folder.
func typedFolder(typed, home string) string {
	if filepath.IsAbs(typed) {
		return filepath.Clean(typed)
	}
	return filepath.Join(home, strings.TrimPrefix(typed, "~"))
}
