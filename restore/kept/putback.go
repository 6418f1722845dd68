package kept

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
)

// Notices says what PutBack and Mend would do. It changes nothing.
func (f Folder) Notices(s journal.Session) (notices []string) {
	for _, e := range f.deleted(s) {
		notices = append(notices, "the transcript had been deleted, so paneward's copy goes back to "+e.origin)
	}
	if f.torn(s) != "" {
		notices = append(notices, "the transcript's last line was cut off, and is mended; the original goes to "+folderOf(f.DamagedPath(), s.Key))
	}
	return notices
}

// PutBack returns to the agent's store the transcripts of a session that it no
// longer has. It never replaces a file.
func (f Folder) PutBack(s journal.Session) error {
	for _, e := range f.deleted(s) {
		if err := e.putBack(); err != nil && !errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("cannot put %s back: %w; copy %s there", e.origin, err, e.path)
		}
	}
	return nil
}

// putBack links where it can, since a link never overwrites.
func (e entry) putBack() error {
	folder := filepath.Dir(e.origin)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	if os.Link(e.path, e.origin) == nil {
		return nil
	}
	// Through a draft, so that a full disk or a kill leaves no half of a transcript.
	draft := filepath.Join(folder, ".paneward-"+rand.Text())
	defer os.Remove(draft)
	if err := copyInto(draft, e.path, os.O_CREATE|os.O_EXCL, 0); err != nil {
		return err
	}
	if err := posix.Sync(draft); err != nil {
		return err
	}
	if err := os.Link(draft, e.origin); err == nil || !e.vacant() {
		return err
	}
	return os.Rename(draft, e.origin) // the file system has no links
}
