package server

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
	"github.com/paneward/paneward/restore/survey"
)

// PathVar holds a pane's PATH from before a login shell's rc files replaced it.
const PathVar = "PANEWARD_PATH"

// closeWindow is how soon after the user's typing an exit counts as theirs.
const closeWindow = 2 * time.Second

// program says what a pane is to run. Its functions are called outside Update.
type program struct {
	role role
	argv func(shell string, env []string) []string
	// dir, if set, is asked at the last moment for a better folder than the pane's.
	dir func() string
}

func shellProgram() program {
	return program{role: shellRole, argv: func(shell string, env []string) []string {
		// No login shell has read the profile yet if paneward is standing in for one.
		if runtime.GOOS == "darwin" || filepath.Base(survey.Getenv(env, "SHELL")) == "paneward" {
			return []string{shell, "-l"}
		}
		return []string{shell}
	}}
}

// commandProgram runs argv. An agent that is not on PATH gets a second chance
// with the PATH that the rc files set.
func commandProgram(argv []string) program {
	return program{role: commandRole, argv: func(shell string, env []string) []string {
		if _, found := survey.LookPath(argv[0], env); !found && hooks.Recognize(argv) != nil {
			return throughRCFiles(shell, argv...)
		}
		return argv
	}}
}

// remember keeps a pane's command, to offer it again. A phrase among its
// arguments may be a prompt for an agent that it wraps, so such a command is
// kept only once it has had time to start one.
func (m *model) remember(p *slot, argv []string) {
	if !hooks.MayHoldPrompt(argv) {
		p.command = argv
		return
	}
	epoch := p.epoch
	m.after(patience, func() {
		if p.epoch == epoch && !p.hosted && p.phase == running {
			p.command = argv
			m.changed()
		}
	})
}

// throughRCFiles runs argv in place of a shell that has read all its rc files.
func throughRCFiles(shell string, argv ...string) []string {
	// Outside single quotes these two escapes mean the same to sh and to fish.
	escape := strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`)
	line := "exec"
	for _, arg := range argv {
		line += " '" + escape.Replace(arg) + "'"
	}
	if name := filepath.Base(shell); name == "csh" || name == "tcsh" { // they take -l only alone
		return []string{shell, "-i", "-c", line}
	}
	return []string{shell, "-l", "-i", "-c", line}
}

// start gives a pane a new process, in place of any that it has.
func (m *model) start(p *slot, prog program, done answer) {
	cols, rows := m.sizeOf(p)
	if p.screen != nil {
		p.screen.HangUp()
		p.screen.Terminal().ResetModes()
		p.wake()
	}
	m.giveScreen(p, cols, rows)
	p.epoch++
	p.process, p.phase, p.role, p.problem = nil, running, prog.role, ""
	p.agent, p.hosted, p.claimed, p.typedAt, p.sight.program = agent{}, false, false, time.Time{}, ""
	m.changed()

	epoch, id, dir, host, configured := p.epoch, p.id, cmp.Or(p.dir, m.host.Home), m.host, m.config.Shell
	if p.env != nil {
		host.Env = p.env
	}
	run := m.do
	if prog.role == resumeRole { // it reads its session from disk, where an id just found may not be yet
		run = m.read
	}
	run(func() step {
		if prog.dir != nil {
			dir = prog.dir()
		}
		shell := pane.Shell(configured, host.Env)
		spec := pane.Spec{Argv: prog.argv(shell, host.Env), Dir: dir, Env: m.paneEnv(host, id, shell), Cols: cols, Rows: rows}
		process, tty, err := m.spawn(id, spec)
		return func() {
			switch current := m.has(p) && p.epoch == epoch; {
			case err != nil && current:
				p.phase, p.problem = blocked, err.Error()
				m.changed()
			case current:
				p.dir = dir
				m.attach(p, process, tty)
			case err == nil:
				process.HangUp()
			}
			if err != nil {
				done.fail(err)
				return
			}
			done(wire.Reply{ID: id})
		}
	})
}

func (s services) spawn(id string, spec pane.Spec) (pane.Process, uint64, error) {
	if !survey.IsDir(spec.Dir) {
		return nil, 0, errors.New("folder is missing: " + spec.Dir)
	}
	process, err := s.keeper.Spawn(id, spec)
	if err != nil {
		return nil, 0, err
	}
	tty, _ := proc.Device(process.TTY()) // without it, hooks still name their pane
	return process, tty, nil
}

// pluginFiles keeps panes that start together from writing the same files at once.
var pluginFiles sync.Mutex

func (s services) paneEnv(host hooks.Host, id, shell string) []string {
	// The last entry makes `paneward` work in a pane even if it was never installed.
	path := survey.JoinPaths(cmp.Or(survey.Getenv(host.Env, "PATH"), "/usr/local/bin:/usr/bin:/bin"), filepath.Dir(host.Script))
	env := pane.Environ(host.Env, id, "SHELL="+shell, statedir.EnvVar+"="+s.dir.Path, "PATH="+path, PathVar+"="+path)

	pluginFiles.Lock()
	defer pluginFiles.Unlock()
	env, err := host.PaneEnv(env)
	if err != nil {
		s.log.Warn("agents in a new pane may not report", "pane", id, "error", err)
	}
	return env
}

func (m *model) attach(p *slot, process pane.Process, tty uint64) {
	p.process, p.tty, p.phase = process, tty, running
	p.screen.Attach(process)
	m.leaveNote(p)
	m.changed()
}

// openShell starts a shell, and keeps the keys typed meanwhile for it.
func (m *model) openShell(p *slot) { m.start(p, shellProgram(), ignore) }

// processExited decides what becomes of a pane whose process has ended. Only
// the user closes a pane: at shutdown, panes die before paneward does.
func (m *model) processExited(p *slot, process pane.Process, exit pane.Exit) {
	if !m.has(p) || p.process != process {
		return
	}
	p.process = nil
	owner := p.agent.owner
	switch {
	case p.role == resumeRole:
		m.resumeExited(p, exit)
	case p.hosted && p.role == commandRole, owner.PID == process.ID().PID:
	case p.typedWithin(closeWindow) && !killed(exit) && owner.PID == 0:
		m.closePanes([]*slot{p}, ignore)
		return
	default:
		p.phase, p.problem = exited, fmt.Sprint(exit)
		m.changed()
		return
	}
	if !survey.Alive(owner) && !m.resumePending(owner) {
		m.ownerExited(owner) // while it is still known whether the user was typing
	}
	p.name, p.notice = nameless, ""
	m.openShell(p)
}

// killed reports whether an exit came from outside the pane, whatever the user was doing.
func killed(exit pane.Exit) bool {
	return exit.Signal == syscall.SIGKILL || exit.Signal == syscall.SIGTERM || exit.Signal == syscall.SIGHUP
}

// write types into a pane on the user's behalf.
func (p *slot) write(input []byte) error {
	if p.phase != running || p.screen == nil {
		return fmt.Errorf("pane %s has no process; `paneward focus %[1]s` or its banner starts one", p.id)
	}
	p.typedAt = time.Now()
	if p.hosted && p.role == shellRole && p.agent.owner.PID == 0 { // an agent has come and gone
		p.screen.MendLineMode()
	}
	_, err := p.screen.Write(input)
	return err
}
