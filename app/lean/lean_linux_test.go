package lean_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/paneward/paneward/app/lean"
)

// A test binary's imports differ from a program's, so this builds a program.
func TestNoClipboardIsSearchedForAndOnlyTheIdleProcessesLoseProcessors(t *testing.T) {
	lean.RestorePath()
	bin := t.TempDir()
	program := filepath.Join(bin, "program")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, "./testdata/program").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if err := os.Symlink(program, filepath.Join(bin, "xclip")); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args           []string
		variable, want string
	}{
		{nil, "PATH=" + bin, "processors=1 clipboard=false path=" + bin + ",true"},
		{[]string{"keeper"}, "PATH=", "processors=1 clipboard=false path=,true"},
		{[]string{"hook", "claude"}, "OTHER=", "processors=1 clipboard=false path=,false"},
		{[]string{"server"}, "PATH=" + bin, "processors=3 clipboard=false path=" + bin + ",true"},
		{[]string{"search", "hook"}, "OTHER=", "processors=3 clipboard=false path=,false"},
	} {
		cmd := exec.Command(program, c.args...)
		cmd.Env = []string{"GOMAXPROCS=3", c.variable}
		if got, err := cmd.Output(); err != nil || string(got) != c.want {
			t.Errorf("%q with %s gave %q and %v, want %q", c.args, c.variable, got, err, c.want)
		}
	}
}
