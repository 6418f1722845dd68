package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/paneward/paneward/app/build"
	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/app/internal/remote"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/ui/theme"
)

// env is what every command starts from.
type env struct {
	dir    statedir.Dir
	server remote.Server
	home   string
	out    io.Writer
}

func newEnv() (*env, error) {
	dir, err := statedir.Resolve(os.Getenv)
	return &env{dir: dir, server: remote.At(dir.WithKeeper()), home: os.Getenv("HOME"), out: os.Stdout}, err
}

// loadConfig gives the defaults for a bad config; the server and doctor report the mistake.
func loadConfig() config.Config {
	loaded, _ := config.Load(config.Path(os.Getenv))
	return loaded
}

func (e *env) bareHost() hooks.Host {
	return hooks.Host{Home: e.home, StateDir: e.dir.Path, Script: e.dir.HookScript(), Env: os.Environ()}
}

func (e *env) host() hooks.Host {
	host := e.bareHost()
	host.Launchers = config.Launchers(config.Path(os.Getenv), e.dir.Path)
	return host
}

func (e *env) build() wire.Build { return wire.BuildAt(e.dir.Self(), build.Version()) }

func (e *env) read(use func(*journal.Store) error) error {
	store, err := journal.OpenReadOnly(e.dir.Path)
	if err == nil {
		err = errors.Join(use(store), store.Close())
	}
	if errors.Is(err, journal.ErrDamaged) {
		return fmt.Errorf("%w; `paneward` sets it aside and continues from the backup", err)
	}
	return err
}

// sessions lists every session as it stands now, the most recently active first.
func (e *env) sessions() ([]journal.Session, error) {
	return e.observed(func(store *journal.Store) ([]journal.Session, error) { return store.Overlay(survey.Alive) })
}

// observed takes some sessions from the journal, and checks which of their processes still run.
func (e *env) observed(list func(*journal.Store) ([]journal.Session, error)) (sessions []journal.Session, err error) {
	err = e.read(func(store *journal.Store) error {
		sessions, err = list(store)
		return err
	})
	for i, s := range sessions {
		sessions[i] = s.Observed(survey.Alive)
	}
	return sessions, err
}

// folder checks a --cwd, and makes it absolute.
func folder(path string) (string, error) {
	dir, err := filepath.Abs(path)
	if err == nil && !posix.IsDir(dir) {
		err = fmt.Errorf("there is no folder %s; create it or give another --cwd", dir)
	}
	return dir, err
}

// println prints one line: a line break inside it becomes a space.
func (e *env) println(line string) error {
	_, err := fmt.Fprintln(e.out, theme.Plain(line))
	return err
}

func printNotices(notices []string) {
	for _, notice := range notices {
		fmt.Fprintln(os.Stderr, "paneward: "+theme.Plain(notice))
	}
}

// noticesOf ends a command that has nothing to print but the server's notices.
func noticesOf(notices remote.Notices, err error) error {
	printNotices(notices)
	return err
}

// printCreated prints a new thing's id alone on stdout, for scripts.
func (e *env) printCreated(made remote.Created, err error) error {
	if err != nil {
		return err
	}
	printNotices(made.Notices)
	return e.println(made.ID)
}
