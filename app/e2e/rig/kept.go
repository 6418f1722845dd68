package rig

import (
	"io/fs"
	"path/filepath"
	"strings"
)

// KeptTranscripts lists the transcripts that paneward keeps, by their places in the agents' stores.
func (m *Machine) KeptTranscripts() (own []string) {
	_ = filepath.WalkDir(filepath.Join(m.State().Path, "kept"), func(path string, _ fs.DirEntry, _ error) error {
		if at := strings.LastIndex(path, m.Home); at > 0 && filepath.Ext(path) == ".jsonl" {
			own = append(own, path[at:])
		}
		return nil // a folder may go while it is read
	})
	return own
}
