package login

import (
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
)

func TestTerminalsThatComeBackToANewServerKeepTheOrderOfTheirLogins(t *testing.T) {
	folder, err := os.MkdirTemp("/tmp", "paneward") // short enough for a socket
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(folder)
	agent := NewSSHAgent(statedir.Dir{Path: folder}, slog.New(slog.DiscardHandler))
	attach := func(name string, after wire.Break, since int64) (detach func()) {
		socket, err := net.Listen("unix", filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = socket.Close() })
		return agent.Attach(wire.Hello{Env: []string{"SSH_AUTH_SOCK=" + socket.Addr().String()}, After: after, Since: time.Unix(since, 0)})
	}
	want := func(name string) {
		t.Helper()
		if target, err := os.Readlink(filepath.Join(folder, "ssh-agent.sock")); filepath.Base(target) != name {
			t.Errorf("the link leads to %q (%v), want %s", target, err, name)
		}
	}

	detach := attach("third", wire.AfterRestart, 3)
	attach("second", wire.AfterRestart, 2)
	attach("first", wire.AfterCrash, 1)
	want("third")
	detach()
	want("second")
	attach("new", "", 0) // the clock has stepped back
	want("new")
}
