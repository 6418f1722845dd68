package watch

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"golang.org/x/sys/unix"
)

// mostFolders is how many of a store's are watched. The user's editor and dev servers need watches too.
const mostFolders = 4000

// queue is an inotify queue that is read only on demand, and so has every write that has returned by then.
// fsnotify reads its own in the background, and can't say when it has caught up.
type queue struct {
	fd int
	// folders is by watch, which links may give several paths. It is nil until there is something to watch.
	folders map[int32][]string
}

var errUnwatchable = errors.New("the folder can't be watched")

// add watches a folder. One that is not there is no failure.
func (q *queue) add(folder string) (there bool, err error) {
	var disk unix.Statfs_t
	switch err := unix.Statfs(folder, &disk); {
	case errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR):
		return false, nil
	case err != nil || !isLocal(uint32(disk.Type)) || len(q.folders) == mostFolders:
		return false, errUnwatchable
	}
	if q.folders == nil {
		if q.fd, err = unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC); err != nil {
			return false, err
		}
		q.folders = map[int32][]string{}
	}
	const changes = unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
	watch, err := unix.InotifyAddWatch(q.fd, folder, changes|unix.IN_ONLYDIR)
	if err == nil {
		q.folders[int32(watch)] = append(q.folders[int32(watch)], folder)
	}
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) {
		return false, nil
	}
	return err == nil, err
}

// isLocal is true of the file systems that only this kernel writes to.
func isLocal(kind uint32) bool {
	const zfs = 0x2fc12fc1
	return slices.Contains([]uint32{unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.BCACHEFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfs}, kind)
}

// drain names the files that were written since the last time, and reports whether that is all that happened.
func (q *queue) drain() (written map[string]bool, onlyThat bool) {
	if q.folders == nil {
		return nil, true
	}
	written = map[string]bool{}
	for buffer := make([]byte, 4096); ; {
		n, err := unix.Read(q.fd, buffer)
		if err != nil {
			return written, errors.Is(err, unix.EAGAIN)
		}
		for events := buffer[:n]; len(events) > 0; {
			var event unix.InotifyEvent
			if _, err := binary.Decode(events, binary.NativeEndian, &event); err != nil || event.Mask&^(unix.IN_MODIFY|unix.IN_ATTRIB) != 0 {
				return nil, false // an overflow is among these, and any change to a folder
			}
			end := unix.SizeofInotifyEvent + event.Len
			for _, folder := range q.folders[event.Wd] {
				written[folder+"/"+string(bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00"))] = true
			}
			events = events[end:]
		}
	}
}

func (q *queue) close() {
	if q.folders != nil {
		go unix.Close(q.fd) // it waits for the kernel's readers, which takes milliseconds
	}
	*q = queue{}
}
