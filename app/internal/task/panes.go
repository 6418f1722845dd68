package task

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
)

// The files in which the server leaves what it needs to know of a task's panes later.
const (
	layoutFile = "layout.json"
	startFile  = "start.json"
)

// Layout returns the panes that an archive has stopped. It has none once they are back.
func (s Store) Layout(t Task) (snapshot.Layout, error) {
	layout, err := read[snapshot.Layout](filepath.Join(s.folder(t.Path), layoutFile))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return snapshot.Layout{}, nil
	case err != nil:
		return snapshot.Layout{}, err
	}
	return layout, layout.Validate()
}

// SaveLayout notes the panes that are about to be stopped.
func (s Store) SaveLayout(t Task, layout snapshot.Layout) error {
	return write(filepath.Join(s.folder(t.Path), layoutFile), layout)
}

// DropLayout is for when they are back.
func (s Store) DropLayout(t Task) error {
	return os.RemoveAll(filepath.Join(s.folder(t.Path), layoutFile))
}

// Sessions lists the conversations of all those layouts.
func (s Store) Sessions() (keys []journal.Key, err error) {
	tasks, err := s.Recorded()
	for _, t := range tasks {
		layout, layoutErr := s.Layout(t)
		err = errors.Join(err, layoutErr)
		for _, p := range layout.Panes {
			if p.Session.ID != "" {
				keys = append(keys, p.Session)
			}
		}
	}
	return keys, err
}

// Start is what waits for a new task's set-up. It is on the disk, so that a set-up that is run again after a crash still leads on to it.
type Start struct {
	// Setup is the project's command, as the user approved it.
	Setup  []string `json:"setup"`
	Agent  []string `json:"agent"`
	Prompt string   `json:"prompt,omitempty"`
	// Others are the workspace's other panes in reading order, which are shells meanwhile.
	Others []snapshot.Pane `json:"others,omitempty"`
}

// SaveStart notes that for a task.
func (s Store) SaveStart(t Task, start Start) error {
	return write(filepath.Join(s.folder(t.Path), startFile), start)
}

// Start returns what waits for the set-up of a task.
func (s Store) Start(t Task) (Start, error) {
	start, err := read[Start](filepath.Join(s.folder(t.Path), startFile))
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("nothing waits for a set-up in " + t.Path)
	}
	return start, err
}

// TakeStart is Start, but only once: the prompt must not be sent twice.
func (s Store) TakeStart(t Task) (Start, error) {
	start, err := s.Start(t)
	if err != nil {
		return start, err
	}
	return start, os.Remove(filepath.Join(s.folder(t.Path), startFile))
}
