//go:build compat

package compat

import (
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

const spooledID = "11111111-2222-4333-8444-555555555555"

// work is the sessions that fill leaves, by id.
type work struct{ claude, codex, ended, stopped, imported string }

// fill stores one of everything: named workspaces, splits, the Dock, a command's
// pane, sessions in each state, a named agent, a queued import and a named snapshot.
func fill(m *rig.Machine) (w work) {
	shop := m.NewWorkspace("--name", "shop 漢")
	w.claude = shop.Converse("claude --effort low", "a")
	w.codex = shop.Split("--down", "--cwd", m.Mkdir("api")).Converse("codex", "b")
	docked := shop.Split("--dock")
	w.ended = docked.Converse("claude --model opus", "c")
	docked.Enter("/exit")
	m.ExpectSession(w.ended, "ended")
	m.NewWorkspace("--name", "logs", "--", "cat")

	w.imported = m.OpenShell().Converse("claude", "d")
	m.Kill(m.StartsOf(w.imported)[0].PID)
	m.Run("import", "resurrect", m.WriteFile("save.txt", "pane\tmoved\t1\t1\t:*\t0\thost\t:"+m.Project+"\t1\tclaude\t:claude --resume "+w.imported+"\n"))

	named := m.Pane(m.Run("spawn", "reviewer", "--team", "shop", "--", "MARK-e"))
	named.Expect(script.Reply("e"))
	w.stopped = named.SessionID()
	m.Run("stop", "reviewer", "--team", "shop")
	m.ExpectSession(w.stopped, "closed")

	m.Run("wait", "p1", "--status", "idle")
	m.Run("wait", "p2", "--status", "idle")
	m.Run("focus", "p1")
	m.Run("snapshots", "save", "monday")
	return w
}

func (b baseline) dataOpensAfterACrash(t *testing.T) {
	m := b.machine(t)
	w := fill(m)
	layout := m.Ls()
	m.Crash()
	spoolASession(t, m)
	before := list(m, "sessions", "snapshots", "restore --dry-run --pane p1", "restore --dry-run codex "+w.codex)
	stored := query(t, m, "SELECT body FROM current_snapshot")

	m.InstallPaneward()
	before.expectAgain(t, m)
	read, err := json.Marshal(m.Saved())
	if err != nil {
		t.Fatal(err)
	}
	expectKept(t, "the saved layout", stored, string(read))

	term := m.Open()
	term.Expect("Recover sessions")
	term.Press("enter")
	b.expectWorkGoesOn(t, m, w, layout)
	m.ExpectSession(spooledID, "ended")
}

func (b baseline) dataOpensAfterQuit(t *testing.T) {
	m := b.machine(t)
	w := fill(m)
	layout := m.Ls()
	m.Run("quit")

	m.InstallPaneward()
	m.Open()
	b.expectWorkGoesOn(t, m, w, layout)
}

// spoolASession runs hooks that can reach neither a server nor the database.
func spoolASession(t *testing.T, m *rig.Machine) {
	lock, err := m.State().LockWrite()
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Release()
	rig.Eventually(t, "the hooks to spool their events", func() bool { // on a busy machine they give up first
		for _, event := range []string{`"UserPromptSubmit"`, `"SessionEnd","reason":"prompt_input_exit"`} {
			m.Hook("claude", `{"hook_event_name":`+event+`,"session_id":"`+spooledID+`","cwd":"`+m.Project+`"}`)
		}
		return m.Session(spooledID).State == "ended"
	})
}

func (b baseline) expectWorkGoesOn(t *testing.T, m *rig.Machine, w work, layout rig.Layout) {
	m.ExpectShape(layout.Shape()...)
	for i, now := range m.Ls().Workspaces {
		if was := layout.Workspaces[i]; now.Name != was.Name || now.Current != was.Current {
			t.Errorf("workspace %+v became %+v", was, now)
		}
	}
	m.Pane("p1").Expect(w.claude, "seen=a", "--effort low")
	m.Pane("p1").Say("MARK-f", "a", "f")
	m.Pane("p2").Expect(w.codex, "seen=b")
	m.ExpectSession(w.ended, "ended")

	m.Run("focus", "p5")
	rig.Eventually(t, "the imported pane to take a resume", func() bool { return m.Try("restore", "--pane", "p5").Code == 0 })
	m.Pane("p5").Expect(w.imported, "seen=d")

	named := m.Pane(m.Run("spawn", "reviewer", "--team", "shop"))
	named.Expect(w.stopped, "seen=e")
	if named.ID == "p6" {
		t.Error("the id of a closed pane was given out again")
	}

	m.Run("snapshots", "restore", "monday", "--workspace", "logs")
	if got, want := len(m.Ls().Panes()), len(layout.Panes())+2; got != want {
		t.Errorf("with the named agent and the snapshot's pane there are %d panes, want %d", got, want)
	}
	if health := m.Doctor(); health.Code != 0 || strings.Contains(m.Run("doctor"), "set aside") {
		t.Errorf("doctor says %+v", health)
	}
	documented := findAll(t, `^sqlite3 .* "(.*)"$`, b.page(t, "storage.md"))[0][1]
	if open := query(t, m, "SELECT group_concat(id) FROM ("+documented+")"); !strings.Contains(open, w.claude) || strings.Contains(open, w.ended) {
		t.Errorf("the documented query lists %s", open)
	}
}

// query reads one value from the database, as another program would.
func query(t *testing.T, m *rig.Machine, statement string) (value string) {
	t.Helper()
	db, err := sql.Open("sqlite", "file:"+m.State().Database()+"?mode=ro")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if err := db.QueryRow(statement).Scan(&value); err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
	return value
}

// Uninstall finds a hook by its command, so it fails if that is spelled differently now.
func (b baseline) installedHooksAreRecognised(t *testing.T) {
	m := b.machine(t)
	m.Setenv("PANEWARD_STATE_DIR", m.Path(`it's a\folder`))
	type setup struct{ Agent, Path string }
	setups := rig.JSON[[]setup](m, "hooks", "install")

	m.InstallPaneward()
	id := m.OpenShell().Converse("claude", "a")
	m.ExpectSession(id, "live")
	hasHook := func(s setup) bool { return strings.Contains(m.ReadFile(s.Path), "/bin/hook") }
	if !slices.ContainsFunc(setups, hasHook) {
		t.Fatalf("no hook is in %v", setups)
	}
	m.Run("hooks", "uninstall")
	if at := slices.IndexFunc(setups, hasHook); at >= 0 {
		t.Errorf("%s still has the baseline's hook:\n%s", setups[at].Path, m.ReadFile(setups[at].Path))
	}
}
