package posix

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// IsDir reports whether there is a folder at path.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsName reports whether name stands for an entry of a folder, and so leads nowhere else when it is put in a path.
func IsName(name string) bool {
	return name != "." && filepath.IsLocal(name) && filepath.Base(name) == name
}

// Sync puts a file's bytes, or a folder's names, on the disk, whoever wrote them.
func Sync(path string) error {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a pipe in a file's place must not hang it
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// Replace has fill make the file draft, then renames it to path, so that a reader
// sees all of the old file or all of the new, after a power cut too. It leaves no draft.
func Replace(path, draft string, fill func(draft string) error) error {
	defer os.Remove(draft) // also on success: renaming one hard link onto another keeps both
	if err := fill(draft); err != nil {
		return err
	}
	if err := Sync(draft); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	return Sync(filepath.Dir(path))
}
