package task

import (
	"os"

	"golang.org/x/sys/unix"
)

// syncDisk writes out the file system that a folder is on. A sync of all of them would wait for any stalled network mount.
func syncDisk(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	return unix.Syncfs(int(folder.Fd()))
}
