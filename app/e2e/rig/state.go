package rig

import (
	"os"
	"path/filepath"
)

// RemoveState removes what a pattern matches in the state folder; "." is the folder itself.
func (m *Machine) RemoveState(pattern string) {
	m.t.Helper()
	for _, path := range must(filepath.Glob(filepath.Join(m.State().Path, pattern)))(m.t) {
		// On a busy machine the server may put a file back before the last one has gone.
		Eventually(m.t, "the removal of "+path, func() bool { return os.RemoveAll(path) == nil })
	}
}
