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
	"github.com/paneward/paneward/snapshot/tomlfile"
)

const lastGoodFile = "last-config.json"

// lastGood is the part of a config that outlasts a mistake in it, as the default would do harm. An agent
// would be recorded for good as a direct launch, and conversations stored against the user's wish.
type lastGood struct {
	Launchers         []hooks.Launcher `json:"launchers,omitempty"`
	NoKeptTranscripts bool             `json:"no_kept_transcripts,omitempty"`
}

// LoadRemembering is Load, except that the launchers and keep_transcripts of
// the last good file outlast a mistake in it, by a copy in stateDir.
func LoadRemembering(path, stateDir string) (Config, error) {
	c, problem := Load(path)
	file := filepath.Join(stateDir, lastGoodFile)
	if problem != nil {
		var last lastGood
		kept, _ := tomlfile.Read(file)
		_ = json.Unmarshal(kept, &last) // with no copy the defaults hold
		c.Launchers, c.NoKeptTranscripts = last.Launchers, last.NoKeptTranscripts
		return c, problem
	}
	remember(file, lastGood{slices.Clone(c.Launchers), c.NoKeptTranscripts})
	return c, nil
}

// Launchers are those of LoadRemembering. Every hook needs them while its agent waits, and most
// people have none, so a file that neither names any nor has a last good copy is not parsed.
func Launchers(path, stateDir string) []hooks.Launcher {
	data, _ := tomlfile.Read(path) // an unreadable file has the copy's, or none
	if _, err := os.Stat(filepath.Join(stateDir, lastGoodFile)); err != nil && !bytes.Contains(tomlfile.Clean(data), []byte("launchers")) {
		return nil
	}
	c, _ := LoadRemembering(path, stateDir) // a mistake has its own notice
	return c.Launchers
}

// remember writes only what has changed, as hooks come here too. A failure costs only the fallback.
func remember(file string, last lastGood) {
	if len(last.Launchers) == 0 && !last.NoKeptTranscripts {
		_ = os.Remove(file)
		return
	}
	for i, l := range last.Launchers {
		last.Launchers[i].ResumePrefix = l.StorablePrefix()
	}
	want, _ := json.Marshal(last) // strings always marshal
	if have, _ := tomlfile.Read(file); !bytes.Equal(have, want) {
		_ = posix.Replace(file, file+"."+rand.Text(), func(draft string) error { return os.WriteFile(draft, want, 0o600) })
	}
}
