package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func TestARoutedLaunchResumesThroughItsRouterWithItsPin(t *testing.T) {
	t.Parallel()
	for command, pin := range map[string][]string{
		"sr claude proxy --account team@x.io":                                   {"--account", "team@x.io"},
		"STANDIN_SR_ACCOUNT=a+b STANDIN_SR_APPEND=--effort=low sr claude proxy": {"--account", "a+b"},
		"STANDIN_SR_PREFERRED=liked sr claude proxy":                            nil,
		"STANDIN_SR_ACCOUNT=-flag sr claude proxy":                              nil,
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			p := m.NewWorkspace()
			id := p.Converse(command+" --effort=low", "a")
			want := slices.Concat([]string{"claude", "proxy"}, pin, []string{"--resume", id, "--effort=low", "--permission-mode", "auto"})
			for range 2 {
				killAndResume(t, m, p)
				starts := m.Starts()
				router := starts[len(starts)-2]
				wantWords(t, "the router's command", router.Args, want...)
				for name, value := range router.Env {
					if pin != nil && strings.Contains(value, pin[1]) {
						t.Errorf("the pin is in %s", name)
					}
				}
			}
			p.Enter("\x1a")
			p.Expect("continued")
			p.Say("again MARK-b", "a", "b")
		})
	}
}

func TestTheRoutersVariableAloneRoutesNothing(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.Setenv("SUBROUTER_CLAUDE_RESUME_COMMAND", "sr claude proxy --resume")
	id := m.NewWorkspace().Converse("claude --permission-mode plan", "a")
	wantWords(t, "the plan", m.Plan("claude", id).Argv, "claude", "--resume", id, "--permission-mode", "plan")
}

func TestAWrapperIsRunAgainOnlyIfItIsALauncher(t *testing.T) {
	t.Parallel()
	for command, prefix := range map[string]string{
		"router go":                "router run -- claude",
		"wrap --fast --":           "wrap --fast --",
		"wrap --token=abc123 --":   "claude",
		"wrap --resume=latest --":  "claude",
		"env A=1 claude":           "claude",
		`sh -c 'claude "$@"; :' -`: "claude",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			m.Config("[[launchers]]\nname = \"router\"\nagent = \"claude\"\nexecutables = [\"router\"]\nresume_prefix = [\"router\", \"run\", \"--\", \"claude\"]\n")
			m.InstallScript("router", `if [ "$1" = go ]; then shift; claude "$@"; else shift 2; "$@"; fi; exit`)
			m.InstallScript("wrap", `shift 2; claude "$@"; exit`)
			p := m.NewWorkspace()
			id := p.Converse(command+" --effort low", "a")
			flags := []string{"--resume", id, "--effort", "low", "--permission-mode", "auto"}
			wantWords(t, "the resumed agent's command", killAndResume(t, m, p).Args, flags...)
			wantWords(t, "the plan", m.Plan("claude", id).Argv, append(strings.Fields(prefix), flags...)...)
		})
	}
}

func TestWithoutItsLauncherTheAgentResumesDirectlyUnderANotice(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term, p := m.OpenWindow(wideWindow), m.Pane("p1")
	id := p.Converse("sr claude proxy --account me", "a")
	m.Uninstall("sr")
	const notice = "sr is not on PATH"
	wantWords(t, "the command", killAndResume(t, m, p).Args, "--resume", id, "--permission-mode", "auto")
	term.Expect(script.Ready, notice)
	p.Enter("/exit")
	p.Expect(notice, rig.Prompt) // it went to stderr first
}
