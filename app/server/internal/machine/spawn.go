package machine

import (
	"cmp"
	"errors"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/paneward/paneward/app/internal/rcfiles"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/posix"
)

// PathVar holds a pane's PATH from before a login shell's rc files replaced it.
const PathVar = "PANEWARD_PATH"

// portVar holds the first of the ports that a pane's dev servers may take.
const portVar = "PANEWARD_PORT"

// Spawn implements Machine.
func (s *System) Spawn(spec Spec) (pane.Process, error) {
	if !posix.IsDir(spec.Dir) {
		return nil, errors.New("folder is missing: " + spec.Dir)
	}
	shell := pane.Shell(spec.Shell, spec.Host.Env)
	argv, env := shellArgv(shell, spec.Host.Env), s.environ(spec, shell)
	switch spec.Role {
	case Resume: // the agent needs all that the pane's shell would give it
		command := []string{s.dir.Self(), "restore", spec.Session.Agent, spec.Session.ID}
		if spec.Anyway {
			command = append(command, "--anyway")
		}
		if spec.Login {
			argv = []string{shell, "-l"}
		}
		argv, env = rcfiles.Entry{Shell: argv, Env: env, Dir: spec.Dir, Command: command}.Prepare(s.dir.Path)
	case Command:
		if spec.RCFiles {
			command := append([]string{s.dir.Self(), rcfiles.ExecCommand}, spec.Command...)
			argv, env = rcfiles.Entry{Shell: argv, Env: env, Dir: spec.Dir, Command: command}.Prepare(s.dir.Path)
			break
		}
		argv = spec.Command
		// An agent that is not on PATH may be on the one that the rc files set.
		if _, found := posix.LookPath(argv[0], spec.Host.Env); !found && hooks.Namesake(argv) != nil {
			argv = throughRCFiles(shell, argv...)
		}
	}
	return s.keeper.Spawn(spec.KeeperName(), pane.Spec{Argv: argv, Dir: spec.Dir, Env: env, Cols: spec.Cols, Rows: spec.Rows,
		CellWidth: spec.CellWidth, CellHeight: spec.CellHeight})
}

func shellArgv(shell string, env []string) []string {
	// No login shell has read the profile yet if paneward is standing in for one.
	if runtime.GOOS == "darwin" || filepath.Base(posix.Getenv(env, "SHELL")) == "paneward" {
		return []string{shell, "-l"}
	}
	return []string{shell}
}

// throughRCFiles runs argv in place of a shell that has read all its rc files.
func throughRCFiles(shell string, argv ...string) []string {
	line := "exec"
	for _, arg := range argv {
		line += " " + posix.Quote(arg)
	}
	if name := filepath.Base(shell); name == "csh" || name == "tcsh" { // they take -l only alone
		return []string{shell, "-i", "-c", line}
	}
	return []string{shell, "-l", "-i", "-c", line}
}

func (s *System) environ(spec Spec, shell string) []string {
	host := spec.Host
	// The last entry makes `paneward` work in a pane even if it was never installed.
	path := posix.JoinPaths(cmp.Or(posix.Getenv(host.Env, "PATH"), "/usr/local/bin:/usr/bin:/bin"), filepath.Dir(host.Script))
	id, ours := spec.Pane, []string{"SHELL=" + shell, statedir.EnvVar + "=" + s.dir.Path, "PATH=" + path, PathVar + "=" + path}
	ours = append(ours, portVar+"="+strconv.Itoa(s.tasks.Port(spec.Dir)))
	if spec.From != "" { // a popup or background command is in no layout, so it gets no pane id, and `paneward` in it acts on the focused pane
		id, ours = "", append(ours, pane.FromVar+"="+spec.From)
	}
	env := pane.Environ(s.sshAgent.PaneEnv(host.Env), id, ours...)
	env, err := host.PaneEnv(env)
	if err != nil {
		s.log.Warn("agents in a new pane may not report", "pane", spec.Pane, "error", err)
	}
	return env
}
