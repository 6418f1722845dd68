package standby

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/posix"
)

// Setup is a hash of all that would make two processes' results differ, other than the files that they search.
type Setup uint64

// SetupOf takes the folder of the user's manifests. It is not ok if a store's place may depend on the working folder.
func SetupOf(host hooks.Host, build wire.Build, manifests string) (_ Setup, ok bool) {
	hash := xxhash.New()
	mounts, _ := os.Readlink("/proc/self/ns/mnt") // an agent's sandbox may show other files and processes
	processes, _ := os.Readlink("/proc/self/ns/pid")
	fmt.Fprintln(hash, build.Version, build.Time.UnixNano(), host.Home, mounts, processes, manifests)
	entries, _ := os.ReadDir(manifests)
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(manifests, entry.Name())); err == nil {
			fmt.Fprintln(hash, entry.Name(), info.Size(), info.ModTime().UnixNano())
		}
	}
	for _, agent := range hooks.All() {
		for _, name := range agent.StoreEnvNames() {
			if value := posix.Getenv(host.Env, name); filepath.IsAbs(value) {
				fmt.Fprintln(hash, name, value)
			} else if value != "" {
				return 0, false
			}
		}
	}
	return Setup(hash.Sum64()), true
}
