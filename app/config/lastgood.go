package config

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/posix"
)

// LoadRemembering is Load, except that the launchers of the last good file
// outlast a mistake in it, by a copy in stateDir. An agent that is started
// meanwhile would otherwise be recorded for good as a direct launch.
func LoadRemembering(path, stateDir string) (Config, error) {
	c, problem := Load(path)
	file := filepath.Join(stateDir, "launchers.json")
	if problem != nil {
		kept, _ := read(file)
		_ = json.Unmarshal(kept, &c.Launchers) // with no copy there are none
		return c, problem
	}
	remember(file, c.Launchers)
	return c, nil
}

// remember writes only what has changed, as every hook comes here. A failure costs only the fallback.
func remember(file string, launchers []hooks.Launcher) {
	if len(launchers) == 0 {
		_ = os.Remove(file)
		return
	}
	launchers = slices.Clone(launchers)
	for i, l := range launchers {
		launchers[i].ResumePrefix = l.StorablePrefix()
	}
	want, _ := json.Marshal(launchers) // strings always marshal
	if have, _ := read(file); !bytes.Equal(have, want) {
		_ = posix.Replace(file, file+"."+rand.Text(), func(draft string) error { return os.WriteFile(draft, want, 0o600) })
	}
}
