package e2e

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
)

func wantFolder(t *testing.T, run script.Start, dir string) {
	t.Helper()
	if run.Dir != dir {
		t.Errorf("it runs in %s, want %s", run.Dir, dir)
	}
}

func TestAConversationFollowsItsFoldersNewName(t *testing.T) {
	t.Parallel()
	for _, agent := range []string{"claude", "codex", "gemini"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			m.Run("hooks", "install", "gemini")
			p := m.NewWorkspace("--cwd", m.Mkdir("draft"))
			id := p.Converse(agent, "a")
			m.Sh("mv ~/draft ~/shop")
			p.Enter("/rename anything") // the stand-in's hooks could not start in the old folder
			rig.Eventually(t, "the new name", func() bool { s := m.Session(id); return s.Cwd == m.Path("shop") && s.Resumable })
			wantFolder(t, crashAndResume(t, m, p, id), m.Path("shop"))
			p.Expect("seen=a")
		})
	}
}

// inRemovedWorktree crashes a machine whose one conversation was in a worktree of the project, and removes that.
func inRemovedWorktree(t *testing.T) (m *rig.Machine, p rig.Pane, id string) {
	m = rig.New(t)
	m.Need("git")
	m.Sh("git init -q; git -c user.name=d -c user.email=d@e.test commit -q --allow-empty -m first; git worktree add -q ~/trees/fix")
	p = m.NewWorkspace("--cwd", m.Path("trees/fix"))
	id = p.Converse("claude --dangerously-skip-permissions", "a")
	m.AwaitSaved(1)
	m.Crash()
	m.Sh("git worktree remove ~/trees/fix")
	return m, p, id
}

func TestTheMainCheckoutIsOfferedInPlaceOfARemovedWorktree(t *testing.T) {
	t.Parallel()
	for name, choose := range map[string]func(*rig.Terminal){
		"picker": func(term *rig.Terminal) {
			term.Screenshot("picker-folder-missing")
			term.Press("tab")
			term.Expect("[x]", "(bypass)", "Resumes in ~/project")
			term.Screenshot("picker-folder-chosen")
		},
		"banner": func(term *rig.Terminal) {
			term.Press("enter") // nothing is ticked
			term.Expect("enter choose")
			term.Chord("enter")
			term.ExpectMatch(`> ~/project +main checkout`)
			term.Screenshot("choose-folder")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m, p, id := inRemovedWorktree(t)
			term := m.Open()
			term.Expect(pickerTitle, "folder is missing", "Tab resumes it in ~/project")
			choose(term)
			if len(m.StartsOf(id)) != 1 {
				t.Fatal("it was started unasked")
			}
			term.Press("enter")
			p.Expect("seen=a", script.Ready)
			wantFolder(t, latestRun(t, m), m.Project)
		})
	}
}

func TestTheListOfSessionsTakesAFolderThatTheUserTypes(t *testing.T) {
	t.Parallel()
	m, p, id := inRemovedWorktree(t)
	m.NewWorkspace()
	m.Run("close", p.ID)
	m.Mkdir("typed")
	term := m.Open()
	term.Expect(rig.Prompt)
	term.Chord("r")
	term.Expect("hello MARK-a")
	term.Press("enter")
	term.Expect("Another folder")
	term.Enter("another")
	term.Expect("which folder?")
	term.Press("ctrl+u")
	term.Enter("~/typed")
	term.Expect("id="+id, "seen=a")
	wantFolder(t, latestRun(t, m), m.Path("typed"))
}

func TestRestoreTakesAFolderAndKeepsToIt(t *testing.T) {
	t.Parallel()
	m, p, id := inRemovedWorktree(t)
	for args, want := range map[string]string{"": "--cwd " + m.Project, "--cwd nowhere": "there is no folder"} {
		if r := m.Try(append([]string{"restore", "claude", id}, strings.Fields(args)...)...); r.Code != 1 || !strings.Contains(r.Stderr, want) {
			t.Errorf("%q gave %+v", args, r)
		}
	}
	if plan := m.Plan("claude", id, "--cwd", "."); plan.Cwd != m.Project || m.Session(id).Cwd != m.Path("trees/fix") {
		t.Errorf("a dry run gave %+v, and left %+v", plan, m.Session(id))
	}

	m.Run("restore", "--pane", p.ID, "--cwd", m.Mkdir("first"))
	p.Expect("seen=a", script.Ready)
	wantFolder(t, crashAndResume(t, m, p, id), m.Path("first"))

	m.Crash()
	m.OpenWindow(rig.Window{Argv: []string{"paneward", "restore", "claude", id, "--cwd", m.Mkdir("second")}}).Expect("seen=a")
	wantFolder(t, latestRun(t, m), m.Path("second"))
	if dir := m.Session(id).Cwd; dir != m.Path("second") {
		t.Errorf("the session is in %s", dir)
	}
}
