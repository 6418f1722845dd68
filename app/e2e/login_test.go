package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/pane/proc"
)

// sshLogin starts an ssh agent with one key of that name, and returns its variable and a way to kill it.
func sshLogin(t *testing.T, m *rig.Machine, name string) (variable string, kill func()) {
	t.Helper()
	for _, program := range []string{"ssh-agent", "ssh-add", "ssh-keygen"} {
		m.Need(program)
	}
	socket, key := m.Path(name+".sock"), m.Path(name+".key")
	variable = "SSH_AUTH_SOCK=" + socket
	agent := m.OpenWindow(rig.Window{Argv: []string{"ssh-agent", "-D", "-a", socket}})
	agent.Expect("Agent pid")
	m.Sh("ssh-keygen -q -t ed25519 -N '' -C key-of-" + name + " -f " + key + " && " + variable + " ssh-add " + key)
	return variable, func() {
		m.Signal(agent.PID(), syscall.SIGKILL)
		agent.ExitCode()
	}
}

func expectKeyOf(p rig.Pane, name string) {
	p.TB().Helper()
	p.Enter("clear")
	p.ExpectGone("key-of-")
	p.Enter("until ssh-add -l 2>&1 | grep 'key-of-'" + name + "; do sleep 0.1; done")
	p.Expect("key-of-" + name + " (ED25519)")
}

func TestRunningPanesUseTheSSHAgentOfTheNewestLogin(t *testing.T) {
	t.Parallel()
	for name, state := range map[string]string{"usual": "state", "too long for a socket": strings.Repeat("deep/", 20)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			m.Setenv("PANEWARD_STATE_DIR", m.Path(state))
			first, endFirst := sshLogin(t, m, "first")
			term := m.Start(rig.Window{Env: []string{first}})
			old := m.Pane("p1")
			expectKeyOf(old, "first")
			term.Chord("d")
			term.ExitCode()
			endFirst()

			desktop, _ := sshLogin(t, m, "desktop")
			m.OpenWindow(rig.Window{Env: []string{desktop}})
			expectKeyOf(old, "desktop")

			visit, endVisit := sshLogin(t, m, "visit")
			visitor := m.OpenWindow(rig.Window{Env: []string{visit}})
			expectKeyOf(old, "visit")
			visitor.HangUp()
			endVisit()
			expectKeyOf(old, "desktop")

			// Neither a login with no agent nor one that was given the link takes it away.
			link, err := m.State().SSHAgentLink()
			if err != nil {
				t.Fatal(err)
			}
			if !strings.HasPrefix(link, m.Home) {
				t.Cleanup(func() { _ = os.RemoveAll(filepath.Dir(link)) })
			}
			for _, env := range [][]string{{"SSH_AUTH_SOCK=" + link}, nil} {
				m.OpenWindow(rig.Window{Env: env}).Expect(rig.Prompt)
				expectKeyOf(m.NewWorkspace(), "desktop")
			}
		})
	}
}

func TestAPaneHasAnSSHAgentOnlyIfALoginHasOne(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	p.Enter(`echo "agent=${SSH_AUTH_SOCK-unset}"`)
	p.Expect("agent=unset")
	m.Run("quit")

	variable, _ := sshLogin(t, m, "script")
	m.Exec(rig.Command{Argv: []string{"paneward", "new"}, Env: []string{variable}})
	p = m.NewWorkspace()
	later, _ := sshLogin(t, m, "later")
	expectKeyOf(p, "script")
	m.Sh("rm " + m.State().Path + "/ssh-agent.sock")
	expectKeyOf(p, "script")
	m.OpenWindow(rig.Window{Env: []string{later}})
	expectKeyOf(p, "later")
}

func TestALocalTerminalAlsoCopiesWithItsDesktopsProgram(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, programs, env, want string }{
		{"macOS", "pbcopy xclip", "", "pbcopy  en_US.UTF-8 café"},
		{"Wayland", "wl-copy xclip", "WAYLAND_DISPLAY=w DISPLAY=:9", "wl-copy --type text/plain;charset=utf-8  café"},
		{"X", "wl-copy xclip xsel", "DISPLAY=:9", "xclip -selection clipboard  café"},
		{"a console", "wl-copy xclip", "", ""},
		{"ssh", "pbcopy", "SSH_CONNECTION=1", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			for program := range strings.FieldsSeq(c.programs) {
				m.InstallScript(program, `printf %s "`+program+` $* $LC_ALL $(cat)" >>~/copied`)
			}
			m.NewWorkspace() // the server is of an older login
			term := m.Start(rig.Window{Env: strings.Fields(c.env)})
			term.Enter(`printf '\033]52;c;Y2Fmw6k=\007'`)
			term.ExpectClipboard("café")
			rig.EventuallyEqual(t, "the desktop's clipboard", func() string { return m.ReadFile("copied") }, c.want)
			term.Chord("d")
			term.ExitCode()
			if got := m.ReadFile("copied"); got != c.want {
				t.Errorf("in the end the clipboard has %q, want %q", got, c.want)
			}
		})
	}
}

