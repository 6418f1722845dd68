package tarball

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/paneward/paneward/pane/posix"
)

// Changed is the error for a file that is not as it was a moment before.
type Changed struct{ Path string }

func (c Changed) Error() string { return c.Path + " changed while it was being saved" }

// Save writes a tarball, reads it back against the folders, and puts it on the disk. After an error there is none.
func Save(tarball string, folders []Folder) error {
	err := posix.Replace(tarball, tarball+".draft", func(draft string) error {
		if err := write(draft, folders); err != nil {
			return err
		}
		return check(draft, folders)
	})
	if gone := (*fs.PathError)(nil); errors.As(err, &gone) && errors.Is(err, fs.ErrNotExist) {
		return Changed{gone.Path}
	}
	return err
}

func write(tarball string, folders []Folder) error {
	file, err := os.OpenFile(tarball, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	zipped, _ := gzip.NewWriterLevel(buffered, gzip.BestSpeed) // it only fails for an unknown level
	out := tar.NewWriter(zipped)
	err = walk(folders, func(path string, header *tar.Header) error {
		if err := out.WriteHeader(header); err != nil || header.Typeflag != tar.TypeReg {
			return err
		}
		return copyFile(out, path, header.Size)
	})
	if err != nil {
		_ = file.Close()
		return err
	}
	return errors.Join(out.Close(), zipped.Close(), buffered.Flush(), file.Close())
}

func copyFile(to io.Writer, path string, size int64) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err = io.CopyN(to, file, size); errors.Is(err, io.EOF) {
		return Changed{path}
	}
	return err
}

// check walks the folders again, in step with the tarball, and compares every byte.
func check(tarball string, folders []Folder) error {
	r, err := open(tarball)
	if err != nil {
		return err
	}
	defer r.file.Close()
	err = walk(folders, func(path string, now *tar.Header) error {
		kept, err := r.next()
		switch {
		case err != nil:
			return err
		case kept == nil || kept.Name != now.Name || !alike(kept, now):
			return Changed{path}
		case now.Typeflag != tar.TypeReg:
			return nil
		}
		inTarball, onDisk := sha256.New(), sha256.New()
		_, err = io.Copy(inTarball, r)
		if err := errors.Join(err, copyFile(onDisk, path, now.Size)); err != nil {
			return err
		}
		if !bytes.Equal(inTarball.Sum(nil), onDisk.Sum(nil)) {
			return Changed{path}
		}
		return nil
	})
	if err != nil {
		return err
	}
	extra, err := r.next()
	if extra != nil {
		return Changed{extra.Name}
	}
	return err
}
