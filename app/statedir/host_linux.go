package statedir

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

func isRemote(path string) (bool, error) {
	const lustre, gpfs = 0x0bd00bd0, 0x47504653
	var disk unix.Statfs_t
	err := unix.Statfs(path, &disk)
	return slices.Contains([]uint32{unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC,
		unix.CEPH_SUPER_MAGIC, lustre, gpfs}, uint32(disk.Type)), err
}

func machineID() string {
	id, _ := os.ReadFile("/etc/machine-id") // the host's name will do
	return strings.TrimSpace(string(id))
}
