package api

import (
	"path/filepath"

	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/popups"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/ui/theme"
)

// popup serves `popup`, on the terminal that was used last.
type popup struct {
	arranging
	popups *popups.Popups
}

func (p popup) open(r *request, n wire.NewPane) {
	p.withOrigin(r, n.Beside, func(from *mux.Pane) {
		spec, title := specOf(n), "shell"
		spec.From = from
		if len(n.Command) > 0 {
			title = theme.Command(append([]string{filepath.Base(n.Command[0])}, n.Command[1:]...))
		}
		p.popups.Open(p.Viewers.Latest(), title, spec, func(end popups.Ending) {
			reply := wire.Reply{ExitCode: 1}
			if code := end.Exit.ShellCode(); code != nil {
				reply.ExitCode = *code
			}
			r.finish(reply, end.Err)
		})
	})
}
