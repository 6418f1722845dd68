package client

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/ui"
)

// TestMain lets the test binary be the client.
func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] != "client" {
		os.Exit(m.Run())
	}
	dir, _ := statedir.Resolve(os.Getenv)
	if err := Run(Options{Dir: dir, Build: wire.Build{Version: "test"}}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		if exit, ok := errors.AsType[*ExitError](err); ok {
			os.Exit(exit.Code)
		}
		os.Exit(1)
	}
}

// rig is a client on a terminal, with the test as its server.
type rig struct {
	t             *testing.T
	master, slave *os.File
	initial       term.State
	listener      *statedir.Listener
	cmd           *exec.Cmd
	screen        func() string // everything written to the terminal, once it has closed

	conn  *wire.Conn
	tty   *os.File
	hello wire.Hello
}

func newRig(t *testing.T, typeahead string) *rig {
	r := &rig{t: t}
	dir := statedir.Dir{Path: t.TempDir()}
	var err error
	r.listener, err = dir.Listen(statedir.ServerSocket)
	if err != nil {
		t.Fatal(err)
	}
	r.master, r.slave, err = pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	_ = pty.Setsize(r.master, &pty.Winsize{Cols: 100, Rows: 30})
	r.initial = r.modes()
	fmt.Fprint(r.master, typeahead)
	r.screen = sync.OnceValue(func() string {
		all, _ := io.ReadAll(r.master)
		return string(all)
	})
	r.cmd = exec.Command(dir.Self(), "client")
	r.cmd.Env = []string{statedir.EnvVar + "=" + dir.Path, "TERM=dumb", "GORACE=atexit_sleep_ms=0"}
	r.cmd.Stdin, r.cmd.Stdout, r.cmd.Stderr = r.slave, r.slave, r.slave
	r.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := r.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = r.cmd.Process.Kill()
		_ = errors.Join(r.listener.Close(), r.slave.Close(), r.master.Close())
	})
	r.accept("")
	return r
}

func (r *rig) modes() term.State {
	state, err := term.GetState(int(r.slave.Fd()))
	if err != nil {
		r.t.Fatal(err)
	}
	return *state
}

func (r *rig) accept(after wire.Break) {
	r.t.Helper()
	socket, err := r.listener.Accept()
	if err != nil {
		r.t.Fatal(err)
	}
	r.conn = wire.NewConn(socket)
	m, _ := r.conn.Receive()
	r.tty = m.File
	r.hello, err = wire.Decode[wire.Hello](m)
	if err != nil || r.hello.After != after || r.modes() == r.initial {
		r.t.Fatalf("hello = %+v, %v; want a raw terminal after %q", r.hello, err, after)
	}
}

func (r *rig) letGo(last ...wire.Message) {
	for _, m := range last {
		_ = r.conn.Send(m)
	}
	_ = r.tty.Close()
	_ = r.conn.Close()
}

// signal sends a signal that makes the client ask for its terminal back.
func (r *rig) signal(sig syscall.Signal) {
	r.t.Helper()
	_ = r.cmd.Process.Signal(sig)
	if _, err := r.conn.Receive(); !errors.Is(err, io.EOF) {
		r.t.Fatalf("after %v: %v", sig, err)
	}
	r.letGo()
}

func (r *rig) expectExit(code int, text string) {
	r.t.Helper()
	_ = r.cmd.Wait()
	if r.modes() != r.initial {
		r.t.Error("the terminal was left raw")
	}
	_ = r.slave.Close()
	if got, screen := r.cmd.ProcessState.ExitCode(), r.screen(); got != code || !strings.Contains(screen, text) {
		r.t.Errorf("exit %d after %q; want %d after %q", got, screen[max(0, len(screen)-400):], code, text)
	}
}

func goodbye(g wire.Goodbye) wire.Message { return wire.Encode(wire.KindGoodbye, g) }

