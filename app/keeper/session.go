package keeper

import (
	"os"

	"github.com/paneward/paneward/app/internal/login"
	"github.com/paneward/paneward/app/statedir"
)

// Every pane inherits the keeper's login session, and macOS takes its services from one that has ended.

// detach starts a keeper, whose connection to its first server is socket, in the best session that it can.
func detach(dir statedir.Dir, socket *os.File) error {
	if login.OwnSession().Passing() {
		started, err := login.StartInUserDomain(dir.Self(), append(os.Environ(), statedir.EnvVar+"="+dir.Path), socket)
		if err != nil {
			dir.Logger().Warn("cannot start the keeper through launchd, so it may end up in this login's session", "error", err)
		}
		if started {
			return nil
		}
	}
	return detachHere(dir, socket)
}

func detachHere(dir statedir.Dir, socket *os.File) error {
	return dir.Detach(dir.Self(), "keeper", nil, socket)
}

// Relay is the command by which launchd starts a keeper.
func Relay(address string) error {
	return login.Relay(address, func(socket *os.File) error {
		dir, err := statedir.Resolve(os.Getenv)
		if err != nil {
			return err
		}
		return detachHere(dir, socket)
	})
}

// SessionTrouble says what the panes lack in the keeper's login session, for a user who
// logged in with env. It is empty if nothing, and if no keeper can tell.
func SessionTrouble(dir statedir.Dir, env []string) string {
	if !login.HasLaunchd(env) {
		return ""
	}
	session, _ := ask[login.Session](dir, kindSession) // an older keeper hangs up
	return session.Trouble(env)
}
