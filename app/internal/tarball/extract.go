package tarball

import (
	"archive/tar"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// Extract makes some folders, which must not exist, from a tarball: with modes, times and links as they were.
func Extract(tarball string, folders []Folder) error {
	// A folder's mode may forbid filling it, and filling it changes its time, so both are set last.
	var dirs []func() error
	err := each(tarball, folders, func(at int, inside string, header *tar.Header, content io.Reader) (err error) {
		if !filepath.IsLocal(inside) {
			return errors.New(tarball + " is damaged: it has a file outside its folders")
		}
		path := filepath.Join(folders[at].Path, inside)
		finish := func() error {
			return errors.Join(os.Chmod(path, fs.FileMode(header.Mode)), os.Chtimes(path, header.ModTime, header.ModTime))
		}
		switch header.Typeflag {
		case tar.TypeDir:
			dirs = append(dirs, finish)
			return os.Mkdir(path, 0o700)
		case tar.TypeSymlink:
			return os.Symlink(header.Linkname, path)
		case tar.TypeFifo:
			err = syscall.Mkfifo(path, 0o600)
		default:
			err = createFile(path, content)
		}
		if err != nil {
			return err
		}
		return finish()
	})
	for _, finish := range slices.Backward(dirs) {
		if err == nil {
			err = finish()
		}
	}
	return err
}

func createFile(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
