package importer

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/proc"
)

// privateTmux gives a host whose default socket is the test's own, and a way to run tmux on it.
func privateTmux(t *testing.T) (hooks.Host, func(args ...string) string) {
	t.Helper()
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed")
	}
	host := newHost(t)
	// A socket's path must be shorter than the test's own folder allows.
	sockets := must(os.MkdirTemp("", "tmux"))
	host.Env = append(host.Env, "TMUX_TMPDIR="+sockets, "PATH=/usr/bin:/bin", "SHELL=/bin/sh")
	socket := TmuxSocket(host, "default")
	check(os.Mkdir(filepath.Dir(socket), 0o700))
	run := func(args ...string) ([]byte, error) {
		command := exec.Command("tmux", append([]string{"-u", "-S", socket, "-f", os.DevNull}, args...)...)
		command.Env, command.Dir = host.Env, host.Home
		return command.Output()
	}
	t.Cleanup(func() {
		_, _ = run("kill-server")
		check(os.RemoveAll(sockets))
	})
	return host, func(args ...string) string { return strings.TrimSpace(string(must(run(args...)))) }
}

// eventually waits for tmux, which starts and stops processes after it has answered.
func eventually(t *testing.T, want string, got func() string) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); got() != want && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	wantSame(t, got(), want)
}

func TestARunningTmuxComesOver(t *testing.T) {
	host, run := privateTmux(t)
	folder := func(name string) string { return filepath.Dir(write(host, name+"/file", "")) }
	run("new-session", "-d", "-s", "shop", "-n", "café", "-x", "161", "-y", "41", "-c", folder("a\tb"), "cat")
	run("split-window", "-h", "-l", "40", "-c", folder("c\nd é"), "cat")
	run("split-window", "-v", "-b", "-l", "10", "-c", folder("e"), "cat")
	run("swap-pane", "-s", "%0", "-t", "%1")
	run("resize-pane", "-Z", "-t", "%2")
	run("new-session", "-d", "-t", "shop", "-s", "twin")

	wantSame(t, Detect(host), []string{"tmux"})
	eventually(t, "*shop:café zoomed = row 0.75(~/c\nd é, column 0.25(*~/e, ~/a\tb))", func() string {
		return strings.Join(sketch(host, must(Read(host, "tmux", "")).Layout), "|")
	})
	process := func(variable string) journal.Process {
		return journal.Process(must(proc.Lookup(must(strconv.Atoi(run("display", "-p", "-t", "%1", variable))))).ID)
	}
	queued := *must(Read(host, "tmux", "")).Layout.Panes[0].Import
	wantSame(t, queued.ForeignID, journal.TmuxPane(process("#{pid}"), "%1"))
	wantSame(t, queued.Process, process("#{pane_pid}"))

	must(Reread(host, queued))
	run("kill-server")
	eventually(t, "true", func() string {
		_, err := Reread(host, queued)
		return fmt.Sprint(errors.Is(err, ErrGone))
	})
	_, err := Read(host, "tmux", "")
	wantText(t, fmt.Sprint(err), "no tmux server is running", "-L or -S")

	// A new server numbers its panes from %0 again.
	run("new-session", "-d", "cat", ";", "split-window", "cat")
	_, err = Reread(host, queued)
	wantSame(t, errors.Is(err, ErrGone), true)
}

func TestAnAgentInATmuxPaneIsRecordedWithItsProcess(t *testing.T) {
	host, run := privateTmux(t)
	agent := write(host, "bin/claude", "#!/bin/sh\nread line\n")
	check(os.Chmod(agent, 0o700))
	run("new-session", "-d", "-s", "shop", agent, "--model", "opus", "--resume", uuid(1))
	eventually(t, "*shop = *~ claude:1", func() string {
		return strings.Join(sketch(host, must(Read(host, "tmux", "")).Layout), "|")
	})
	record := must(Read(host, "tmux", "")).Layout.Panes[0].Import.Record
	wantSame(t, strconv.Itoa(record.Owner.PID), run("display", "-p", "#{pane_pid}"))
	wantSame(t, record.FromArgv && record.Resumable(), true)
}

func TestATmuxThatIsOffThePathIsAskedWithItsOwnExecutable(t *testing.T) {
	host, run := privateTmux(t)
	run("new-session", "-d", "-s", "shop", "cat")
	other := write(host, "bin/tmux", "#!/bin/sh\necho protocol version mismatch >&2; exit 1\n")
	check(os.Chmod(other, 0o700))
	for _, path := range []string{"/nowhere", filepath.Dir(other)} {
		desktop := hooks.Host{Home: host.Home, Env: append(slices.Clone(host.Env), "PATH="+path)}
		wantSame(t, len(must(Read(desktop, "tmux", "")).Layout.Panes), 1)
	}
}

func TestAnotherProgramThatListensOnTheSocketIsNotRun(t *testing.T) {
	socket := filepath.Join(must(os.MkdirTemp("/tmp", "tmux")), "socket")
	defer os.RemoveAll(filepath.Dir(socket))
	defer must(net.Listen("unix", socket)).Close()
	_, err := Read(newHost(t), "tmux", socket)
	wantText(t, fmt.Sprint(err), "is not a tmux")
}
