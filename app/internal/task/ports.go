package task

import (
	"errors"
	"net"
	"path/filepath"
	"slices"
	"syscall"
)

const (
	sharedPort          = 4000 // of every folder that is no task's
	firstPort, lastPort = 4010, 9999
	portsEach           = 10
)

// freePorts finds a block that no task has, so that an archived one gets its own back, and that nothing listens on.
func freePorts(others []Task) (int, error) {
	for port := firstPort; port+portsEach-1 <= lastPort; port += portsEach {
		if !slices.ContainsFunc(others, func(t Task) bool { return t.Port == port }) && !anyInUse(port) {
			return port, nil
		}
	}
	return 0, errors.New("no block of ports is free; `paneward task delete` frees those of an archived task")
}

func anyInUse(first int) bool {
	for port := first; port < first+portsEach; port++ {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
		if err == nil {
			_ = listener.Close()
		} else if errors.Is(err, syscall.EADDRINUSE) {
			return true
		}
	}
	return false
}

// Port is the first of the block for a pane that starts in a folder.
func (s Store) Port(dir string) int {
	dir, _ = filepath.EvalSymlinks(dir)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if t, _ := s.At(dir); t.Port != 0 {
			return t.Port
		}
	}
	return sharedPort
}
