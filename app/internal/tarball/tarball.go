// Package tarball puts folders away in a .tar.gz file and brings them back. It removes a
// file only if the tarball has it as it is at that moment. It knows nothing of git.
package tarball

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Folder is a folder on disk, and its name at the top of a tarball.
type Folder struct {
	Name, Path string
	// Omit lists folders inside it, relative to it, that are not kept.
	Omit []string
}

// walk visits what is to be kept of some folders, parents first.
func walk(folders []Folder, visit func(path string, header *tar.Header) error) error {
	for _, folder := range folders {
		err := filepath.WalkDir(folder.Path, func(file string, entry fs.DirEntry, err error) error {
			inside := strings.TrimPrefix(strings.TrimPrefix(file, folder.Path), "/")
			switch {
			case entry != nil && entry.IsDir() && slices.Contains(folder.Omit, inside):
				return fs.SkipDir
			case err != nil:
				return err
			case entry.Type() == fs.ModeSocket: // it holds nothing, and its listener has ended
				return nil
			}
			header, err := describe(file)
			if err != nil {
				return err
			}
			header.Name = path.Join(folder.Name, inside)
			return visit(file, header)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// describe gives a file's header, but for its name.
func describe(file string) (*tar.Header, error) {
	info, err := os.Lstat(file)
	if err != nil {
		return nil, err
	}
	header := &tar.Header{Format: tar.FormatPAX, Mode: int64(info.Mode().Perm()), ModTime: info.ModTime()} // PAX keeps nanoseconds
	switch info.Mode().Type() {
	case 0:
		header.Typeflag, header.Size = tar.TypeReg, info.Size()
	case fs.ModeDir:
		header.Typeflag = tar.TypeDir
	case fs.ModeNamedPipe:
		header.Typeflag = tar.TypeFifo
	case fs.ModeSymlink:
		header.Typeflag = tar.TypeSymlink
		header.Linkname, err = os.Readlink(file)
	default:
		err = fmt.Errorf("%s is a device, which cannot be kept; move it away", file)
	}
	return header, err
}

// alike compares all but names and contents. A folder's time changes with every file that comes or goes in it.
func alike(a, b *tar.Header) bool {
	return a.Typeflag == b.Typeflag && a.Size == b.Size && a.Linkname == b.Linkname &&
		(a.Typeflag == tar.TypeDir || a.Mode == b.Mode && a.ModTime.Equal(b.ModTime))
}

// reader reads a tarball from start to end.
type reader struct {
	*tar.Reader
	file     *os.File
	unzipped io.Reader
}

func open(tarball string) (*reader, error) {
	file, err := os.Open(tarball)
	if err != nil {
		return nil, err
	}
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s is damaged: %w", tarball, err), file.Close())
	}
	return &reader{tar.NewReader(unzipped), file, unzipped}, nil
}

// next returns nil at the end, once the checksum that follows the last file has been found right.
func (r *reader) next() (*tar.Header, error) {
	header, err := r.Next()
	if errors.Is(err, io.EOF) {
		_, err = io.Copy(io.Discard, r.unzipped)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", r.file.Name(), err)
	}
	return header, nil
}

// each visits what a tarball has of some folders, and says where that belongs inside which.
func each(tarball string, folders []Folder, visit func(folder int, inside string, header *tar.Header, content io.Reader) error) error {
	r, err := open(tarball)
	if err != nil {
		return err
	}
	defer r.file.Close()
	for {
		header, err := r.next()
		if header == nil {
			return err
		}
		name, inside, _ := strings.Cut(header.Name, "/")
		if at := slices.IndexFunc(folders, func(f Folder) bool { return f.Name == name }); at >= 0 {
			if err := visit(at, path.Clean(inside), header, r); err != nil {
				return err
			}
		}
	}
}
