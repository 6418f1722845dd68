package hooks

import (
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf16"
)

// claudeStore knows which folder a directory's transcripts are in, and so need not look in all.
type claudeStore struct{ files }

// A longer folder name is cut here and given a hash.
const claudeFolderLimit = 200

// claudeFolderName is how the name of a directory's transcript folder starts. Many directories share one.
func claudeFolderName(dir string) string {
	var name []byte
	for _, unit := range utf16.Encode([]rune(dir)) {
		if !isAlnum(rune(unit)) {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	return string(name[:min(len(name), claudeFolderLimit)])
}

func (c claudeStore) list(dir string, since time.Time) (found []Conversation) {
	for _, folder := range c.folders(dir) {
		found = append(found, gather(folder, since, func(one *Conversation) bool {
			one.ID = strings.TrimSuffix(filepath.Base(one.Path), ".jsonl")
			return c.begunIn(dir, one)
		})...)
	}
	return found
}

// folders are where the transcripts of a directory may be. The first need not exist.
func (c claudeStore) folders(dir string) []string {
	projects, name := c.store.top, claudeFolderName(dir)
	folders := []string{filepath.Join(projects, name)}
	if len(name) == claudeFolderLimit {
		for _, folder := range orZero(os.ReadDir(projects)) {
			if strings.HasPrefix(folder.Name(), name+"-") {
				folders = append(folders, filepath.Join(projects, folder.Name()))
			}
		}
	}
	return folders
}

func (c claudeStore) surroundings(at place) (others, folders []string) {
	return nil, c.folders(at.dir)
}
