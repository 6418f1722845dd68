package proc

import (
	"encoding/binary"
	"slices"
	"strings"
)

// What macOS answers is decoded here, apart from the system calls, so that tests anywhere can run it.

// parseProcArgs reads kern.procargs2: argc, the executable's path, padding, the arguments and the
// environment, which an empty string ends. For the system's own programs, such as /bin/sh, it has no environment.
func parseProcArgs(data []byte) (argv, env []string, err error) {
	if len(data) < 4 {
		return nil, nil, ErrGone
	}
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	argc := min(int(binary.NativeEndian.Uint32(data)), len(words))
	// A program that sets its title leaves empty strings before the environment.
	env = words[argc:]
	for len(env) > 0 && env[0] == "" {
		env = env[1:]
	}
	if end := slices.Index(env, ""); end >= 0 {
		env = env[:end]
	}
	return words[:argc:argc], env, nil
}

// listPIDs asks with a larger buffer until it is not filled, since proc_listpids cuts its answer short in silence.
func listPIDs(fill func(buf []byte) (int, error)) (pids []int, listed bool) {
	const pidSize = 4
	for room := 64; ; room *= 8 {
		buf := make([]byte, room*pidSize)
		n, err := fill(buf)
		if err != nil {
			return nil, false
		}
		if n == len(buf) {
			continue
		}
		for pid := range slices.Chunk(buf[:n], pidSize) {
			pids = append(pids, int(binary.NativeEndian.Uint32(pid)))
		}
		return pids, true
	}
}
