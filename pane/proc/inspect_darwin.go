package proc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// From <sys/proc.h> and <sys/proc_info.h>.
const (
	stateStopped = 4
	stateZombie  = 5

	callListPIDs, callPID, callFD = 1, 2, 3

	parentOnly = 6 // PROC_PPID_ONLY

	pidListFDs, pidVnodePaths, pidPath = 1, 9, 11
	fdVnodePath                        = 2
	fdTypeVnode                        = 1

	fdEntrySize, fileInfoSize, vnodeInfoSize, pathSize = 8, 24, 152, 1024
)

var bootID = sync.OnceValue(func() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid") // without it, start times still tell processes apart
	return id
})

func inspect(pid int) (Info, error) {
	if pid <= 0 {
		return Info{}, ErrGone
	}
	found, err := unix.SysctlKinfoProcSlice("kern.proc.pid", pid)
	if err != nil || len(found) == 0 {
		return Info{}, ErrGone
	}
	return describe(&found[0]), nil
}

func inspectAll() []Info {
	found, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	all := make([]Info, len(found))
	for i := range found {
		all[i] = describe(&found[i])
	}
	return all
}

func describe(k *unix.KinfoProc) Info {
	pid := int(k.Proc.P_pid)
	started := time.Unix(k.Proc.P_starttime.Unix())
	session, _ := unix.Getsid(pid)
	info := Info{
		ID:      ID{PID: pid, Start: uint64(started.UnixMicro()), Boot: Boot()},
		Parent:  int(k.Eproc.Ppid),
		Group:   int(k.Eproc.Pgid),
		Session: session,
		Name:    unix.ByteSliceToString(k.Proc.P_comm[:]),
		Started: started,
		Stopped: k.Proc.P_stat == stateStopped,
		Zombie:  k.Proc.P_stat == stateZombie,
	}
	if k.Eproc.Tdev != -1 {
		info.TTY = uint64(k.Eproc.Tdev)
	}
	return info
}

// Argv returns a process's arguments with their boundaries intact.
func Argv(pid int) ([]string, error) {
	argv, _, err := startStrings(pid)
	return argv, err
}

// Environ returns the environment that a process started with, as KEY=value.
// It is empty for one whose environment the system hides.
func Environ(pid int) ([]string, error) {
	_, env, err := startStrings(pid)
	return env, err
}

func startStrings(pid int) (argv, env []string, err error) {
	data, _ := unix.SysctlRaw("kern.procargs2", pid) // with none, the process has gone
	return parseProcArgs(data)
}

// procInfo is the system call behind libproc, which itself would need cgo.
func procInfo(call, pid, flavor, arg int, buf []byte) (int, error) {
	n, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, uintptr(call), uintptr(pid), uintptr(flavor), uintptr(arg),
		uintptr(unsafe.Pointer(unsafe.SliceData(buf))), uintptr(len(buf)))
	switch {
	case errors.Is(errno, unix.ESRCH):
		return 0, ErrGone
	case errno != 0:
		return 0, fmt.Errorf("inspect process %d: %w", pid, errno)
	}
	return int(n), nil
}

// Cwd returns a process's working directory, which may have been deleted.
func Cwd(pid int) (string, error) {
	buf := make([]byte, 2*(vnodeInfoSize+pathSize)) // the working directory, then the root
	_, err := procInfo(callPID, pid, pidVnodePaths, 0, buf)
	return unix.ByteSliceToString(buf[vnodeInfoSize:]), err
}

// Exe returns the path of a process's executable.
func Exe(pid int) (string, error) {
	buf := make([]byte, 4*pathSize)
	_, err := procInfo(callPID, pid, pidPath, 0, buf)
	return unix.ByteSliceToString(buf), err
}

// OpenFiles returns the paths that a process has open; pipes and sockets have none.
func OpenFiles(pid int) ([]string, error) {
	size, err := procInfo(callPID, pid, pidListFDs, 0, nil)
	if err != nil {
		return nil, err
	}
	fds := make([]byte, size)
	size, err = procInfo(callPID, pid, pidListFDs, 0, fds)
	if err != nil {
		return nil, err
	}
	var paths []string
	buf := make([]byte, fileInfoSize+vnodeInfoSize+pathSize)
	for fd := range slices.Chunk(fds[:size], fdEntrySize) {
		if binary.NativeEndian.Uint32(fd[4:]) != fdTypeVnode {
			continue
		}
		if _, err := procInfo(callFD, pid, fdVnodePath, int(binary.NativeEndian.Uint32(fd)), buf); err == nil {
			paths = append(paths, unix.ByteSliceToString(buf[fileInfoSize+vnodeInfoSize:]))
		}
	}
	return paths, nil
}

// childPIDs spares Children a look at every process.
func childPIDs(pid int) (pids []int, listed bool) {
	return listPIDs(func(buf []byte) (int, error) { return procInfo(callListPIDs, parentOnly, pid, 0, buf) })
}

func peerOf(socket int) (pid, uid int, err error) {
	cred, err := unix.GetsockoptXucred(socket, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	pid, err = unix.GetsockoptInt(socket, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	return pid, int(cred.Uid), err
}
