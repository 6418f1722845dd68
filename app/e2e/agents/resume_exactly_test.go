//go:build agents

package agents

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/mockapi"
	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func (m *Machine) awaitPlan(agent Agent, id, what string, good func(argv []string) bool) {
	m.t.Helper()
	rig.Eventually(m.t, "a plan "+what, func() bool { return good(m.Plan(agent.Name, id).Argv) })
}

func (m *Machine) makeRepository() {
	m.Need("git")
	m.Sh("git init -q; git -c user.name=d -c user.email=d@e.test commit -q --allow-empty -m first")
}

func TestTheUsualKeyNeverReachesALaunchsOwnEndpoint(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		Agent
		endpoint, flags, key, needs string
	}{
		{Claude, "ANTHROPIC_BASE_URL=URL", "", "ANTHROPIC_API_KEY= ANTHROPIC_AUTH_TOKEN=other", "ANTHROPIC_API_KEY empty"},
		{Codex, "", "-c model_providers.mock.base_url=URL/v1", "MOCK_API_KEY=other", "MOCK_API_KEY"},
		{Gemini, "GOOGLE_GEMINI_BASE_URL=URL", "", "GEMINI_API_KEY=other", "GEMINI_API_KEY"},
		{Copilot, "COPILOT_PROVIDER_BASE_URL=URL/v1", "", "COPILOT_PROVIDER_API_KEY=other", "COPILOT_PROVIDER_API_KEY"},
		{Opencode, "OPENCODE_CONFIG=~/other.json", "", "MOCK_API_KEY=other", "MOCK_API_KEY"},
	} {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			other := &mockapi.API{}
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if strings.Contains(fmt.Sprint(r.Header, r.URL), "dummy") { // every usual key here has that word
					t.Errorf("the other provider got %v", r.Header)
				}
				other.ServeHTTP(w, r)
			}))
			t.Cleanup(server.Close)
			m := New(t)
			m.Setenv("COPILOT_PROVIDER_API_KEY", "dummy")
			m.WriteFile("other.json", `{"provider":{"mock":{"options":{"baseURL":"`+server.URL+`/v1","apiKey":"{env:MOCK_API_KEY}"}}}}`)
			m.Run("hooks", "install", "gemini")
			term := m.Open()
			c.startAs(term, strings.ReplaceAll(strings.Join([]string{c.endpoint, c.key, c.Name, c.flags}, " "), "=URL", "="+server.URL))
			c.Say(term, "hello MARK-a", "a")
			id := m.AwaitBound("p1")

			term = m.Recover(1)
			term.Expect("is held", "it needs "+c.needs, rig.Prompt)
			term.Screenshot("held-" + c.Name)
			term.Enter("clear; " + c.key + " paneward restore " + c.Name + " " + id)
			c.AwaitResumed(term, "a")
			c.Say(term, "again MARK-b", "a", "b")
			if requests := other.Requests(); len(m.API.Requests()) > 0 || !slices.Equal(requests[len(requests)-1].Marks, []string{"a", "b"}) {
				t.Error("the conversation did not stay with the other provider")
			}
		})
	}
}

