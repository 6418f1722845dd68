package tarball

import (
	"archive/tar"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Remove removes from some folders what a tarball has, and what they Omit. A file that has come or changed
// since stays, and so do the folders that lead to it. It can be run again after it was cut short.
func Remove(tarball string, folders []Folder) error {
	var files, dirs []string
	var headers []*tar.Header
	err := each(tarball, folders, func(at int, inside string, header *tar.Header, _ io.Reader) error {
		if path := filepath.Join(folders[at].Path, inside); header.Typeflag == tar.TypeDir {
			dirs = append(dirs, path)
		} else {
			files, headers = append(files, path), append(headers, header)
		}
		return nil
	})
	if err != nil { // nothing goes on the word of a damaged tarball
		return err
	}
	// What cannot be removed is left, which the caller sees.
	for _, dir := range dirs {
		makeWritable(dir)
	}
	for i, path := range files {
		if now, err := describe(path); err == nil && alike(now, headers[i]) {
			_ = os.Remove(path)
		}
	}
	for _, folder := range folders {
		for _, omitted := range folder.Omit {
			_ = RemoveAll(filepath.Join(folder.Path, omitted))
		}
	}
	for _, dir := range slices.Backward(dirs) {
		entries, err := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.Type() == fs.ModeSocket {
				_ = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
		if err == nil {
			_ = os.Remove(dir)
		}
	}
	return nil
}

// RemoveAll is os.RemoveAll, also for read-only folders such as those of Go's module cache.
func RemoveAll(dir string) error {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			makeWritable(path)
		}
		return nil
	})
	return os.RemoveAll(dir)
}

func makeWritable(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() && info.Mode()&0o700 != 0o700 {
		_ = os.Chmod(dir, info.Mode()|0o700)
	}
}
