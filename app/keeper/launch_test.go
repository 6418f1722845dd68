package keeper

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/pane/proc"
)

// reportVar has the test binary, as a server, only report on its keeper. The value mute has it exit at once as the launcher's keeper.
const reportVar, mute = "PANEWARD_TEST_REPORT", "mute"

// reportKeeper tells its one caller who started the keeper, and ends both.
func reportKeeper(dir statedir.Dir) {
	claim, _ := dir.Claim()
	defer claim.Release()
	listener, _ := dir.Listen(statedir.ServerSocket)
	_ = os.Setenv(reportVar, "speak")
	k, handover, err := Connect(dir, dir.Logger())
	claim.Ready(err)
	conn, _ := listener.Accept()
	info, _ := proc.Lookup(k.PID())
	starter := map[int]string{os.Getpid(): "the server", os.Getppid(): "the launcher"}[info.Parent]
	fmt.Fprintf(conn, "%s, with %d panes", starter, len(handover.Held))
	k.Shutdown()
}

func launch(t *testing.T, dir statedir.Dir) string {
	t.Helper()
	conn, err := dir.Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	report, _ := io.ReadAll(conn)
	return string(report)
}

func TestALauncherStartsTheKeeperBesideTheServerWhereItCan(t *testing.T) {
	withLaunchd := t.TempDir()
	if err := os.WriteFile(filepath.Join(withLaunchd, "launchctl"), []byte("#!/bin/sh\necho Aqua\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, path, keeper, want string
		unasked                  bool
	}{
		{name: "as a rule", keeper: "speak", want: "the launcher"},
		{name: "not unasked", keeper: "speak", unasked: true, want: "the server"},
		{name: "not under launchd", keeper: "speak", path: withLaunchd, want: "the server"},
		{name: "and the server replaces one that dies", keeper: mute, want: "the server"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv(reportVar, c.keeper)
			t.Setenv("PATH", c.path)
			t.Setenv("PANEWARD_LAUNCHED", "with-keeper") // as if another paneward's server had run this launcher
			dir := statedir.Dir{Path: t.TempDir()}
			if !c.unasked {
				dir = dir.WithKeeper()
			}
			if got, want := launch(t, dir), c.want+", with 0 panes"; got != want {
				t.Errorf("the keeper came from %q, want %q", got, want)
			}
		})
	}
}

func TestALauncherStartsNoSecondKeeper(t *testing.T) {
	for _, removed := range []string{"nothing", string(statedir.KeeperSocket)} {
		t.Run(removed+" removed", func(t *testing.T) {
			s := newServer(t)
			s.spawn("p1", "read line")
			s.crash()
			s.claim.Release()
			eventually(t, "the keeper gives up", func() bool { return Expecting(s.dir) != nil })
			_ = os.Remove(filepath.Join(s.dir.Path, removed))
			t.Setenv(reportVar, "speak")
			if got := launch(t, s.dir.WithKeeper()); !strings.HasSuffix(got, "with 1 panes") {
				t.Errorf("the keeper came from %q", got)
			}
		})
	}
}
