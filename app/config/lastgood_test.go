package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheLastGoodLaunchersOutlastAMistakeButNotTheirRemoval(t *testing.T) {
	const declared = "[[launchers]]\nname = \"r\"\nagent = \"claude\"\nexecutables = [\"r\"]\nresume_prefix = [\"r\", \"--token=HUSH\"]\n"
	state := t.TempDir()
	path := filepath.Join(t.TempDir(), "config.toml")
	for _, step := range []struct {
		text      string
		launchers int
		mistaken  bool
	}{{"[", 0, true}, {declared, 1, false}, {"histroy = 5\n" + declared, 1, true}, {"[", 1, true}, {"", 0, false}, {"[", 0, true}} {
		if err := os.WriteFile(path, []byte(step.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := Launchers(path, state); len(got) != step.launchers {
			t.Errorf("%q gave a hook %+v", step.text, got)
		}
		if c, err := LoadRemembering(path, state); len(c.Launchers) != step.launchers || (err != nil) != step.mistaken {
			t.Errorf("%q gave %+v, %v", step.text, c.Launchers, err)
		}
		if kept, _ := os.ReadFile(filepath.Join(state, "last-config.json")); strings.Contains(string(kept), "HUSH") {
			t.Errorf("a secret is stored: %s", kept)
		}
	}
}

func TestAMistakeDoesNotTurnTheKeepingOfTranscriptsBackOn(t *testing.T) {
	const off = "[recovery]\nkeep_transcripts = false\n"
	state := t.TempDir()
	path := filepath.Join(t.TempDir(), "config.toml")
	for _, step := range []struct {
		text string
		off  bool
	}{{off, true}, {"histroy = 5\n" + off, true}, {"", false}, {"[", false}} {
		if err := os.WriteFile(path, []byte(step.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if c, _ := LoadRemembering(path, state); c.NoKeptTranscripts != step.off {
			t.Errorf("after %q keeping is off: %v", step.text, c.NoKeptTranscripts)
		}
	}
}
