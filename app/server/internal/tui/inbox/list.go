package inbox

import (
	"slices"
	"time"

	"github.com/paneward/paneward/ui"
)

const (
	// calmTime is how long after the last key the rows stay where they are.
	calmTime = 3 * time.Second
	// reactionTime is how long after rows have moved a key is still aimed at where they were.
	reactionTime = 400 * time.Millisecond
)

// Row is a pane as the list shows it.
type Row struct {
	ui.InboxRow
	HasAgent bool
}

// places is where the rows are on screen.
type places struct {
	panes []string
	top   int
}

// list keeps a key from reaching a row that it was not meant for. The selection
// is a pane, never a position. While the user is busy, new rows go at the end and
// answered ones keep their places; the list is tidied only once the keys rest.
type list struct {
	rows     map[string]Row
	ticked   map[string]bool
	selected string

	shown, beforeTidy places
	keyAt, tidiedAt   time.Time
}

// take lists the panes that need the user, and returns when to call it again to tidy up, or zero.
func (l *list) take(now time.Time, needing []string, hold bool) (due time.Time) {
	for _, pane := range needing {
		if !slices.Contains(l.shown.panes, pane) {
			l.shown.panes = append(l.shown.panes, pane)
		}
	}
	if l.selected == "" && len(needing) > 0 {
		l.selected = needing[0]
	}
	tidy := l.tidied(needing)
	if hold || slices.Equal(tidy, l.shown.panes) {
		return time.Time{}
	}
	if wait := max(l.keyAt.Add(calmTime).Sub(now), l.tidiedAt.Add(reactionTime).Sub(now)); wait > 0 {
		return now.Add(wait)
	}
	l.beforeTidy, l.shown.panes, l.tidiedAt = l.shown, tidy, now
	return time.Time{}
}

// tidied is the order of urgency, with the answered rows that are selected or ticked still in their places.
func (l *list) tidied(needing []string) []string {
	tidy := slices.Clone(needing)
	for at, pane := range l.shown.panes {
		if (pane == l.selected || l.ticked[pane]) && !slices.Contains(needing, pane) {
			tidy = slices.Insert(tidy, min(at, len(tidy)), pane)
		}
	}
	return tidy
}

// touch comes before every key or click. If the rows have only just moved, it puts them back where the user saw them.
func (l *list) touch(now time.Time) {
	if now.Sub(l.tidiedAt) < reactionTime {
		l.shown, l.tidiedAt = l.beforeTidy, time.Time{}
	}
	l.keyAt = now
}

func (l *list) index() int { return slices.Index(l.shown.panes, l.selected) }

func (l *list) move(by int) {
	if panes := l.shown.panes; len(panes) > 0 {
		l.selected = panes[min(max(l.index()+by, 0), len(panes)-1)]
	}
}

// scroll brings the selected row into a view of some height.
func (l *list) scroll(height int) {
	top := min(max(l.shown.top, l.index()+1-height), l.index())
	l.shown.top = max(min(top, len(l.shown.panes)-height), 0)
}

// targets is what a key acts on: the ticked rows, or else the selected one.
func (l *list) targets() []string {
	ticked := slices.DeleteFunc(slices.Clone(l.shown.panes), func(pane string) bool { return !l.ticked[pane] })
	if len(ticked) == 0 && l.selected != "" {
		return []string{l.selected}
	}
	return ticked
}
