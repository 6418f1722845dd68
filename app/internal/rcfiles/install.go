package rcfiles

import (
	"bytes"
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/paneward/paneward/pane/posix"
)

// ticketLife is how long an rc file may wait for an answer.
const ticketLife = 7 * 24 * time.Hour

// install writes the scripts and returns a new ticket: a file that is there
// until the command has started. Without it, every window of a tmux that an rc
// file starts would run the command again.
func install(folder string) (ticket string, err error) {
	err = fs.WalkDir(scripts, "scripts", func(name string, entry fs.DirEntry, _ error) error {
		path := filepath.Join(folder, strings.TrimPrefix(name, "scripts"))
		if entry.IsDir() {
			return os.MkdirAll(path, 0o700)
		}
		want, _ := scripts.ReadFile(name) // it was just listed
		if have, _ := os.ReadFile(path); bytes.Equal(have, want) {
			return nil
		}
		return posix.Replace(path, path+"."+rand.Text(), func(draft string) error { return os.WriteFile(draft, want, 0o600) })
	})
	if err != nil {
		return "", err
	}
	dropExpiredTickets(folder)
	// To bash the ticket is a mailbox, in which a date in the future means new mail.
	ticket = filepath.Join(folder, "ticket-"+rand.Text())
	if err := os.WriteFile(ticket, []byte("\n"), 0o600); err != nil {
		return "", err
	}
	return ticket, os.Chtimes(ticket, time.Now(), time.Now().Add(ticketLife))
}

// dropExpiredTickets allows some grace, since several panes resume at once, and another's new ticket may not have its date yet.
func dropExpiredTickets(folder string) {
	const grace = time.Hour
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), "ticket-") && time.Since(info.ModTime()) > grace {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
