// Package task is a piece of work in a git worktree of its own: making one, reviewing and
// merging it, putting it away and getting it back. It knows nothing of running panes.
//
//	creating ──► open ──► archiving ──► archived ──► deleted
//	              ▲                        │
//	              └─────── restoring ◄─────┘
//
// A step that ends in -ing is on the disk before its work begins, so that whoever
// comes after a kill can finish it. Only Delete destroys anything.
package task

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Task is stored as JSON, so fields are added and never renamed.
type Task struct {
	Name string `json:"name"`
	// Repo is the main checkout, and CommonDir its git folder.
	Repo      string `json:"repo"`
	CommonDir string `json:"common_dir"`
	// Path is the worktree. No symlink leads to it, and no other task has it.
	Path   string `json:"path"`
	Branch string `json:"branch,omitempty"`
	// Base is what the task started from, as the user named it, and BaseCommit where that was.
	Base       string `json:"base"`
	BaseCommit string `json:"base_commit,omitempty"`
	// Into is the branch that it is merged into.
	Into string `json:"into,omitempty"`
	// Port is the first of its block. A worktree that something else made has none.
	Port    int       `json:"port,omitempty"`
	Created time.Time `json:"created,omitzero"`
	// Family is the name that siblings were asked for under.
	Family string `json:"family,omitempty"`

	Step step `json:"step,omitempty"`
	// Seed says which untracked files a new worktree gets.
	Seed seed `json:"seed,omitzero"`
	// Archive is the latest one.
	Archive archive `json:"archive,omitzero"`
}

type step string

const (
	open      step = ""
	creating  step = "creating"
	archiving step = "archiving"
	archived  step = "archived"
	restoring step = "restoring"
)

// Archived reports whether the task has been put away. Its folder goes, and comes back, by one rename. So
// after a kill in the middle of archiving or restoring, the task is archived just if the folder is not there.
func (t Task) Archived() bool {
	return t.Step == archived || (t.Step == archiving || t.Step == restoring) && !hasCheckout(t.Path)
}

// IsMainCheckout is true of what Store.Of gives for one. It can be reviewed, and nothing else.
func (t Task) IsMainCheckout() bool { return t.Path == t.Repo }

// RefuseMainCheckout is the error for doing anything else with one.
func (t Task) RefuseMainCheckout() error {
	if t.IsMainCheckout() {
		return fmt.Errorf("%s is the main checkout, not a task; `paneward task new NAME` starts one", t.Path)
	}
	return nil
}

// Busy is the error for a second operation on a task.
func (t Task) Busy() error {
	return fmt.Errorf("paneward is busy with task %s; try again when it has finished", t.Name)
}

// ExistedAt tells what was done in this task's folder from what was done in a deleted task that had the same one.
// It is always true of a worktree that something else made, which has no port: its Created is only when paneward first met it.
func (t Task) ExistedAt(then time.Time) bool { return t.Port == 0 || then.After(t.Created) }

// Holds reports whether a path is in the task's worktree.
func (t Task) Holds(path string) bool { return within(t.Path, path) }

func within(folder, path string) bool { return strings.HasPrefix(path+"/", folder+"/") }

func hasCheckout(dir string) bool { return exists(filepath.Join(dir, ".git")) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// id goes into the names of files and refs, where a task's name could not.
func id(path string) string {
	sum := sha256.Sum256([]byte(path))
	return hex.EncodeToString(sum[:6])
}

// refs is the prefix of the refs that paneward holds for a task.
func (t Task) refs() string { return "refs/paneward/" + id(t.Path) + "/" }

// unused returns path, or else path with the lowest number that makes it free.
func unused(path string, taken func(string) bool) string {
	free := path
	for n := 2; taken(free); n++ {
		free = fmt.Sprintf("%s-%d", path, n)
	}
	return free
}
