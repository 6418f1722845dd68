package login

import (
	"crypto/rand"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane/posix"
)

const sshAgentVar = "SSH_AUTH_SOCK"

// SSHAgent keeps a link pointed at the ssh agent of the newest attached terminal
// that has one. Panes get the link, since a running program's variables cannot
// be changed. Its methods wait, and are safe to call at the same time.
type SSHAgent struct {
	dir statedir.Dir
	log *slog.Logger

	mu       sync.Mutex
	attached []*attached // the newest last
	last     string      // where the link was last known to point
}

// attached is one terminal's agent.
type attached struct {
	socket string
	since  time.Time
}

// NewSSHAgent leaves the link as the last server did.
func NewSSHAgent(dir statedir.Dir, log *slog.Logger) *SSHAgent {
	return &SSHAgent{dir: dir, log: log}
}

// Attach follows a terminal's agent until detach is called.
func (a *SSHAgent) Attach(hello wire.Hello) (detach func()) {
	this := &attached{realSocket(hello.Env), hello.Since}
	a.mu.Lock()
	defer a.mu.Unlock()
	at := len(a.attached)
	for at > 0 && hello.Predates(a.attached[at-1].since) {
		at--
	}
	a.attached = slices.Insert(a.attached, at, this)
	a.follow()
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.attached = slices.DeleteFunc(a.attached, func(other *attached) bool { return other == this })
		a.follow()
	}
}

// PaneEnv gives a pane's environment the link. With no agent it changes nothing:
// many rc files start one of their own if the variable is not set.
func (a *SSHAgent) PaneEnv(env []string) []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	link, err := a.dir.SSHAgentLink()
	if err != nil {
		a.log.Warn("a new pane will keep this login's ssh agent", "error", err)
		return env
	}
	// A server that a command started has no terminal, and only its own environment to go by.
	if !listens(link) && !a.follow() && !a.pointAt(realSocket(env)) {
		return env
	}
	return append(slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, sshAgentVar+"=") }), sshAgentVar+"="+link)
}

// Renew makes the link again if it has been removed, since running panes know no other way to an agent.
func (a *SSHAgent) Renew() {
	a.mu.Lock()
	defer a.mu.Unlock()
	link, _ := a.dir.SSHAgentLink() // pointAt says why there is none
	if target, err := os.Readlink(link); err == nil {
		a.last = target
	} else if !a.follow() {
		a.pointAt(a.last)
	}
}

// follow leaves the link alone if no terminal has an agent: the last one's may outlast it.
func (a *SSHAgent) follow() bool {
	for _, terminal := range slices.Backward(a.attached) {
		if a.pointAt(terminal.socket) {
			return true
		}
	}
	return false
}

func (a *SSHAgent) pointAt(socket string) bool {
	if !listens(socket) {
		return false
	}
	link, err := a.dir.SSHAgentLink()
	if err == nil {
		err = relink(link, socket)
	}
	if err != nil {
		a.log.Warn("the panes cannot follow this login's ssh agent", "error", err)
	}
	a.last = socket
	return err == nil
}

// relink never leaves a moment with no link, in which a pane's ssh would fail.
func relink(link, target string) error {
	if now, _ := os.Readlink(link); now == target {
		return nil
	}
	draft := link + "." + rand.Text()
	defer os.Remove(draft)
	if err := os.Symlink(target, draft); err != nil {
		return err
	}
	return os.Rename(draft, link)
}

// realSocket resolves every link, as one may lead back to ours: a terminal may have been opened from a pane.
func realSocket(env []string) string {
	path := posix.Getenv(env, sshAgentVar)
	if !filepath.IsAbs(path) {
		return ""
	}
	path, _ = filepath.EvalSymlinks(path) // it is empty if there is no such file
	return path
}

// listens connects, since an agent that was killed leaves its socket behind.
func listens(socket string) bool {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: socket}) // net.Dial would link in a DNS client
	return err == nil && conn.Close() == nil
}
