package e2e

import (
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

// startTask returns a new task's agent, once that has started.
func startTask(m *rig.Machine, name string, more ...string) (rig.Pane, rig.Task) {
	p := m.Pane(strings.TrimSpace(m.Sh("cd ~/shop; paneward task new " + name + " " + strings.Join(more, " "))))
	return p, m.Task(name)
}

func TestATaskGetsItsFilesItsPortAndItsSetUpBeforeItsAgent(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InstallScript("serve", `echo "serving on $1"; exec sleep 1000`)
	m.WriteFile("shop/.paneward.toml", "[[panes]]\nrun = 'serve $PANEWARD_PORT'\n[task]\ncopy = ['.env']\nsetup = 'cat .env; test -e ~/fixed'\n")
	m.InitRepository("shop")
	m.WriteFile("shop/.env", "KEY=1\n")
	if got := m.Exec(rig.Command{Argv: []string{"paneward", "task", "new", "fix"}, Dir: m.Path("shop")}); got.Code != 1 || !strings.Contains(got.Stderr, "run in each task: cat .env") {
		t.Fatalf("before the approval: %+v", got)
	}
	m.Run("project", "allow", m.Path("shop"))
	agent, fix := startTask(m, "fix", "-- MARK-a")
	agent.Expect("KEY=1", "the set-up failed")
	agent.ExpectState("exited")
	if len(m.Starts()) > 0 {
		t.Fatal("the agent has started")
	}

	m.AwaitSaved(2)
	m.Crash()
	m.WriteFile("fixed", "")
	term := m.Open()
	term.Expect("p1 set-up", "This pane ran a command")
	term.Chord("enter")
	agent.Expect("seen=a")
	term.Expect(fmt.Sprint("serving on ", fix.Port))
	if reply := m.Run("ask", "fix", "MARK-b"); !strings.Contains(reply, "seen=a,b") || fix.Port < 4010 {
		t.Errorf("%+v answers %q", fix, reply)
	}
}

func TestATaskThatWasClosedBeforeItsSetUpSucceededComesBackToThat(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.WriteFile("shop/.paneward.toml", "[[panes]]\nrun = 'echo serving-$?; sleep 1000'\n[task]\nsetup = 'test -e ~/fixed'\n")
	m.InitRepository("shop")
	m.Run("project", "allow", m.Path("shop"))
	term := m.Start(rig.Window{Cols: 160})
	agent, fix := startTask(m, "fix", "-- MARK-a")
	agent.Expect("the set-up failed")
	m.Run("close", fix.Workspace)
	m.WriteFile("fixed", "")
	m.Run("task", "restore", "fix")
	term.Expect("set-up", "This pane ran a command")
	term.Chord("enter")
	term.Expect("seen=a", "serving-0")
}

func TestAnArchiveComesBackWithItsLayoutAndAConversationThatTheAgentHasDeleted(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InitRepository("shop")
	agent, fix := startTask(m, "fix", "-- MARK-a")
	id := agent.SessionID()
	agent.Expect("seen=a")
	writer := agent.Split("--", "sh", "-c", `trap '' HUP; echo started; while :; do echo x >>dev.log; done`)
	writer.Expect("started")
	m.Sh("cd " + fix.Path + "; echo KEY=1 >.env; echo staged >notes; git add notes; echo edited >notes")

	m.Run("task", "archive", "fix")
	if exists(fix.Path) || exists(fix.Path+".leftover") || m.Task("fix").State != "archived" || len(m.Ls().Panes()) != 1 {
		t.Fatalf("after the archive there is %+v in %+v", m.Task("fix"), m.Ls())
	}
	m.ExpectSession(id, "closed")
	m.Run("quit")
	m.Sh("rm -r ~/.claude/projects; cd ~/shop; git gc -q --prune=now")

	term := m.Open()
	term.Expect(rig.Prompt)
	m.Run("task", "restore", "fix")
	term.Expect(id, "seen=a", "This pane ran a command")
	if got := m.Sh("cd " + fix.Path + "; cat .env notes; git show :notes"); got != "KEY=1\nedited\nstaged" {
		t.Errorf("the files are %q", got)
	}
	expectOutput(t, m.Run("ask", "fix", "MARK-b"), "seen=a,b")
}

func TestAClosedTaskKeepsItsFolderAndItsConversation(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InitRepository("shop")
	term := m.Start(rig.Window{})
	agent, fix := startTask(m, "fix", "-- MARK-a")
	id := agent.SessionID()
	agent.Expect("seen=a")
	m.Run("close", "fix")
	if !exists(fix.Path) || m.Task("fix").Workspace != "" {
		t.Fatalf("after the close it is %+v", m.Task("fix"))
	}
	m.Run("task", "archive", "fix")
	term.Chord("u")
	term.Expect(id, "seen=a")
	if r := m.Try("task", "delete", "fix"); r.Code != 1 || !strings.Contains(r.Stderr, "only an archived task") {
		t.Errorf("delete: %+v", r)
	}
}

func TestAnArchiveKeepsAConversationThatWasQuitOrClosedBeforeIt(t *testing.T) {
	t.Parallel()
	for _, state := range []string{"ended", "closed"} {
		t.Run(state, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			m.InitRepository("shop")
			term := m.Start(rig.Window{Cols: 140})
			agent, _ := startTask(m, "fix", "-- MARK-a")
			id := agent.SessionID()
			agent.Expect("seen=a")
			if state == "ended" {
				agent.Enter("/exit")
			} else {
				agent.Split("--", "sleep", "1000")
				m.Run("close", agent.ID)
			}
			m.ExpectSession(id, state)
			rig.Eventually(t, "the kept transcript to go", func() bool { return len(m.KeptTranscripts()) == 0 })
			m.Run("task", "archive", "fix")
			rig.Eventually(t, "the transcript to be kept again", func() bool { return len(m.KeptTranscripts()) == 1 })
			m.Sh("rm -r ~/.claude/projects")

			m.Run("task", "restore", "fix")
			if state == "ended" {
				term.Expect("resume")
				term.Chord("enter")
			}
			term.Expect(id, "seen=a")
		})
	}
}

