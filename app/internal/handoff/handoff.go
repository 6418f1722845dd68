// Package handoff writes the file from which one agent carries on with another's conversation.
package handoff

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/paneward/paneward/app/internal/task"
	"github.com/paneward/paneward/app/internal/transcript"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
)

// keptFor is how long a file stays, for an agent that goes back to it.
const keptFor = 30 * 24 * time.Hour

// Request is a conversation to hand over, and the folder where it worked.
type Request struct {
	Source transcript.Source
	Dir    string
	// Elsewhere means that the next agent works in another checkout, which lacks the uncommitted changes.
	Elsewhere bool
}

// Write makes the file in the state folder, where only its owner can read it, and returns the prompt that points to it.
func Write(stateDir string, tasks task.Store, r Request) (prompt string, err error) {
	messages, err := r.Source.Messages()
	if err != nil {
		return "", err
	}
	if len(messages) == 0 {
		return "", errors.New("nothing has been said in that conversation, so there is nothing to hand off")
	}
	from := r.Source.Store.Agent.Title
	text := brief{from: from, dir: r.Dir, messages: messages, changes: changesIn(tasks, r.Dir), elsewhere: r.Elsewhere}.String()
	sweep(stateDir)
	path, err := save(folderOf(stateDir, r.Source.Key()), text)
	if err != nil {
		return "", fmt.Errorf("write the hand-off: %w", err)
	}
	return fmt.Sprintf("Take over from %s. Read %s for the goal, the recent turns and the diff, then carry on from where it stopped.", from, path), nil
}

func top(stateDir string) string { return filepath.Join(stateDir, "handoffs") }

func folderOf(stateDir string, key journal.Key) string {
	return filepath.Join(top(stateDir), key.Agent, key.ID)
}

func save(folder, text string) (path string, err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(folder, "*.md") // its mode is 0600
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
	}
	return file.Name(), err
}

// sweep removes the hand-offs of conversations that have had none for keptFor. What it cannot remove, the next sweep tries again.
func sweep(stateDir string) {
	agents, _ := os.ReadDir(top(stateDir)) // also those whose manifest has gone
	for _, agent := range agents {
		folders, _ := os.ReadDir(filepath.Join(top(stateDir), agent.Name()))
		for _, folder := range folders {
			if info, err := folder.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
				_ = os.RemoveAll(filepath.Join(top(stateDir), agent.Name(), folder.Name()))
			}
		}
	}
}

// Forget removes the files that were written of a conversation.
func Forget(stateDir string, key journal.Key) error {
	if posix.IsName(key.Agent) && posix.IsName(key.ID) { // its manifest may have gone
		return os.RemoveAll(folderOf(stateDir, key))
	}
	return nil
}

// changes is the state of the work, by git.
type changes struct {
	patch, against string
	err            error
}

// changesIn compares a task with its base, and any other checkout with its last commit.
func changesIn(tasks task.Store, dir string) changes {
	t, err := tasks.Of(dir)
	if err != nil {
		return changes{err: err}
	}
	diff, err := tasks.Diff(t, false)
	return changes{diff.Patch, t.Base, err}
}
