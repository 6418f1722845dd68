package imports

import (
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
)

// PruneCaptures forgets what hooks journaled in tmux panes that have gone without being imported.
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
					im.store.Record(journal.Event{Kind: journal.Forgotten, Key: s.Key})
				}
			}
		}
	})
}