func TestAnArchiveThatFailsBringsThePanesBack(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InitRepository("shop")
	term := m.Start(rig.Window{})
	agent, fix := startTask(m, "fix", "-- MARK-a")
	agent.Expect("seen=a")
	m.Sh("cd ~/shop; echo 'echo no refs >&2; exit 1' >.git/hooks/reference-transaction; chmod +x .git/hooks/reference-transaction")
	if r := m.Try("task", "archive", "fix"); r.Code != 1 || !strings.Contains(r.Stderr, "no file was removed") || !exists(fix.Path+"/notes") {
		t.Fatalf("archive: %+v", r)
	}
	term.Expect("task fix was not archived")
	expectOutput(t, m.Run("ask", "fix", "MARK-b"), "seen=a,b")
}

// stallWrites gives the server a write that waits, with all that comes after it.
func stallWrites(t *testing.T, m *rig.Machine) (release func()) {
	release = m.HoldDatabase()
	m.Sh("paneward new -- sh -c 'echo >~/started; exec sleep 1000' >/dev/null 2>&1 &")
	rig.Eventually(t, "the new pane", func() bool { return exists(m.Path("started")) })
	return release
}

func TestASecondRestoreOnASlowDiskOpensNoSecondWorkspace(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InitRepository("shop")
	term := m.Start(rig.Window{})
	_, fix := startTask(m, "fix")
	m.Run("task", "archive", "fix")
	release := stallWrites(t, m)
	m.Sh("paneward task restore fix >/dev/null 2>&1 &")
	rig.Eventually(t, "the folder", func() bool { return exists(fix.Path) })
	term.Choose("Go to or restore a task")
	term.Expect("Tasks")
	term.Press("enter")
	term.Expect("busy with task fix")
	release()
	m.AwaitSaved(3)
}

func TestAnArchiveRightAfterARestoreKeepsItsLayout(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InitRepository("shop")
	git, _ := exec.LookPath("git")
	m.Uninstall("git")
	m.WriteFile("calls", "")
	m.InstallScript("git", git+` "$@"; code=$?; [ -z "$NOTE" ] || echo "$*" >>~/calls; exit $code`)
	term := m.Start(rig.Window{})
	agent, _ := startTask(m, "fix", "-- MARK-a")
	agent.Expect("seen=a")
	agent.Split()
	release := stallWrites(t, m)
	term.Choose("Go to or restore a task")
	term.Expect("Tasks")
	term.Press("enter")
	term.Expect("seen=a")
	m.Sh("(NOTE=1 paneward task archive fix; echo >~/archived) >/dev/null 2>&1 &")
	rig.Eventually(t, "the last check before the panes stop", func() bool { return strings.Count(m.ReadFile("calls"), "--ignored") >= 2 })
	m.Ls()
	release()
	rig.Eventually(t, "the archive", func() bool { return exists(m.Path("archived")) })
	m.Run("task", "restore", "fix")
	if got := m.Ls().Panes(); len(got) != 4 {
		t.Errorf("the panes are %+v", got)
	}
}

