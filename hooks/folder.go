package hooks

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
)

// workingIn is a launch whose conversation has gone on in dir, if there is such a folder.
func workingIn(launch journal.Launch, dir string) journal.Launch {
	if dir != launch.Dir && filepath.IsAbs(dir) && posix.IsDir(dir) && !sameFolder(dir, launch.Dir) {
		launch.Dir, launch.Checkout = dir, mainCheckout(dir)
	}
	return launch
}

// reportedIn is workingIn for the folder that a hook names. If that is gone, it
// was either removed, or it is the old name of the folder that the process began in.
func reportedIn(launch journal.Launch, dir, began string) journal.Launch {
	if filepath.IsAbs(dir) && !posix.IsDir(dir) && sameFolder(began, launch.Dir) {
		launch.Dir, launch.Checkout = dir, ""
	}
	return workingIn(launch, dir)
}

// mainCheckout is the main checkout of the git worktree that dir is in, or ""
// if it is in none. It is noted early, because a removed worktree leaves no trace.
func mainCheckout(dir string) string {
	for ; filepath.IsAbs(dir) && dir != "/"; dir = filepath.Dir(dir) {
		mark := filepath.Join(dir, ".git")
		info, err := os.Stat(mark)
		if err != nil {
			continue
		}
		if info.IsDir() {
			return ""
		}
		// A worktree's .git is a file: "gitdir: CHECKOUT/.git/worktrees/NAME".
		private := absolute(dir, strings.TrimSpace(strings.TrimPrefix(string(readSmall(mark)), "gitdir:")))
		if checkout, _, ok := strings.Cut(private, "/.git/worktrees/"); ok {
			return checkout
		}
		return ""
	}
	return ""
}

// shelved is an archive in which the agent finds a conversation only from the directory that it is filed under.
type shelved interface {
	// shelves are the folders that must have a transcript for it to be found from dir: its
	// own, and then any that need a link to it. They are made if need be.
	shelves(transcript, dir string) ([]string, error)
}

// Refile moves a session's transcript to where its agent looks when started in
// dir, if that matters to the agent. It never replaces a file.
func (h Host) Refile(s journal.Session, dir string) error {
	agent, err := Lookup(s.Agent)
	if err != nil {
		return err
	}
	store := agent.Store(h.Home, s.Launch.Env)
	archive, ok := store.archive().(shelved)
	if !ok {
		return nil
	}
	from, presence := store.Find(s.ID, s.Transcript)
	if presence != Present {
		return nil
	}
	shelves, err := archive.shelves(from, resolved(dir))
	if err == nil {
		err = shelve(from, shelves)
	}
	if err != nil {
		return fmt.Errorf("%s finds a conversation only under its folder, and it could not be filed under %s: %w", agent.Title, dir, err)
	}
	return nil
}

func shelve(transcript string, shelves []string) error {
	name := filepath.Base(transcript)
	own := filepath.Join(shelves[0], name)
	if !isFile(own) {
		if err := moveFile(transcript, own); err != nil {
			return err
		}
	}
	for _, shelf := range shelves[1:] {
		if link := filepath.Join(shelf, name); !isFile(link) {
			if err := os.Link(own, link); err != nil {
				return err
			}
		}
	}
	return nil
}

// moveFile removes the old name only once the new one is on disk.
func moveFile(from, to string) error {
	if err := os.Link(from, to); err != nil {
		return err
	}
	for _, folder := range []string{filepath.Dir(to), filepath.Dir(filepath.Dir(to))} {
		if err := posix.Sync(folder); err != nil {
			return err
		}
	}
	return os.Remove(from)
}
