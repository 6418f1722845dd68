package login

import (
	"os"
	"strconv"
	"strings"

	"github.com/paneward/paneward/pane/posix"
)

// Session is the launchd session that a process runs in, and hands to all its children.
// It is empty if unknown, as where there is no launchd.
type Session string

// The sessions that matter. Any other has no desktop, and so no unlocked keychain.
const (
	Desktop Session = "Aqua"
	// Ended is one whose user has logged out. It can no longer look up users or hosts.
	Ended Session = "ended"
)

// HasLaunchd reports whether sessions are worth asking about.
func HasLaunchd(env []string) bool {
	_, found := posix.LookPath("launchctl", env)
	return found
}

// OwnSession is that of this process.
func OwnSession() Session {
	name, err := ask(os.Environ(), "launchctl", "managername")
	if err != nil && strings.Contains(err.Error(), "Could not get manager name") {
		return Ended
	}
	return Session(name)
}

// Trouble says what the panes lack in this session for a user who logged in with env, if a new keeper would have it.
func (s Session) Trouble(env []string) string {
	switch {
	case s == Ended:
		return "belong to a login that has ended, so they cannot reach DNS or the keychain"
	case s != "" && s != Desktop && !OverSSH(env):
		return "were started outside this desktop, so they cannot reach its keychain"
	}
	return ""
}

// Logout is what systemd does to a process when its user logs out.
type Logout struct {
	// Known is false where logind does not manage the process.
	Known bool
	// Ends says when the process is ended, and is empty if it is not.
	Ends string
}

// AtLogout asks logind about a process, given the text of its /proc/PID/cgroup.
func AtLogout(env []string, cgroup string) Logout {
	switch {
	case strings.Contains(cgroup, "/user@"):
		linger, err := ask(env, "loginctl", "show-user", strconv.Itoa(os.Getuid()), "--property=Linger", "--value")
		if linger == "no" {
			return Logout{Known: true, Ends: "when you log out of your last session, since lingering is off"}
		}
		return Logout{Known: err == nil}
	case strings.Contains(cgroup, "/session-"):
		// With no session named, it shows logind's own settings.
		kills, err := ask(env, "loginctl", "show-session", "--property=KillUserProcesses", "--value")
		if kills == "yes" {
			return Logout{Known: true, Ends: "when the login that started it ends, since KillUserProcesses is on"}
		}
		return Logout{Known: err == nil}
	}
	return Logout{}
}
