// Package git works on repositories by running the user's own git, so that their
// filters, hooks and ref storage apply. It knows nothing of panes or tasks.
// A git that fails is always an error: it never reads as "nothing there".
package git

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	"github.com/paneward/paneward/pane/posix"
)

// longestOutput is the most that is read from one git command.
const longestOutput = 64 << 20

var (
	errNoGit   = errors.New("git is not on PATH; install it, or start paneward from a shell that has it")
	errTooLong = fmt.Errorf("its output is over %d MiB; use git itself for this", longestOutput>>20)
)

// Runner runs git in one folder.
type Runner struct {
	dir   string
	env   []string
	input string
}

// In returns a Runner with an environment, less what would point git at another
// repository: paneward may have been started from a git hook.
func In(dir string, env []string) Runner {
	return Runner{dir: dir, env: slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
			"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE"}, name)
	})}
}

// InGitDir is In for a git folder, which needs no checkout.
func InGitDir(gitDir string, env []string) Runner { return In(gitDir, env).with("GIT_DIR=" + gitDir) }

func (r Runner) at(dir string) Runner {
	r.dir = dir
	return r
}

func (r Runner) with(vars ...string) Runner {
	r.env = slices.Concat(r.env, vars)
	return r
}

func (r Runner) feeding(input string) Runner {
	r.input = input
	return r
}

// failure is a git that ran and did not succeed.
type failure struct {
	command, said string
	code          int
}

func (f failure) Error() string {
	return "git " + f.command + ": " + cmp.Or(f.said, fmt.Sprintf("exit code %d", f.code))
}

// saidNo reports whether git gave exit code 1, which many of its commands use for an answer.
func saidNo(err error) bool {
	var f failure
	return errors.As(err, &f) && f.code == 1
}

// output returns what git printed, even if it then failed.
func (r Runner) output(args ...string) (string, error) {
	program, found := posix.LookPath("git", r.env)
	if !found {
		return "", errNoGit
	}
	cmd := exec.Command(program, append([]string{"-C", r.dir}, args...)...)
	// Reading must not take the index's lock from under an agent's own git.
	cmd.Env = slices.Concat(r.env, []string{"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0"})
	var stdout cappedText
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if r.input != "" {
		cmd.Stdin = strings.NewReader(r.input)
	}
	err := cmd.Run()
	var exit *exec.ExitError
	switch {
	case stdout.full:
		return "", fmt.Errorf("git %s: %w", args[0], errTooLong)
	case errors.As(err, &exit):
		err = failure{args[0], strings.TrimSpace(stderr.String()), exit.ExitCode()}
	}
	return stdout.text.String(), err
}

func (r Runner) run(args ...string) error {
	_, err := r.output(args...)
	return err
}

func (r Runner) line(args ...string) (string, error) {
	text, err := r.output(args...)
	return strings.TrimSuffix(text, "\n"), err
}

// list is for a command that was given -z.
func (r Runner) list(args ...string) ([]string, error) {
	text, err := r.output(args...)
	return strings.FieldsFunc(text, func(c rune) bool { return c == 0 }), err
}

type cappedText struct {
	text strings.Builder
	full bool
}

func (c *cappedText) Write(more []byte) (int, error) {
	if c.full = c.text.Len()+len(more) > longestOutput; c.full {
		return 0, io.ErrShortWrite
	}
	return c.text.Write(more)
}
