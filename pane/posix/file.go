package posix

import "os"

// IsDir reports whether there is a folder at path.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Replace has fill make the file draft, then renames it to path, so that a reader
// sees all of the old file or all of the new. It leaves no draft, and syncs nothing:
// a caller that must survive a power cut syncs the draft in fill, and the folder after.
func Replace(path, draft string, fill func(draft string) error) error {
	defer os.Remove(draft) // also on success: renaming one hard link onto another keeps both
	if err := fill(draft); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
