package screens

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/paneward/paneward/pane/posix"
)

// maxBytes is the most that is kept of one pane.
const maxBytes = 32 << 10

// folder has a file of plain text for each pane, named by its id.
type folder struct {
	path string
	mu   sync.Mutex // the last save of a server may meet one that is still under way
}

func (f *folder) read(pane string) string {
	file, err := os.Open(filepath.Join(f.path, pane))
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, maxBytes)) // a part is better than nothing
	return string(text)
}

// update writes the texts that have changed, and removes the files of panes that are not to be kept.
func (f *folder) update(texts map[string]string, keep map[string]bool) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(keep) == 0 {
		return os.RemoveAll(f.path)
	}
	err := os.MkdirAll(f.path, 0o700)
	files, _ := os.ReadDir(f.path)
	for _, file := range files {
		if !keep[file.Name()] {
			err = errors.Join(err, os.RemoveAll(filepath.Join(f.path, file.Name())))
		}
	}
	for pane, text := range texts {
		if text = lastBytes(text); text != f.read(pane) {
			path := filepath.Join(f.path, pane)
			err = errors.Join(err, posix.Replace(path, path+".new", func(draft string) error { return os.WriteFile(draft, []byte(text), 0o600) }))
		}
	}
	return err
}

// lastBytes keeps the whole lines that fit or, of one very long line, its end.
func lastBytes(text string) string {
	if len(text) <= maxBytes {
		return text
	}
	text = text[len(text)-maxBytes:]
	if _, rest, _ := strings.Cut(text, "\n"); rest != "" {
		return rest
	}
	return strings.ToValidUTF8(text, "")
}
