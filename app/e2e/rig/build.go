package rig

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

const (
	module = "github.com/paneward/paneward"
	// buildVar hands the folder of built programs to a test program that this one starts.
	buildVar = "PANEWARD_TEST_BUILD"
	// binaryVar names a paneward to test in place of a fresh build, such as a release.
	binaryVar = "PANEWARD_TEST_BINARY"
)

// Main runs a package's tests and removes the programs that they built. Call
// it from TestMain.
func Main(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == orphanCommand {
		orphan(os.Args[2:])
	}
	raiseParallelism()
	os.Exit(WithBuildDir(m.Run))
}

// raiseParallelism changes the default of -parallel. A test spends most of its time
// waiting, for a save or a poll, so one test for each core would leave the cores idle.
func raiseParallelism() {
	if withRaceDetector() {
		return // it keeps the cores busy by itself, and a hook that is starved gives up after 900 ms
	}
	_ = flag.Set("test.parallel", strconv.Itoa(3*runtime.GOMAXPROCS(0))) // m.Run parses the command line after this
}

// WithBuildDir provides a folder for built programs while run runs, to this
// process and its children.
func WithBuildDir(run func() int) int {
	if os.Getenv(buildVar) != "" {
		return run()
	}
	dir, err := os.MkdirTemp(scratchRoot, "pw-build-")
	if err == nil {
		defer os.RemoveAll(dir)
		err = os.Setenv(buildVar, dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return run()
}

// Prebuild builds now what would be built on first use, for a caller that is
// about to lose the network. A failure comes up again in the test that it affects.
func Prebuild() {
	_, _ = buildPaneward()
	_, _ = buildStandIn()
}

var (
	buildStandIn  = sync.OnceValues(func() (string, error) { return build("standin", module+"/app/e2e/standin") })
	buildPaneward = sync.OnceValues(func() (string, error) {
		if given := os.Getenv(binaryVar); given != "" {
			return given, nil
		}
		if withRaceDetector() {
			return build("paneward", "-race", module)
		}
		return build("paneward", module)
	})
)

func withRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func build(name string, args ...string) (string, error) {
	dir := os.Getenv(buildVar)
	if dir == "" {
		return "", fmt.Errorf("cannot build %s: call rig.Main from TestMain", name)
	}
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := noteSources(); err != nil {
		return "", err
	}
	out, err := exec.Command("go", append([]string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", path}, args...)...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", name, err, out)
	}
	return path, nil
}

// noteSources lists every folder of the module. go test watches what a test
// opens, and would otherwise reuse a result after the program had changed.
func noteSources() error {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return fmt.Errorf("find the module: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(goMod)))
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path != root && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		return nil
	})
}
