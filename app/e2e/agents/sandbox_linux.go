//go:build agents

package agents

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/paneward/paneward/app/e2e/rig"
)

// The test program runs three times over, each inside the last:
//
//	outside  builds, then makes the user, network, mount and PID namespaces
//	init     sets them up, and as process 1 collects orphans
//	tests    runs with loopback for a network, as an ordinary user
//
// When init ends, the kernel ends whatever the tests left running.
const stageVar = "PANEWARD_TEST_STAGE"

const (
	userID = 1000
	// setUpFailed is init's exit code when it never got to the tests.
	setUpFailed = 125
)

// sandboxed runs tests in the innermost stage, and returns their exit code.
func sandboxed(asRoot bool, tests func()) (int, error) {
	switch os.Getenv(stageVar) {
	case "tests":
		if err := checkIsolated(); err != nil {
			return 1, err
		}
		tests()
		return 0, nil
	case "init":
		if err := setUp(); err != nil {
			return setUpFailed, err
		}
		return superviseTests()
	}
	var err error
	code := rig.WithBuildDir(func() (code int) {
		rig.Prebuild()
		code, err = enter(!asRoot)
		if err != nil && !asRoot && os.Getuid() == 0 {
			code, err = enter(false)
		}
		return code
	})
	if err != nil {
		err = fmt.Errorf("real agents run only in a network namespace of their own, and none could be made: %w; "+
			"run as root, or allow unprivileged user namespaces", err)
	}
	return code, err
}

func stage(name string) *exec.Cmd {
	cmd := exec.Command("/proc/self/exe", os.Args[1:]...)
	cmd.Env = append(os.Environ(), stageVar+"="+name)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

// enter runs init. Root needs no user namespace, but prefers one, because
// agents refuse some flags to root.
func enter(userNamespace bool) (int, error) {
	runtime.LockOSThread() // Pdeathsig follows the thread
	cmd := stage("init")
	attr := &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET | unix.CLONE_NEWNS | unix.CLONE_NEWPID, Pdeathsig: syscall.SIGKILL}
	if userNamespace {
		attr.Cloneflags |= unix.CLONE_NEWUSER
		attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: userID, HostID: os.Getuid(), Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: userID, HostID: os.Getgid(), Size: 1}}
		attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN}
	}
	cmd.SysProcAttr = attr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() != setUpFailed {
		return 1, nil
	}
	if err != nil {
		return 1, err
	}
	return 0, nil
}

func setUp() error {
	if os.Getpid() != 1 {
		return errors.New(stageVar + " is set outside the sandbox; unset it")
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("make mounts private: %w", err)
	}
	if err := unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return fmt.Errorf("mount /proc: %w", err)
	}
	// Agents read these whatever HOME is, and the host's are not ours to use.
	for _, dir := range []string{"/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/opencode", "/etc/qwen-code", "/etc/grok", "/etc/kilo"} {
		if err := unix.Mount("tmpfs", dir, "tmpfs", 0, ""); err != nil && !errors.Is(err, unix.ENOENT) {
			return fmt.Errorf("hide %s: %w", dir, err)
		}
	}
	return errors.Join(replaceUsers(), raiseLoopback())
}

// replaceUsers keeps an agent that looks its user up from finding a real home.
func replaceUsers() error {
	passwd, err := os.CreateTemp("", "pw-passwd-")
	if err != nil {
		return err
	}
	defer os.Remove(passwd.Name())
	defer passwd.Close()
	if _, err := fmt.Fprintf(passwd, "root:x:0:0::/nonexistent:/bin/sh\ndev:x:%d:%[1]d::/nonexistent:/bin/sh\n", userID); err != nil {
		return err
	}
	return os.NewSyscallError("mount /etc/passwd", unix.Mount(passwd.Name(), "/etc/passwd", "", unix.MS_BIND, ""))
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return os.NewSyscallError("socket", err)
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return os.NewSyscallError("raise loopback", unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request))
}

func superviseTests() (int, error) {
	runtime.LockOSThread() // capabilities belong to a thread
	if err := unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0); err != nil {
		return setUpFailed, fmt.Errorf("drop capabilities: %w", err)
	}
	tests := stage("tests")
	if err := tests.Start(); err != nil {
		return setUpFailed, err
	}
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(-1, &status, 0, nil)
		if err != nil && !errors.Is(err, unix.EINTR) {
			return 1, err
		}
		if pid == tests.Process.Pid {
			return status.ExitStatus(), nil
		}
	}
}

// checkIsolated trusts the kernel's word over the environment's.
func checkIsolated() error {
	links, err := net.Interfaces()
	for _, link := range links {
		if link.Flags&net.FlagUp != 0 && link.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the network interface %s is up, so this is no sandbox; unset %s", link.Name, stageVar)
		}
	}
	return err
}
