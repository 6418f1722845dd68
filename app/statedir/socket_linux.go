package statedir

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// shortcut gives the state folder a short name, good until done is called.
func (d Dir) shortcut() (path string, done func(), err error) {
	folder, err := os.Open(d.Path)
	if err != nil {
		return "", nil, err
	}
	return "/proc/self/fd/" + strconv.Itoa(int(folder.Fd())), func() { _ = folder.Close() }, nil
}

func peerUser(fd int) (int, error) {
	cred, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	return int(cred.Uid), nil
}
