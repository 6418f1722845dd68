package e2e

import (
	"database/sql"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
	"github.com/paneward/paneward/journal"
)

func TestTypingAtTheNextLaunchDoesNotEndAnAgentThatWasSlowToDie(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.InstallScript("gemini", `trap '' HUP; echo ready; until test -e ~/go; do sleep 0.1; done`)
	p := m.NewWorkspace()
	p.Enter("gemini")
	wantBound(p, "", "live")
	m.AwaitSaved(1)
	var doomed []int
	for _, process := range m.Processes() {
		if process.Name == "paneward" {
			m.Signal(process.ID.PID, syscall.SIGSTOP)
			doomed = append(doomed, process.ID.PID)
		}
	}
	for _, pid := range doomed {
		m.Kill(pid)
	}

	term := m.Open()
	term.Expect(rig.Prompt)
	term.Enter("echo >~/go")
	wantBound(p, "", "interrupted")
}

func TestTypingToAnAgentDoesNotCloseThePaneWhenItsShellDiesNext(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	m.NewWorkspace()
	p := m.NewWorkspace()
	id := p.Converse("claude; until test -e ~/go; do sleep 0.1; done; exit 1", "a")
	p.Say("hello MARK-b", "a", "b")
	m.Kill(m.StartsOf(id)[0].PID)
	m.ExpectSession(id, "interrupted")
	m.WriteFile("go", "")
	p.ExpectState("exited")
	m.ExpectSession(id, "interrupted")
}

func TestAPaneThatCannotRepaintSaysWhyItIsBlank(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	p := m.NewWorkspace()
	p.Expect(rig.Prompt)
	m.AwaitNewServer(m.KillServer())
	p.Expect("this pane's text was lost")
	wantWorkingShell(p)
}

func TestSpawnStartsFreshOnceAResumeHasFailed(t *testing.T) {
	m, _, id := spawnAda(t)
	m.Run("quit")
	m.Setenv(script.FailResume, id)
	failed := m.Pane(m.Run("spawn", "ada"))
	failed.Expect("No conversation found", rig.Prompt)

	r := m.Try("spawn", "ada")
	if r.Code != 0 || !strings.Contains(r.Stderr, "failed to resume") || !strings.Contains(r.Stderr, id) {
		t.Fatalf("spawn gave %+v, want it to say why it starts fresh", r)
	}
	m.Pane(strings.TrimSpace(r.Stdout)).Say("hello MARK-b", "b")
	wantBound(failed, id, "interrupted")
}

func TestReopeningAnImportedPaneBringsItsConversationToo(t *testing.T) {
	t.Parallel()
	m, id := importedConversation(t)
	term := m.Open()
	term.Expect(rig.Prompt)
	m.Run("close", "p3")
	term.Chord("u")
	wantBound(m.Pane("p4"), id, "interrupted")
}

func TestAResumeWaitsUntilTheIDThatWasFoundIsOnDisk(t *testing.T) {
	o := newMuteOffice(t)
	o.twoConversations("claude")
	term := o.crashToPicker()
	term.Press("esc")
	term.Expect("guess: hello M", rig.Prompt)
	time.Sleep(time.Second) // for the last save, which would hold up the look-up instead

	store, _, err := journal.Open(o.State().Path)
	if err == nil {
		defer store.Close()
		err = store.Write(func(tx *sql.Tx) error { // stands in for a slow disk
			_, err := tx.Exec(`UPDATE store SET notice = ''`)
			term.Chord("enter")
			time.Sleep(time.Second)
			return err
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	o.expectBack("p1")
}