func TestAPermissionWithdrawnJustBeforeTheCrashStaysWithdrawn(t *testing.T) {
	t.Parallel()
	codexReadOnly := func(term *rig.Terminal) {
		Codex.Submit(term, "/permissions")
		term.Expect("4. Read Only")
		term.Press("4")
	}
	for _, c := range []struct {
		Agent
		flag, asks string
		withdraw   func(*rig.Terminal)
	}{
		{Claude, "--dangerously-skip-permissions", `plan mode on`, func(term *rig.Terminal) {
			for _, mode := range []string{"auto mode on", "manual mode on", "accept edits on", "plan mode on"} {
				term.Press("shift+tab")
				term.Expect(mode)
			}
		}},
		{Codex, "--yolo", `Read Only \(current\)`, codexReadOnly},
		{Codex, "--config=default_permissions=:danger-full-access", `Read Only \(current\)`, codexReadOnly},
		{Gemini, "--yolo", `Shift\+Tab to accept edits`, func(term *rig.Terminal) { term.Press("ctrl+y") }},
		{Copilot, "--allow-all", `Manual Approval · /`, func(term *rig.Terminal) { Copilot.Submit(term, "/allow-all off") }},
		{Copilot, "--allow-all-tools", `Manual Approval · /`, func(term *rig.Terminal) { Copilot.Submit(term, "/allow-all off") }},
		{Opencode, "--auto", `┃  Build · m`, func(term *rig.Terminal) {
			term.Press("ctrl+p")
			term.Expect("Commands")
			Opencode.Submit(term, "auto-approve")
		}},
	} {
		t.Run(c.Name+c.flag, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			m.WriteFile(".claude/settings.json", `{"skipDangerousModePermissionPrompt":true}`)
			m.Run("hooks", "install", "gemini")
			term := m.Open()
			c.Start(term, c.flag)
			c.Say(term, "hello MARK-a", "a")
			id := m.AwaitBound("p1")
			m.awaitPlan(c.Agent, id, "with the bypass", func(argv []string) bool { return slices.Contains(argv, c.flag) })
			c.withdraw(term)
			m.awaitPlan(c.Agent, id, "without the bypass", func(argv []string) bool { return !slices.Contains(argv, c.flag) })
			if c.Name == Claude.Name { // a look at its screen may have caught a mode on the way there
				m.awaitPlan(c.Agent, id, "in plan mode", func(argv []string) bool {
					return slices.Contains(argv, "plan") || slices.Contains(argv, "--permission-mode=plan")
				})
			}

			term = m.Recover(1)
			c.AwaitResumed(term, "a")
			if c.Name == Codex.Name {
				c.Submit(term, "/permissions")
			}
			term.ExpectMatch(c.asks)
			if term.Shows("started with bypass") {
				t.Error("Claude Code says that plan mode will not ask")
			}
		})
	}
}

func TestClaudeComesBackWithTheModelAndEffortLastChosenInItsRenamedFolder(t *testing.T) {
	t.Parallel()
	m := New(t, "shop")
	m.Sh("rmdir ~/shop")
	term := m.Open()
	Claude.Start(term, "--model sonnet --effort low --allowedTools Bash --permission-mode default")
	Claude.Submit(term, "/model opus")
	term.Expect("Set model to")
	Claude.Submit(term, "/effort high")
	term.Expect("Set effort")
	Claude.Say(term, "MARK-a RUN: mkdir sub; cd sub", "a")
	id := m.AwaitBound("p1")
	m.Sh("mv ~/project ~/shop")
	Claude.Say(term, "again MARK-b", "a", "b")
	m.Mkdir(m.Project) // terminals open there

	term = m.Recover(1)
	Claude.AwaitResumed(term, "a", "b")
	Claude.Say(term, "again MARK-c", "a", "b", "c")
	if request := m.ExpectRequest("a", "b", "c"); !strings.Contains(request.Model, "opus") || !strings.Contains(request.Body, `"effort":"high"`) {
		t.Errorf("it resumed as %q", m.Plan("claude", id).Argv)
	}
	if dir := m.Session(id).Cwd; dir != m.Path("shop") {
		t.Errorf("it works in %s", dir)
	}
}

func TestCodexComesBackInItsWorktreeAndItsMainThread(t *testing.T) {
	t.Parallel()
	for name, hooks := range map[string]bool{"with no set-up": false, "with hooks installed": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := New(t)
			m.makeRepository()
			if hooks {
				m.Run("hooks", "install", "codex")
			}
			term := m.Open()
			Codex.Start(term, "--worktree")
			Codex.Say(term, "hello MARK-a", "a")
			id := m.AwaitBound("p1")
			Codex.Submit(term, "/side")
			term.Expect("follow-up")
			Codex.Submit(term, "MARK-side")
			m.ExpectRequest("a", "side")
			settle(term)

			term = m.Recover(1)
			term.Expect(script.Reply("a"), "worktrees/")
			m.ExpectSession(id, "live")
			tree := m.Session(id).Cwd

			m.Crash()
			m.Sh("git worktree remove --force " + tree)
			term = m.Open()
			term.Expect("Tab resumes it in ~/project")
			term.Press("tab", "enter")
			term.Expect(script.Reply("a"), "default · ~/project")
		})
	}
}

