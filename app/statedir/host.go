package statedir

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Sockets, locks and SQLite's log all need one host. So on a network disk a state
// folder names its host in a file, and every other host gets a folder inside it.
const (
	hostFile    = "host"
	hostsFolder = "hosts"
)

// host tells one machine from another. Either part may change while it stays the
// same machine: a laptop's name with its network, a diskless node's id at each boot.
type host struct{ id, name string }

func thisHost() (h host) {
	h.name, _ = os.Hostname() // the id will do
	if id := machineID(); id != "" {
		sum := sha256.Sum256([]byte("paneward " + id)) // the id itself is confidential
		h.id = fmt.Sprintf("%x", sum[:8])
	}
	return h
}

// hostOf is the zero host if the folder has none yet.
func hostOf(folder string) (h host) {
	text, _ := os.ReadFile(filepath.Join(folder, hostFile))
	h.name, h.id, _ = strings.Cut(strings.TrimSuffix(string(text), "\n"), "\n")
	return h
}

func (h host) sameID(other host) bool { return h.id != "" && h.id == other.id }

// sameName does not trust the name that machines have before they are given one.
func (h host) sameName(other host) bool {
	return h.name == other.name && (h.id == "" || !strings.HasPrefix(h.name, "localhost"))
}

// folderIn picks this host's state folder, given the one on a network disk that the environment names.
func (h host) folderIn(path string) string {
	// An agent's config, which the hosts share too, may run the hook script of any of them.
	if top := filepath.Dir(filepath.Dir(path)); filepath.Base(filepath.Dir(path)) == hostsFolder && hostOf(top) != (host{}) {
		path = top
	}
	folders := []string{path}
	others, _ := os.ReadDir(filepath.Join(path, hostsFolder))
	for _, other := range others {
		folders = append(folders, filepath.Join(path, hostsFolder, other.Name()))
	}
	for _, same := range []func(host) bool{h.sameID, h.sameName} {
		if i := slices.IndexFunc(folders, func(folder string) bool { return same(hostOf(folder)) }); i >= 0 {
			return folders[i]
		}
	}
	if hostOf(path) == (host{}) {
		return path
	}
	short, _, _ := strings.Cut(h.name, ".")
	return filepath.Join(path, hostsFolder, strings.TrimSuffix(short+"-"+h.id[:min(len(h.id), 6)], "-"))
}

// mark makes the folder this host's, or notes its new name or id.
func (h host) mark(folder string) error {
	known := hostOf(folder)
	if known == h {
		return nil
	}
	path := filepath.Join(folder, hostFile)
	write := func(draft string) error { return os.WriteFile(draft, []byte(h.name+"\n"+h.id+"\n"), 0o600) }
	if known == (host{}) { // unlike a rename, a link fails if another host has just been quicker
		draft := path + "." + rand.Text()
		defer os.Remove(draft)
		if err := write(draft); err != nil {
			return err
		}
		_ = os.Link(draft, path) // on a disk that has no links, replace will do
		known = hostOf(folder)
	}
	if known != (host{}) && !h.sameID(known) && !h.sameName(known) {
		return fmt.Errorf("the host %s has just taken %s; run paneward again, and this host gets a folder of its own", known.name, folder)
	}
	return replace(path, write)
}

// onNetworkDisk looks at the nearest folder that exists.
func onNetworkDisk(path string) bool {
	for {
		remote, err := isRemote(path)
		if err == nil || path == filepath.Dir(path) {
			return remote
		}
		path = filepath.Dir(path)
	}
}

// on is the folder as one of the hosts that share it has it.
func (d Dir) on(h host) Dir {
	d.Path, d.host = h.folderIn(d.Path), h
	return d
}

// Shared reports whether the folder is on a network disk, where each host has its own.
func (d Dir) Shared() bool { return d.host != host{} }
