package proc

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// tick is the unit of times in /proc, the same on every architecture Go supports.
const tick = 10 * time.Millisecond

var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // without it, start times still tell processes apart
	return strings.TrimSpace(string(id))
})

// bootTime is worked out anew each time because the wall clock can be set.
func bootTime() time.Time {
	var up unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &up)
	return time.Now().Round(0).Add(-time.Duration(up.Nano()))
}

func entry(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// readFile is os.ReadFile in half the system calls. A pane that prints has several read twice a second.
func readFile(path string) ([]byte, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer unix.Close(fd)
	for data := make([]byte, 0, 512); ; data = slices.Grow(data, 1) {
		n, err := unix.Read(fd, data[len(data):cap(data)])
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil {
			return nil, &fs.PathError{Op: "read", Path: path, Err: err}
		}
		if n == 0 {
			return data, nil
		}
		data = data[:len(data)+n]
	}
}

func gone(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ESRCH) {
		return ErrGone
	}
	return err
}

func inspect(pid int) (Info, error) {
	stat, err := readFile(entry(pid, "stat"))
	if err != nil {
		return Info{}, gone(err)
	}
	return parseStat(pid, string(stat))
}

// parseStat reads /proc/PID/stat. The name may hold spaces and brackets, so
// fields are counted from the last bracket.
func parseStat(pid int, stat string) (Info, error) {
	const state, parent, group, session, tty, threads, start = 0, 1, 2, 3, 4, 17, 19
	left, right := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[right+1:])
	if left < 0 || right < left || len(fields) <= start {
		return Info{}, fmt.Errorf("process %d: unexpected status line %q", pid, stat)
	}
	number := func(i int) int64 {
		n, _ := strconv.ParseInt(fields[i], 10, 64)
		return n
	}
	return Info{
		ID:      ID{PID: pid, Start: uint64(number(start)), Boot: Boot()},
		Parent:  int(number(parent)),
		Group:   int(number(group)),
		Session: int(number(session)),
		TTY:     uint64(uint32(number(tty))),
		Name:    stat[left+1 : right],
		Started: bootTime().Add(time.Duration(number(start)) * tick),
		Stopped: fields[state] == "T",
		// A main thread that has ended shows as a zombie, even while other threads still run.
		Zombie: fields[state] == "X" || fields[state] == "Z" && number(threads) <= 1,
	}, nil
}

func inspectAll() []Info {
	names, _ := list("/proc")
	var all []Info
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			if info, err := inspect(pid); err == nil {
				all = append(all, info)
			}
		}
	}
	return all
}

// listsChildren is false on a kernel built without the files that childPIDs reads.
var listsChildren = sync.OnceValue(func() bool { return unix.Access("/proc/thread-self/children", unix.R_OK) == nil })

// childPIDs spares Children a look at every process.
func childPIDs(pid int) (pids []int, listed bool) {
	threads, _ := list(entry(pid, "task")) // a process that has gone has no children
	for _, thread := range threads {
		line, _ := readFile(entry(pid, "task/"+thread+"/children"))
		for word := range strings.FieldsSeq(string(line)) {
			if child, err := strconv.Atoi(word); err == nil {
				pids = append(pids, child)
			}
		}
	}
	return pids, listsChildren()
}

func list(path string) ([]string, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, gone(err)
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}

// Argv returns a process's arguments with their boundaries intact.
func Argv(pid int) ([]string, error) { return readStrings(entry(pid, "cmdline")) }

// Environ returns the environment that a process started with, as KEY=value.
func Environ(pid int) ([]string, error) { return readStrings(entry(pid, "environ")) }

func readStrings(path string) ([]string, error) {
	data, err := readFile(path)
	if err != nil || len(data) == 0 {
		return nil, gone(err)
	}
	return strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00"), nil
}

// Cwd returns a process's working directory, which may have been deleted.
func Cwd(pid int) (string, error) { return readLink(entry(pid, "cwd")) }

// Exe returns the path of a process's executable, which may have been deleted.
func Exe(pid int) (string, error) { return readLink(entry(pid, "exe")) }

func readLink(path string) (string, error) {
	target, err := os.Readlink(path)
	return strings.TrimSuffix(target, " (deleted)"), gone(err)
}

// OpenFiles returns the paths that a process has open; pipes and sockets have none.
func OpenFiles(pid int) ([]string, error) {
	fds, err := list(entry(pid, "fd"))
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, fd := range fds {
		if path, err := readLink(entry(pid, "fd/"+fd)); err == nil && strings.HasPrefix(path, "/") {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func peerOf(socket int) (pid, uid int, err error) {
	cred, err := unix.GetsockoptUcred(socket, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	return int(cred.Pid), int(cred.Uid), nil
}
