package hooks

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/paneward/paneward/journal"
)

// Holders maps the ids of a store's conversations that are open right now, in
// any terminal, to their processes. Only Claude Code keeps a list of those.
func (h Host) Holders(s Store) map[string]journal.Process {
	if _, listed := s.agent.dialect.(claude); !listed {
		return nil
	}
	holders := map[string]journal.Process{}
	entries, _ := os.ReadDir(filepath.Join(s.root, "sessions")) // what cannot be read holds nothing
	for _, entry := range entries {
		pid, _ := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".json"))
		if seen, ok := h.Sight(pid); ok && seen.Live {
			holders[seen.ID] = seen.Owner
		}
	}
	return holders
}
