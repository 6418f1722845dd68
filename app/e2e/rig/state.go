package rig

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// RemoveState removes what a pattern matches in the state folder; "." is the folder itself.
func (m *Machine) RemoveState(pattern string) {
	m.t.Helper()
	for _, path := range must(filepath.Glob(filepath.Join(m.State().Path, pattern)))(m.t) {
		// On a busy machine the server may put a file back before the last one has gone.
		if err := os.RemoveAll(path); !errors.Is(err, syscall.ENOTEMPTY) {
			check(m.t, err)
		}
	}
}
