package hooks

import (
	"os"
	"path/filepath"

	"github.com/paneward/paneward/pane/posix"
)

type cursor struct{}

func (cursor) archive(described files) archive { return cursorStore{described} }

type cursorStore struct{ files }

// surroundings finds the conversation's own database, under a hash of its workspace.
func (c cursorStore) surroundings(at place) (others, folders []string) {
	if at.id == "" {
		return nil, nil
	}
	chats := filepath.Join(c.store.root, "chats")
	for _, workspace := range orZero(os.ReadDir(chats)) {
		folder := filepath.Join(chats, workspace.Name())
		if own := filepath.Join(folder, at.id); posix.IsDir(own) {
			return withLog(filepath.Join(own, "store.db")), nil
		}
		folders = append(folders, folder)
	}
	return nil, append(folders, chats)
}