func TestTwoTasksAreStartedReviewedAndMergedByKeys(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InitRepository("shop")
	term := m.Start(rig.Window{Cols: 140, Rows: 36})
	term.Enter("cd ~/shop; echo in-$?")
	term.Expect("in-0")
	term.Chord("t")
	term.Type("a..b\tMARK-a\t \t ")
	term.Press("enter")
	term.Expect("git allows no branch", "MARK-a", "[x] Codex")
	term.Screenshot("new-task")
	term.Press("up", "up", "up", "ctrl+u")
	term.Type("fix\r\r")
	term.Expect("seen=a")
	one, two := m.Task("fix-1"), m.Task("fix-2")

	m.Sh("cd " + one.Path + `; printf 'two\n\033]0;owned\007\n' >notes; mkdir lib; cd ` + two.Path + "; echo other >notes")
	term.Expect("+2 −1", "+1 −1")
	m.Sh("echo new >" + one.Path + "/lib/new.py")
	term.Expect("+3 −1")

	term.Chord("g")
	term.Expect("Review fix-1 · +3 −1 against main", "lib/new.py", "-one", "]0;owned")
	term.Type("njjcwhy MARK-b\r")
	term.Expect("» why MARK-b", "send 1 comment")
	term.Screenshot("review")
	term.Resize(45, 20)
	term.Expect("notes 2/2 ─╯")
	term.Screenshot("review-45")
	term.Resize(140, 36)
	term.Press("tab")
	term.Expect("Review fix-2", "+other")
	term.Press("tab")
	term.Expect("» why MARK-b")
	term.Type("s")
	term.Expect("notes:1", "seen=a,b")

	m.Sh("echo more >>" + one.Path + "/lib/new.py")
	term.Chord("g")
	term.Type("r")
	term.Expect("+1 −0 since the last review", "+more")
	term.Type("m")
	term.Expect("Merge fix-1 into main")
	term.Press("enter")
	term.Expect("has uncommitted work")
	term.Press("enter")
	term.Expect("Merged fix-1 into main", "Archive fix-1?")
	term.Type("y")
	term.Expect("Archived fix-1")
	if got := m.ReadFile("shop/lib/new.py"); got != "new\nmore\n" || exists(one.Path) || term.Title() == "owned" {
		t.Errorf("main has %q", got)
	}

	m.Run("wait", "fix-2", "--status", "idle")
	if r := m.Try("task", "merge", "fix-2", "--commit", "--ask"); r.Code != 1 || !strings.Contains(r.Stderr, "has been asked") {
		t.Errorf("merge: %+v", r)
	}
	m.Pane("fix-2").Expect("conflicts with main in notes")
	expectOutput(t, m.Run("task", "diff", "fix-2"), "+other")
	expectOutput(t, m.Try("task", "delete", "fix-1").Stderr, "deleted the branch fix-1")
}

func TestGitRunsOnlyAfterAChangeInAWorktreeThatAnotherToolMade(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InitRepository("shop")
	m.Sh("cd ~/shop; git worktree add -q ../side -b side; echo new >../side/new")
	git, _ := exec.LookPath("git")
	m.Uninstall("git")
	m.InstallScript("git", `echo "$*" >>~/calls; exec `+git+` "$@"`)
	term := m.Start(rig.Window{Cols: 140})
	p := m.NewWorkspace("--cwd", m.Path("side"))
	term.Expect("+1 −0")
	if got := m.Task("side"); got.Added != 1 || got.Base != "main" || got.Workspace != "w2" {
		t.Errorf("it is listed as %+v", got)
	}
	if runtime.GOOS != "linux" {
		return // only Linux watches the files; elsewhere any output of the pane runs git
	}
	before := m.ReadFile("calls")
	p.Enter("for n in 1 2 3 4; do sleep 0.4; echo tick-$n; done")
	p.Expect("tick-4")
	if since := strings.TrimPrefix(m.ReadFile("calls"), before); since != "" {
		t.Errorf("git ran:\n%s", since)
	}
}

func TestATaskIsNotGivenTheConversationOfADeletedOneWithItsName(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InitRepository("shop")
	m.NewWorkspace()
	agent, _ := startTask(m, "fix", "-- MARK-a")
	agent.Expect("seen=a")
	m.Run("task", "archive", "fix")
	m.Run("task", "delete", "fix")
	agent, _ = startTask(m, "fix")
	agent.SessionID()
	m.Run("close", "fix")
	if back := m.Pane(strings.TrimSpace(m.Run("task", "restore", "fix"))).Info(); back.Agent.SessionID != "" {
		t.Errorf("it carries %+v", back.Agent)
	}
}
