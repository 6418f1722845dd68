package importer

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/paneward/paneward/hooks"
)

// TmuxKeys is what a tmux server says of its keys, in its own words.
type TmuxKeys struct {
	Prefix, ModeKeys string
	// Bound is the output of list-keys, and Default that of the same tmux with no config.
	Bound, Default string
}

// ReadTmuxKeys asks the server at a socket or, if that is empty, the usual one.
func ReadTmuxKeys(host hooks.Host, socket string) (keys TmuxKeys, err error) {
	socket = cmp.Or(socket, tmux{}.usual(host))
	said, err := tmux{}.ask(host, socket, "show-options", "-gv", "prefix", ";", "show-options", "-gwv", "mode-keys", ";", "list-keys")
	if err != nil {
		return keys, err
	}
	keys.Prefix, said, _ = strings.Cut(said, "\n")
	keys.ModeKeys, keys.Bound, _ = strings.Cut(said, "\n")

	// The defaults differ from version to version. A server with no session tells them, and ends by itself.
	program, err := tmux{}.program(host, socket)
	if err != nil {
		return keys, err
	}
	scratch, err := os.MkdirTemp("/tmp", "paneward") // short enough for a socket
	if err != nil {
		return keys, err
	}
	defer os.RemoveAll(scratch)
	keys.Default, err = runTmux(host, program, filepath.Join(scratch, "tmux"), "-f", os.DevNull, "start-server", ";", "list-keys")
	return keys, err
}
