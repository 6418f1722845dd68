package cli

import (
	"fmt"
	"os"

	"github.com/paneward/paneward/app/internal/login"
	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/ui/theme"
)

// checkLogin tells whether the panes have what a login gives, and will outlive it.
func (e *env) checkLogin(d *diagnosis) {
	if e.dir.Shared() {
		d.add("host", fine, "the home is on a network disk, and this host's state is in "+theme.ShortPath(e.dir.Path, e.home), "")
	}
	if trouble := keeper.SessionTrouble(e.dir, os.Environ()); trouble != "" {
		d.add("login", failure, "the panes "+trouble, "run `paneward quit`, then `paneward`; the conversations resume")
	}
	cgroup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cgroup", d.KeeperPID)) // there is none without a keeper, or off Linux
	switch logout := login.AtLogout(os.Environ(), string(cgroup)); {
	case logout.Ends != "":
		d.add("logout", warning, "systemd ends the keeper, and with it every pane, "+logout.Ends,
			"run `loginctl enable-linger` and `paneward quit`, then start it as `systemd-run --user --scope paneward`")
	case logout.Known:
		d.add("logout", fine, "systemd lets the keeper outlive it", "")
	}
}
