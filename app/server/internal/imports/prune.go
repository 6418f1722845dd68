package imports

import (
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
)

// PruneCaptures lets go of what hooks journaled in tmux panes that have gone
// without being imported. A conversation stays listed, as ended; the rest is forgotten.
func (im *Imports) PruneCaptures() {
	im.store.Read(func(disk store.Disk) loop.Step {
		captures, _ := disk.Journal.Captures() // the next launch tries again
		stranded := survey.Stranded(captures)
		return func() {
			imported := map[string]bool{}
			for _, p := range im.mux.Panes() {
				if p.Import() != nil {
					imported[p.Import().ForeignID] = true
				}
			}
			for _, s := range stranded {
				im.store.Recall(s)
				if now, _ := im.store.Session(s.Key); now.Pane == s.Pane && !imported[s.Pane] {
					im.release(now)
				}
			}
		}
	})
}

func (im *Imports) release(s journal.Session) {
	if !s.Resumable {
		im.store.Record(journal.Event{Kind: journal.Forgotten, Key: s.Key})
		return
	}
	im.store.Record(journal.Event{Kind: journal.Placed, Key: s.Key}) // in no pane, so that it is no capture any more
	im.store.Record(journal.Event{Kind: journal.Dismissed, Key: s.Key})
}
