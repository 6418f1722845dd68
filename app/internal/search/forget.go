package search

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
)

// A forgotten conversation is still in its agent's store. An empty file keeps it out of the
// index. It lies in the state folder, so that it holds for an index that is built anew.
func forgottenFolder(host hooks.Host) string { return filepath.Join(host.StateDir, "forgotten") }

// markOf has a space in it, which no agent's name and no id has.
func markOf(host hooks.Host, key journal.Key) string {
	return filepath.Join(forgottenFolder(host), key.Agent+" "+key.ID)
}

func forgottenIn(host hooks.Host) map[journal.Key]bool {
	marks, _ := os.ReadDir(forgottenFolder(host)) // it is there only once something has been forgotten
	keys := map[journal.Key]bool{}
	for _, mark := range marks {
		agent, id, _ := strings.Cut(mark.Name(), " ")
		keys[journal.Key{Agent: agent, ID: id}] = true
	}
	return keys
}

// HasForgotten reports whether Forget is keeping a conversation out.
func (p Place) HasForgotten(key journal.Key) bool { return forgottenIn(p.Host)[key] }

// recall lets a forgotten conversation back in if the user has gone on with it since.
func recall(host hooks.Host, s journal.Session) {
	if mark, err := os.Stat(markOf(host, s.Key)); err == nil && s.LastActive.After(mark.ModTime()) {
		_ = os.Remove(markOf(host, s.Key)) // at worst it stays forgotten
	}
}

// Forget takes a conversation out of the index, and keeps it out until it is resumed. It waits for a running update.
func (p Place) Forget(key journal.Key) error {
	if !posix.IsName(key.Agent) || !posix.IsName(key.ID) { // its manifest may have gone, and may come back
		return nil
	}
	err := os.MkdirAll(forgottenFolder(p.Host), 0o700)
	if err == nil {
		err = os.WriteFile(markOf(p.Host, key), nil, 0o600)
	}
	if err != nil {
		return fmt.Errorf("keep session %s out of searches: %w", key.ID, err)
	}
	if !p.exists() {
		return nil
	}
	return p.write(wait, func(ix *Index) error {
		err := ix.change(func(tx *sql.Tx) error {
			r, err := recordOf(tx, key)
			if err != nil || r.number == 0 {
				return err
			}
			return r.drop(tx)
		})
		if err != nil {
			return err
		}
		return ix.tidy()
	})
}
