package hooks

import (
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// walk follows a wild path down from a folder, in reverse order of names, which is often the newest first.
// Every search walks all stores, so names are looked up in the open folder, which is quicker than by whole paths.
type walk struct {
	agent *Agent
	// file hears of each regular file at the path's end, and returns false to stop. Its ID is that in the path, if any.
	file func(Transcript) bool
	// folder, if set, hears of each name on the way, and of the id if that is known by then.
	folder func(path, id string)
	// skip, if set, is true of a name on the way that is not to be followed.
	skip func(path string) bool
	// parallel shares the work among the cores. file is then called by many at once, in any order, and can't stop it.
	parallel bool
	// err is the first thing that was there, but could not be read.
	err error
}

// spot is a path, whose end from the offset name on is relative to the open folder parent.
type spot struct {
	path         string
	parent, name int
}

// from looks for the given id, or for any if that is empty.
func (w *walk) from(path, below, id string) {
	w.visit(spot{path: path, parent: unix.AT_FDCWD}, below, id)
}

// visit returns false once the walk has been stopped.
func (w *walk) visit(at spot, below, id string) bool {
	if below == "" {
		return w.visitFile(at, id)
	}
	if w.skip != nil && w.skip(at.path) {
		return true
	}
	if w.folder != nil {
		w.folder(at.path, id)
	}
	step, below, _ := strings.Cut(below, "/")
	if id != "" {
		step = strings.ReplaceAll(step, idMark, id)
	}
	if !isWild(step) {
		return w.visit(spot{at.path + "/" + step, at.parent, at.name}, below, id)
	}
	var fd int
	err := uninterrupted(func() (err error) {
		fd, err = unix.Openat(at.parent, at.path[at.name:], unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		return err
	})
	if err != nil {
		w.note(&fs.PathError{Op: "open", Path: at.path, Err: err})
		return true
	}
	defer unix.Close(fd)
	names, err := namesIn(fd)
	if err != nil {
		w.note(&fs.PathError{Op: "list", Path: at.path, Err: err})
	}
	return w.visitAll(openFolder{at.path, fd, step, below, id}, names)
}

// openFolder is one whose names are to fit step, with the rest of the wild path.
type openFolder struct {
	path            string
	fd              int
	step, below, id string
}

func (w *walk) visitAll(in openFolder, names []string) bool {
	const fewestShared = 8
	if w.parallel && len(names) >= fewestShared {
		w.share(in, names)
		return true
	}
	slices.Sort(names)
	for _, name := range slices.Backward(names) {
		if !w.visitName(in, name) {
			return false
		}
	}
	return true
}

// share has each worker take the next name, since one may be a file and another a folder of thousands.
func (w *walk) share(in openFolder, names []string) {
	const mostWorkers = 8
	parts := make([]walk, min(runtime.GOMAXPROCS(0), mostWorkers))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for i := range parts {
		parts[i] = walk{agent: w.agent, file: w.file, skip: w.skip}
		workers.Go(func() {
			for n := int(taken.Add(1)); n <= len(names); n = int(taken.Add(1)) {
				parts[i].visitName(in, names[n-1])
			}
		})
	}
	workers.Wait()
	for _, part := range parts {
		w.note(part.err)
	}
}

func (w *walk) visitName(in openFolder, name string) bool {
	id, ok := w.agent.match(in.step, name, in.id)
	return !ok || w.visit(spot{in.path + "/" + name, in.fd, len(in.path) + 1}, in.below, id)
}

func (w *walk) visitFile(at spot, id string) bool {
	var info unix.Stat_t
	if err := uninterrupted(func() error { return unix.Fstatat(at.parent, at.path[at.name:], &info, 0) }); err != nil {
		w.note(&fs.PathError{Op: "stat", Path: at.path, Err: err})
		return true
	}
	return info.Mode&unix.S_IFMT != unix.S_IFREG || w.file(transcriptOf(id, at.path, info.Size, time.Unix(info.Mtim.Unix())))
}

// uninterrupted tries again after a signal, as package os does. On FUSE or CIFS, even the runtime's own can fail a call.
func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func (w *walk) note(err error) {
	if w.err == nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, unix.ENOTDIR) {
		w.err = err
	}
}