func TestTheServerGetsTheTerminalItsSizesAndTypeahead(t *testing.T) {
	r := newRig(t, "ls")
	if r.hello.Size != (wire.Size{Cols: 100, Rows: 30}) || r.hello.TTY != r.slave.Name() || r.hello.Build.Version != "test" {
		t.Errorf("hello = %+v", r.hello)
	}
	typed := make([]byte, 2)
	if err := r.tty.SetReadDeadline(time.Now().Add(time.Minute)); err != nil {
		t.Errorf("the terminal is not non-blocking: %v", err)
	}
	if _, err := io.ReadFull(r.tty, typed); string(typed) != "ls" {
		t.Errorf("typeahead = %q, %v", typed, err)
	}
	if flags, _ := unix.FcntlInt(r.slave.Fd(), unix.F_GETFL, 0); flags&unix.O_NONBLOCK != 0 {
		t.Error("the shell's descriptor became non-blocking")
	}
	_ = pty.Setsize(r.master, &pty.Winsize{Cols: 1, Rows: 1})
	_ = r.cmd.Process.Signal(syscall.SIGWINCH)
	m, _ := r.conn.Receive()
	if size, _ := wire.Decode[wire.Size](m); size != (wire.Size{Cols: 1, Rows: 1}) {
		t.Errorf("resize = %+v", size)
	}
	r.letGo(goodbye(wire.Goodbye{Reason: wire.Quit}))
	r.expectExit(0, ui.Restore+"[paneward has quit]\r\n")
}

func TestAHangUpOrTerminationOnlyDetaches(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM} {
		r := newRig(t, "")
		r.signal(sig)
		r.expectExit(0, ui.Restore+"[detached")
	}
}

func TestARefusalLeavesTheScreenAlone(t *testing.T) {
	r := newRig(t, "")
	r.letGo(goodbye(wire.Goodbye{Reason: wire.Refused, Message: "already inside", Code: 2}))
	r.expectExit(2, "already inside")
	if r.screen() != "already inside\r\n" {
		t.Errorf("screen = %q", r.screen())
	}
}

func TestItComesBackAfterACrashOrRestartAndReportsAFinalDeath(t *testing.T) {
	r := newRig(t, "")
	r.letGo(wire.Encode(wire.KindBookmark, "w2"))
	r.accept(wire.AfterCrash)
	r.letGo(wire.Message{Kind: wire.KindRestarting})
	r.accept(wire.AfterRestart)
	if r.hello.Bookmark != "w2" {
		t.Errorf("bookmark = %q", r.hello.Bookmark)
	}
	_ = r.listener.Close()
	r.letGo()
	r.expectExit(1, ui.Restore+"the server stopped unexpectedly")
}

func TestItGivesUpOnAServerThatKeepsDroppingIt(t *testing.T) {
	r := newRig(t, "")
	r.letGo()
	go func() {
		for conn, err := r.listener.Accept(); err == nil; conn, err = r.listener.Accept() {
			_ = conn.Close()
		}
	}()
	r.expectExit(1, "keeps dropping")
}

func TestSuspendingHandsTheTerminalBackUntilContinued(t *testing.T) {
	r := newRig(t, "")
	r.signal(syscall.SIGTSTP)
	var status syscall.WaitStatus
	if _, err := syscall.Wait4(r.cmd.Process.Pid, &status, syscall.WUNTRACED, nil); err != nil || status.Exited() || r.modes() != r.initial {
		t.Fatalf("status %v, %v; restored %v", status, err, r.modes() == r.initial)
	}
	_ = r.cmd.Process.Signal(syscall.SIGCONT)
	r.accept(wire.AfterSuspend)
	r.letGo(goodbye(wire.Goodbye{Reason: wire.Detached}))
	r.expectExit(0, "[detached")
}

func TestAStalledTerminalIsStillRestored(t *testing.T) {
	r := newRig(t, "")
	_ = r.tty.SetWriteDeadline(time.Now().Add(100 * time.Millisecond))
	_, _ = r.tty.Write(make([]byte, 1<<20)) // nobody reads the master, so this fills it
	r.signal(syscall.SIGTERM)
	r.expectExit(0, ui.Restore)
}

func TestWithNoTerminalItSaysSo(t *testing.T) {
	cmd := exec.Command(os.Args[0], "client")
	cmd.Env = []string{statedir.EnvVar + "=" + t.TempDir()}
	if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), "not a terminal") {
		t.Errorf("got %q, %v", out, err)
	}
}
