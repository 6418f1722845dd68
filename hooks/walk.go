package hooks

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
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
	slices.Sort(names)
	for _, name := range slices.Backward(names) {
		if id, ok := w.match(step, name, id); ok && !w.visit(spot{at.path + "/" + name, fd, len(at.path) + 1}, below, id) {
			return false
		}
	}
	return true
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

func (w *walk) match(step, name, id string) (string, bool) {
	before, after, hasID := strings.Cut(step, idMark)
	if !hasID {
		return id, fits(step, name)
	}
	// A regular expression would take longer than the disk does.
	if w.agent.spec.ID == "uuid" {
		for at := 0; at+uuidLength <= len(name); at++ {
			if id := name[at : at+uuidLength]; isUUID(id) && fits(before, name[:at]) && fits(after, name[at+uuidLength:]) {
				return id, true
			}
		}
		return "", false
	}
	groups := compiled("^" + w.agent.wildPattern(step)).FindStringSubmatch(name)
	if groups == nil {
		return "", false
	}
	return groups[1], w.agent.ValidID(groups[1])
}

// fits is filepath.Match, with a short cut for the usual "rollout-*".
func fits(pattern, name string) bool {
	if start, open := strings.CutSuffix(pattern, "*"); open && !strings.ContainsAny(start, `*?[\`) {
		return strings.HasPrefix(name, start)
	}
	return pattern == name || orZero(filepath.Match(pattern, name))
}

func (w *walk) note(err error) {
	if w.err == nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, unix.ENOTDIR) {
		w.err = err
	}
}
