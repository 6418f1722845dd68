package task

import (
	"os"
	"path/filepath"
	"testing"
)

// The files in testdata/stored are frozen. Whatever is added, every version must find a task's folder by the same name, and lose none of their fields.
func TestWhatWasStoredIsReadWhole(t *testing.T) {
	s := shopAt(t, t.TempDir())
	fix := Task{Path: "/home/dev/.local/share/paneward/worktrees/shop/fix-1"}
	folder := filepath.Join(s.home, ".local/share/paneward/tasks/fix-1-b1d8c2ca6c5c")
	s.must(os.CopyFS(folder, os.DirFS("testdata/stored")))
	before := s.sh(folder, "cat task.json start.json")

	fix, err := s.At(fix.Path)
	s.must(err)
	start, err := s.TakeStart(fix)
	s.must(err)
	s.must(s.save(fix))
	s.must(s.SaveStart(fix, start))
	s.same("the files", s.sh(folder, "cat task.json start.json"), before)
	if !fix.Archived() {
		t.Error("it is no longer archived")
	}
}
