//go:build compat

package compat

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/pane/posix"
)

const (
	baselineCommit = "c09cfce2d7ab"
	repository     = "../../.."
)

func TestMain(m *testing.M) { rig.Main(m) }

// What each part expects is read from the baseline's own binary, docs and source,
// so that an addition passes and a removal fails.
func TestBaseline(t *testing.T) {
	b := buildBaseline(t)
	for name, part := range map[string]func(*testing.T){
		"data opens whole after a crash": b.dataOpensAfterACrash,
		"data opens whole after quit":    b.dataOpensAfterQuit,
		"installed hooks are recognised": b.installedHooksAreRecognised,
		"restart upgrades its server":    b.restartUpgradesTheServer,
		"JSON fields":                    b.jsonFieldsRemain,
		"commands and flags":             b.commandsAndFlagsRemain,
		"scripts":                        b.scriptsRun,
		"config keys":                    b.configKeysRemain,
		"default keys":                   b.defaultKeysRemain,
		"variables in a pane":            b.paneVariablesRemain,
		"Go names":                       b.goNamesRemain,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			part(t)
		})
	}
}

// baseline is the commit that the promises were made at, unpacked and built.
type baseline struct{ source, binary string }

func buildBaseline(t *testing.T) baseline {
	if _, err := os.Stat(filepath.Join(repository, ".git")); err != nil {
		t.Skipf("this copy has no git history to build commit %s from", baselineCommit)
	}
	if out, err := exec.Command("git", "cat-file", "-e", baselineCommit+"^{commit}").CombinedOutput(); err != nil {
		giveUp := t.Skipf
		if os.Getenv("CI") == "true" {
			giveUp = t.Fatalf
		}
		giveUp("git cannot read commit %s: %v; in a shallow clone, run `git fetch --unshallow`\n%s", baselineCommit, err, out)
	}
	b := baseline{source: t.TempDir(), binary: filepath.Join(t.TempDir(), "paneward")}
	archive := filepath.Join(t.TempDir(), "source.tar")
	run(t, repository, "git", "archive", "--output", archive, baselineCommit)
	run(t, b.source, "tar", "-xf", archive)
	run(t, b.source, "go", "build", "-buildvcs=false", "-o", b.binary, ".")
	// As with a real upgrade, the baseline's file is the older one.
	run(t, b.source, "touch", "-t", "202001010000", b.binary)
	return b
}

func run(t *testing.T, dir string, argv ...string) {
	t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%q: %v\n%s", argv, err, out)
	}
}

// machine has the baseline installed. InstallPaneward upgrades it.
func (b baseline) machine(t *testing.T) *rig.Machine {
	t.Helper()
	m := rig.New(t)
	m.Uninstall("paneward")
	m.Sh("cp -p " + posix.Quote(b.binary) + " " + posix.Quote(filepath.Join(m.Bin, "paneward")))
	return m
}
