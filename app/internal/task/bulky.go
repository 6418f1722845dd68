package task

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
)

// bulkySize is how large an ignored folder has to be before an archive may leave it out.
const bulkySize = 50_000_000

// Folder is an ignored folder of a task, such as node_modules.
type Folder struct {
	Path string // relative to the worktree
	Size int64
}

func (f Folder) String() string {
	return fmt.Sprintf("%s/ (%s)", f.Path, humanize.Bytes(uint64(f.Size)))
}

// Bulky lists the ignored folders that are too large to be worth keeping.
// One with a repository or a worktree in it is always worth it.
func (s Store) Bulky(t Task) (bulky []Folder, err error) {
	if t.Archived() || !hasCheckout(t.Path) {
		return nil, nil
	}
	c, err := s.Checkout(t)
	if err != nil {
		return nil, err
	}
	ignored, err := c.Ignored()
	for _, path := range ignored {
		if path, isFolder := strings.CutSuffix(path, "/"); isFolder && checkStorable(path) == nil {
			if size, plain := measure(filepath.Join(t.Path, path)); plain && size > bulkySize {
				bulky = append(bulky, Folder{path, size})
			}
		}
	}
	return bulky, err
}

// measure adds up a folder's files. Plain means that all of it could be read, and that none of it is git's.
func measure(folder string) (size int64, plain bool) {
	err := filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" {
			return fs.ErrInvalid
		}
		if info, err := entry.Info(); err == nil && !entry.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size, err == nil
}
