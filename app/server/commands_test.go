package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestACommandIsSavedUnlessItMayStartAnAgentOrHoldASecret(t *testing.T) {
	const atOnce, later, never = "at once", "later", "never"
	for line, want := range map[string]string{
		"tail|-f|./codex":                    atOnce,
		"sh|-c|tail -f ./codex":              atOnce,
		"make|-C|src/claude|test":            atOnce,
		"tail|-F|logs/codex":                 later, // there is no such file yet
		"journalctl|-fu|codex":               later,
		"timeout|600|bin/claude|fix the bug": never,
		"sh|-c|sleep 60; codex hello":        never,
		"claude|hello":                       never,
		"env|PGPASSWORD=x|psql":              never,
		"mysql|-pSECRET":                     never,
	} {
		t.Run(line, func(t *testing.T) {
			atDesk(t, func(d *desk) {
				d.check(os.MkdirAll(filepath.Join(d.home, "src", "claude"), 0o700))
				d.check(os.Mkdir(filepath.Join(d.home, "bin"), 0o700))
				d.check(os.WriteFile(filepath.Join(d.home, "bin", "claude"), nil, 0o700))
				d.check(os.WriteFile(filepath.Join(d.home, "codex"), nil, 0o600))
				d.newWorkspace(strings.Split(line, "|")...)
				got := never
				for _, when := range []string{atOnce, later} {
					d.pass(4 * time.Second)
					if got == never && strings.Join(d.saved().Panes[0].Command, "|") == line {
						got = when
					}
				}
				if got != want {
					d.t.Errorf("it is saved %s, want %s", got, want)
				}
			})
		})
	}
}
