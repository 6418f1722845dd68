package login

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLogindEndsAKeeperByWhereItRunsAndHowItIsSetUp(t *testing.T) {
	const (
		overSSH = "0::/user.slice/user-1000.slice/session-4.scope\n"
		inScope = "0::/user.slice/user-1000.slice/user@1000.service/app.slice/run-r1.scope\n"
	)
	bin := t.TempDir()
	script := "#!/bin/sh\ncase $* in *KillUserProcesses*) echo ${KILLS?} ;; *Linger*) echo ${LINGER?} ;; esac\n"
	if err := os.WriteFile(filepath.Join(bin, "loginctl"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		cgroup, env string
		known       bool
		cause       string
	}{
		{overSSH, "KILLS=yes LINGER=yes", true, "KillUserProcesses is on"},
		{overSSH, "KILLS=no LINGER=no", true, ""},
		{inScope, "KILLS=no LINGER=no", true, "lingering is off"},
		{inScope, "KILLS=yes LINGER=yes", true, ""},
		{overSSH, "", false, ""}, // loginctl fails
		{"0::/system.slice/cron.service\n", "KILLS=yes LINGER=no", false, ""},
	} {
		got := AtLogout(append(strings.Fields(c.env), "PATH="+bin), c.cgroup)
		if got.Known != c.known || !strings.HasSuffix(got.Ends, c.cause) || (got.Ends == "") != (c.cause == "") {
			t.Errorf("%s in %s gives %+v", c.env, c.cgroup, got)
		}
	}
}

func TestASessionIsTroubleOnlyIfANewKeeperWouldDoBetter(t *testing.T) {
	for _, c := range []struct {
		session       Session
		local, remote bool
	}{{Desktop, false, false}, {Ended, true, true}, {"Background", true, false}, {"", false, false}} {
		if local, remote := c.session.Trouble(nil) != "", c.session.Trouble([]string{"SSH_TTY=/dev/ttys001"}) != ""; local != c.local || remote != c.remote {
			t.Errorf("%q is trouble at the desktop: %v, and over ssh: %v", c.session, local, remote)
		}
	}
}
