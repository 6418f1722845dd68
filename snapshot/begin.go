package snapshot

import (
	"errors"
	"fmt"
	"time"

	"github.com/paneward/paneward/journal"
)

// Start is what a launch begins with.
type Start struct {
	// Layout has no panes if the launch starts fresh. Its counters are always set,
	// and above every id that the journal or a snapshot has stored.
	Layout Layout
	// Saver is the only way to save, and is guarded with Layout as the baseline.
	Saver *Saver
	// Notice says why Layout is not the one saved last, if it is not.
	Notice string
}

// Begin is called once per launch, before any restore or save. It archives the
// current layout, or falls back to the newest usable one in history, and takes out
// the panes that the journal has seen closed. A disk that can't be written does
// not stop it: the Saver then archives before it overwrites.
func (s *Store) Begin(now time.Time) (Start, error) {
	row, err := s.current()
	if err != nil {
		return Start{}, err
	}
	start := Start{Saver: &Saver{store: s}}
	start.Layout, err = decode(row.body)
	if err != nil {
		start.Layout, start.Notice, err = s.previous(row.body != nil)
		if err != nil {
			return Start{}, err
		}
	} else if len(start.Layout.Panes) > 0 {
		start.Saver.unarchived = start.Layout
		if err := start.Saver.archivePending(now); errors.Is(err, journal.ErrDamaged) {
			return Start{}, err
		}
	}
	start.Layout, err = s.reconcile(start.Layout, row)
	if err != nil {
		return Start{}, err
	}
	start.Saver.baseline = start.Layout.Richness()
	start.Saver.until = now.Add(guardTime)
	return start, nil
}

// previous finds the newest usable layout in history, and words the notice.
func (s *Store) previous(unusable bool) (Layout, string, error) {
	entries, err := s.List()
	if err != nil {
		return Layout{}, "", err
	}
	why := "The last layout was missing"
	if unusable {
		why = "The last layout was unusable"
	}
	for _, entry := range entries {
		_, body, err := s.find(entry.ID)
		if err != nil {
			return Layout{}, "", err
		}
		if layout, err := decode(body); err == nil {
			return layout, fmt.Sprintf("%s, so this is snapshot %s of %s.", why, entry.ID, entry.Created.Format(time.DateTime)), nil
		}
	}
	if !unusable && len(entries) == 0 {
		return Layout{}, "", nil
	}
	return Layout{}, why + ", and history has none to take its place.", nil
}

// reconcile drops the panes that were closed after the layout was saved, and raises
// its counters above every id in use.
func (s *Store) reconcile(l Layout, row currentRow) (Layout, error) {
	panes, err := s.db.ClosedPanes()
	if err != nil {
		return Layout{}, err
	}
	highest, err := s.db.HighestPane()
	if err != nil {
		return Layout{}, err
	}
	closed := make(map[string]bool, len(panes))
	for _, pane := range panes {
		closed[pane] = true
	}
	l = l.Without(func(pane string) bool { return closed[pane] })
	l.Emptied = false
	l.NextPane = max(l.NextPane, row.nextPane, highest+1)
	l.NextWorkspace = max(l.NextWorkspace, row.nextWorkspace, 1)
	return l, nil
}
