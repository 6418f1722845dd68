package rig

import "golang.org/x/sys/unix"

// LimitServersFiles makes the server's writes fail as on a full disk, until lift is called.
func (m *Machine) LimitServersFiles() (lift func()) {
	m.t.Helper()
	var old unix.Rlimit
	server := m.ServerPID()
	if err := unix.Prlimit(server, unix.RLIMIT_FSIZE, nil, &old); err != nil {
		m.t.Skipf("cannot limit the server's files: %v", err)
	}
	set := func(limit unix.Rlimit) { check(m.t, unix.Prlimit(server, unix.RLIMIT_FSIZE, &limit, nil)) }
	set(unix.Rlimit{Max: old.Max})
	return func() { set(old) }
}
