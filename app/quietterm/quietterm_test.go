package quietterm_test

import (
	"io"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/creack/pty"
)

// A test binary's imports differ from a program's, so this builds a program.
func TestBubbleTeaAsksASilentTerminalNothingAndTERMComesBack(t *testing.T) {
	program := filepath.Join(t.TempDir(), "program")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, "./testdata/program").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for variable, want := range map[string]string{"TERM=xterm-256color": "xterm-256color true", "TERM=": " true", "OTHER=": " false"} {
		cmd := exec.Command(program)
		cmd.Env = []string{variable}
		master, err := pty.Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := io.ReadAll(master) // ends in an error when the terminal closes
		_ = cmd.Wait()
		_ = master.Close()
		if string(got) != want {
			t.Errorf("with %s the terminal got %q, want %q", variable, got, want)
		}
	}
}
