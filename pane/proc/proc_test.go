package proc

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

// start runs a shell that has finished its set-up and waits on its input.
func start(t *testing.T, setUp string, args ...string) (*exec.Cmd, Info) {
	t.Helper()
	cmd := exec.Command("/bin/sh", append([]string{"-c", setUp + "\necho; read line"}, args...)...)
	cmd.Dir, _ = filepath.EvalSymlinks(t.TempDir())
	cmd.Env = []string{"GREETING=two words"}
	_, _ = cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	_, _ = bufio.NewReader(out).ReadString('\n')
	info, err := Lookup(cmd.Process.Pid)
	if err != nil {
		t.Fatal(err)
	}
	return cmd, info
}

func TestDescribesARunningProcess(t *testing.T) {
	before := time.Now()
	cmd, info := start(t, "exec 7>notes", "name", "a b", "", "c")
	pid := info.ID.PID
	if info.Parent != os.Getpid() || info.Group != syscall.Getpgrp() || info.ID.Boot != Boot() {
		t.Errorf("info = %+v", info)
	}
	if info.Started.Before(before.Add(-time.Second)) || info.Started.After(time.Now().Add(time.Second)) {
		t.Errorf("started at %v, launched at %v", info.Started, before)
	}
	if argv, _ := Argv(pid); !slices.Equal(argv, cmd.Args) {
		t.Errorf("argv = %q, want %q", argv, cmd.Args)
	}
	if env, _ := Environ(pid); !slices.Contains(env, "GREETING=two words") {
		t.Errorf("environment = %q", env)
	}
	if cwd, _ := Cwd(pid); cwd != cmd.Dir {
		t.Errorf("cwd = %q, want %q", cwd, cmd.Dir)
	}
	if exe, err := Exe(pid); !filepath.IsAbs(exe) {
		t.Errorf("exe = %q, %v", exe, err)
	}
	if files, _ := OpenFiles(pid); !slices.Contains(files, filepath.Join(cmd.Dir, "notes")) {
		t.Errorf("open files = %q", files)
	}
	if children := Children(os.Getpid()); len(children) != 1 || children[0].ID != info.ID {
		t.Errorf("children = %+v", children)
	}
}

func TestArgumentsLongerThanAPageAreReadWhole(t *testing.T) {
	cmd, info := start(t, "", "name", strings.Repeat("0123456789", 7000), "last")
	if argv, err := Argv(info.ID.PID); !slices.Equal(argv, cmd.Args) {
		t.Errorf("got %d bytes of %d, %v", len(strings.Join(argv, " ")), len(strings.Join(cmd.Args, " ")), err)
	}
}

func TestAnotherStartOrBootIsAnotherProcess(t *testing.T) {
	_, info := start(t, "")
	id := info.ID
	for _, other := range []ID{{id.PID, id.Start + 1, id.Boot}, {id.PID, id.Start, "earlier"}, {}, {PID: -1}} {
		if err := Signal(other, syscall.SIGKILL); Alive(other) || !errors.Is(err, ErrGone) {
			t.Errorf("%+v: alive %v, signal %v", other, Alive(other), err)
		}
	}
	if !Alive(id) {
		t.Error("the process was killed in another's name")
	}
}

func TestWaitEndsAtTheExitOrWithTheContext(t *testing.T) {
	for name, wait := range map[string]func(context.Context, ID) error{"announced": Wait, "polled": pollExit} {
		t.Run(name, func(t *testing.T) {
			_, info := start(t, "")
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			defer cancel()
			if err := wait(ctx, info.ID); !errors.Is(err, context.DeadlineExceeded) {
				t.Fatalf("while it runs: %v", err)
			}
			go func() { _ = Signal(info.ID, syscall.SIGKILL) }()
			if err := wait(t.Context(), info.ID); err != nil || Alive(info.ID) {
				t.Fatalf("as a zombie: %v, alive %v", err, Alive(info.ID))
			}
		})
	}
}

func TestFindsWhoHasATerminal(t *testing.T) {
	master, slave, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer master.Close()
	defer slave.Close()
	cmd := exec.Command("cat")
	cmd.Stdin, cmd.SysProcAttr = slave, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = cmd.Process.Kill(); _ = cmd.Wait() }()

	pgid, err := Foreground(master)
	leader, _ := Lookup(cmd.Process.Pid)
	device, _ := Device(slave.Name())
	if err != nil || pgid != cmd.Process.Pid || leader.Group != pgid || leader.TTY != device || device == 0 {
		t.Errorf("group %d (%v) = %+v; want pid %d on device %d", pgid, err, leader, cmd.Process.Pid, device)
	}
}
