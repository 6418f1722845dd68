package statedir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// shortcut gives the state folder a short name. Only a link lives under /tmp,
// so a sweep of old files there loses nothing.
func (d Dir) shortcut() (path string, done func(), err error) {
	spare, err := d.spare()
	if err != nil {
		return "", nil, err
	}
	path = filepath.Join(spare, "state")
	if err := os.Symlink(d.Path, path); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", nil, err
	}
	return path, func() {}, nil
}

func peerUser(fd int) (int, error) {
	cred, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return 0, err
	}
	return int(cred.Uid), nil
}