func TestEachAgentResumesInTheFolderThatItIsGiven(t *testing.T) {
	t.Parallel()
	for _, agent := range []Agent{Claude, Codex, Gemini, Copilot} {
		t.Run(agent.Name, func(t *testing.T) {
			t.Parallel()
			m := New(t, "old", "new")
			m.Run("hooks", "install", "gemini")
			term := m.Open()
			agent.startAs(term, "cd ~/old; "+agent.Name)
			agent.Say(term, "hello MARK-a", "a")
			m.AwaitBound("p1")
			m.AwaitSaved(1)
			m.Crash()
			m.Run("restore", "--pane", "p1", "--cwd", m.Path("new"))
			term = m.Open()
			agent.AwaitResumed(term, "a")
			agent.Say(term, "again MARK-b", "a", "b")

			term = m.Recover(1)
			agent.AwaitResumed(term, "a", "b")
			agent.Say(term, "again MARK-c", "a", "b", "c")
			if !strings.Contains(m.ExpectRequest("a", "b", "c").Body, m.Path("new")) || m.Sessions()[0].Cwd != m.Path("new") {
				t.Errorf("the model was not told the new folder, or the session is in %s", m.Sessions()[0].Cwd)
			}
		})
	}
}

func TestCopilotComesBackInTheFolderThatItWasToldToChangeTo(t *testing.T) {
	t.Parallel()
	m := New(t, "project/sub")
	m.Run("hooks", "install", "copilot")
	term := m.Open()
	Copilot.Start(term)
	Copilot.Say(term, "hello MARK-a", "a")
	Copilot.Submit(term, "/cwd sub")
	term.Expect("Changed working directory", "MCP Servers reloaded")
	Copilot.AwaitReady(term) // keys that come while it reloads are lost
	Copilot.Say(term, "again MARK-b", "a", "b")

	term = m.Recover(1)
	Copilot.AwaitResumed(term, "a", "b")
	term.Expect("~/project/sub")
}

func TestACodexFromNpmIsResumedByNameWithNothingMissed(t *testing.T) {
	t.Parallel()
	m := New(t)
	term := m.Open()
	Codex.Start(term)
	Codex.Say(term, "hello MARK-a", "a")
	if plan := m.Plan("codex", m.AwaitBound("p1")); plan.Argv[0] != "codex" || len(plan.Notices) > 0 {
		t.Errorf("it would run %q, with the notices %q", plan.Argv, plan.Notices)
	}
}

func TestACodexThatOnlyNpxFindsComesBack(t *testing.T) {
	t.Parallel()
	npx, err := exec.LookPath(filepath.Join(os.Getenv("PANEWARD_TEST_AGENTS"), "node", "bin", "npx"))
	if err != nil { // the machine's own Node.js was new enough
		npx, err = exec.LookPath("npx")
	}
	if err != nil {
		t.Fatal("npx comes with Node.js, and is not on PATH")
	}
	m := New(t)
	m.Link("npx", npx)
	m.Uninstall("codex")
	m.WriteFile("project/package.json", "{}")
	m.Sh("mkdir -p node_modules/.bin; ln -s " + installed(Codex) + " node_modules/.bin/codex")
	term := m.Open()
	Codex.startAs(term, "npx codex")
	Codex.Say(term, "hello MARK-a", "a")
	id := m.AwaitBound("p1")

	term = m.Recover(1)
	Codex.AwaitResumed(term, "a")
	Codex.Say(term, "again MARK-b", "a", "b")
	if term.Shows("set for the launch") {
		t.Errorf("npx's own variables are missed: %q", m.Plan("codex", id).Notices)
	}
}

func TestOpencodeComesBackFromItsOwnDatabaseAsItsLastAgent(t *testing.T) {
	t.Parallel()
	m := New(t)
	term := m.Open()
	Opencode.startAs(term, "OPENCODE_DB=work.db opencode --agent build")
	term.Press("tab")
	term.Expect("Plan · m")
	Opencode.Say(term, "hello MARK-a", "a")
	m.AwaitBound("p1")

	term = m.Recover(1)
	Opencode.AwaitResumed(term, "a")
	term.Expect("┃  Plan · m")
	Opencode.Say(term, "again MARK-b", "a", "b")
}