// installLaunchctl plays launchd, in which the domains listed exist. A session is inherited, so
// the umask stands for it: 27 is the desktop and 37 the user's domain. Any other is the one in ~/session.
func installLaunchctl(m *rig.Machine, session, domains string) {
	m.WriteFile("session", session)
	m.InstallScript("launchctl", `echo "$1 ${2%%/*}" >>~/launchctl.log
case $1:$2:$(umask) in
managername::*27) echo Aqua ;;
managername::*37) echo Background ;;
managername:*) cat ~/session 2>/dev/null || { echo Could not get manager name. >&2; exit 153; } ;;
bootstrap:*)
	case " `+domains+` " in *" ${2%/*} "*) ;; *) echo Bootstrap failed: 125 >&2; exit 125 ;; esac
	case $2 in gui/*) umask 27 ;; *) umask 37 ;; esac
	cp "$3" ~/job.plist
	env -i $(sed -n '/ProgramArguments/{s/.*<array>//;s/<[^>]*>/ /g;p;}' "$3") >/dev/null 2>&1 &
esac`)
}

func TestAKeeperStartedOverSSHGoesToTheUsersLaunchdDomain(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, session, domains, umask, calls string }{
		{"on the desktop it stays", "Aqua", "gui user", "0022", ""},
		{"to the desktop", "Background", "gui user", "0027", "bootstrap gui,bootout gui,"},
		{"nobody is at the desktop", "Background", "user", "0037", "bootstrap gui,bootstrap user,bootout user,"},
		{"launchd refuses", "Background", "", "0022", "bootstrap gui,bootstrap user,"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			installLaunchctl(m, c.session, c.domains)
			m.Sh("umask 22; NOTE=HUSH paneward new")
			m.Pane("p1").Enter("umask")
			m.Pane("p1").Expect(c.umask)
			if env, err := proc.Environ(m.Doctor().KeeperPID); !slices.Contains(env, "NOTE=HUSH") {
				t.Errorf("the keeper would start the next server with %q (%v)", env, err)
			}

			calls := strings.NewReplacer("managername \n", "", "\n", ",").Replace(m.ReadFile("launchctl.log"))
			if calls != c.calls || strings.Contains(m.ReadFile("job.plist"), "HUSH") {
				t.Errorf("launchctl was asked %q, want %q; the job was\n%s", calls, c.calls, m.ReadFile("job.plist"))
			}
			if c.domains == "" {
				expectOutput(t, m.Log(), "Bootstrap failed")
			}
		})
	}
}

func TestAfterALogoutPanewardOffersToQuitAndResumeInTheNewLogin(t *testing.T) {
	t.Parallel()
	const notice = "belong to a login that has ended"
	m := rig.New(t)
	installLaunchctl(m, "Aqua", "gui")
	m.Sh("umask 22; paneward new")
	id := m.Pane("p1").Converse("claude", "a")
	if err := os.Remove(m.Path("session")); err != nil {
		t.Fatal(err)
	}
	newLogin := rig.Window{Argv: []string{"sh", "-c", "umask 27; exec paneward"}}
	if r := m.Try("doctor"); r.Code != 1 || !strings.Contains(r.Stdout, notice) {
		t.Errorf("doctor exits %d with\n%s", r.Code, r.Stdout)
	}
	term := m.OpenWindow(newLogin)
	term.Expect(notice, "quit, then resume")
	term.Screenshot("login-ended")
	term.Chord("enter")
	term.ExitCode()

	m.OpenWindow(newLogin).Expect(id, "seen=a")
	if r := m.Try("doctor"); strings.Contains(r.Stdout, notice) {
		t.Errorf("doctor still says\n%s", r.Stdout)
	}
}

func TestStandardInputMayBeDevTTY(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{Argv: []string{"sh", "-c", "exec paneward </dev/tty"}})
	// The server can tell that a terminal is a pane only by its real device.
	term.Enter("paneward </dev/tty")
	term.Expect("this terminal is already pane p1")
}
