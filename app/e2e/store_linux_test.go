package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

// openWithOwnMounts runs a line of shell in a terminal and a mount namespace of its own.
func openWithOwnMounts(t *testing.T, m *rig.Machine, line string) *rig.Terminal {
	t.Helper()
	m.Need("unshare")
	m.Need("mount")
	m.Setenv("STATE", m.Mkdir(m.State().Path))
	if r := m.Exec(rig.Command{Argv: []string{"unshare", "-rm", "sh", "-c", "mount -t tmpfs none $STATE"}}); r.Code != 0 {
		t.Skipf("cannot mount in a private namespace: %s", r.Stderr)
	}
	// Where paneward puts its sockets when it cannot write the state folder.
	sum := sha256.Sum256([]byte(m.State().Path))
	t.Cleanup(func() { _ = os.RemoveAll(fmt.Sprintf("/tmp/paneward-0-%x", sum[:8])) })
	return m.OpenWindow(rig.Window{Argv: []string{"unshare", "-rm", "sh", "-c", line}})
}

func TestWhatAFullDiskRefusedIsWrittenOnceThereIsRoom(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	ids := agentWorkspaces(m, 2)
	term := m.Open()
	term.Expect("seen=p1")
	lift := m.LimitServersFiles()

	m.Run("close", "p2")
	term.Expect("Not saving", "disk is full")
	if r := m.Try("new"); r.Code != 0 || !strings.Contains(r.Stderr, "not saved") {
		t.Errorf("new: %+v", r)
	}
	m.Pane("p3").Converse("claude", "late")
	if r := m.Try("restart"); r.Code != 1 || !strings.Contains(r.Stderr, "nothing can be saved") {
		t.Errorf("restart: %+v", r)
	}
	if got := checkup(t, m); got["server"] != "failed" || got["saved"] != "failed" {
		t.Errorf("doctor: %v", got)
	}

	lift()
	term.ExpectGone("Not saving")
	m.Crash()
	m.Open().Expect(pickerTitle, "2 agent sessions", "MARK-p1", "MARK-late")
	m.ExpectSession(ids[1], "closed")
}

func TestAQuitThatCannotSaveSaysSoAndTheNextLaunchRecovers(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	agentWorkspaces(m, 1)
	term := m.Open()
	term.Expect("seen=p1")
	m.LimitServersFiles()
	m.Run("quit")
	term.Expect("are not saved")
	m.Open().Expect(pickerTitle, "MARK-p1")
}

func TestAFirstLaunchOnAFullDiskWorksAndSavesLater(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := openWithOwnMounts(t, m, `mount -t tmpfs -o size=4m none $STATE && { cat /dev/zero >$STATE/filler; exec paneward; }`)
	term.Expect(rig.Prompt, "Not saving", "disk is full")
	term.Enter("paneward doctor | awk '$2 == \"failed\" { printf \"%s,\", $1 }'; rm $STATE/filler")
	term.Expect("disk,server,saved,")
	term.ExpectGone("Not saving")
	term.Enter("clear; paneward doctor | grep save")
	term.Expect("just now, 1 pane")

	term.Chord("c")
	term.ExpectGone("just now")
	term.Expect(rig.Prompt)
	term.Enter("claude")
	term.SessionID()
	term.Say("MARK-a", "a")
	term.Enter("RUN: paneward sessions --json | grep resumable")
	term.Expect(`"resumable": true`)
}

func TestALaunchOnAReadOnlyDiskRecoversAndSavesLater(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	id := agentWorkspaces(m, 1)[0]
	m.Crash()
	term := openWithOwnMounts(t, m, `mount --bind $STATE $STATE && mount -o remount,bind,ro $STATE && exec paneward`)
	term.Expect(pickerTitle, "Not saving")
	term.Press("enter")
	term.Expect(id, "seen=p1")
	term.Chord("c")
	term.Expect(rig.Prompt)
	term.Enter("mount -o remount,bind,rw $STATE")
	term.ExpectGone("Not saving")
	m.AwaitSaved(2)
}

func TestAnAgentThatAFullDiskAndADeadServerBothMissedIsFoundAgain(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	cleared := agentWorkspaces(m, 1)[0]
	m.LimitServersFiles()
	m.Pane("p1").Clear("again")
	m.Pane(strings.TrimSpace(m.Try("new").Stdout)).Converse("claude --effort low", "late")
	m.Try("new") // the keeper starts this after it has taken the notes

	m.AwaitNewServer(m.KillServer()) // the next one has no limit
	m.Open().Expect("2 running sessions written back")
	m.Crash()
	m.Open().Expect(pickerTitle, "2 agent sessions", "MARK-again", "MARK-late")
	m.ExpectSession(cleared, "ended")
	if plan := m.Plan("--pane", "p2"); !slices.Contains(plan.Argv, "low") {
		t.Errorf("the launch is lost: %+v", plan)
	}
}

func TestClosesAndNamesThatAFullDiskRefusedOutliveTheServer(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	closed := agentWorkspaces(m, 2)[1]
	m.LimitServersFiles()
	m.Try("close", "p2")
	ada := m.Pane(strings.TrimSpace(m.Try("spawn", "ada").Stdout))
	id := ada.SessionID()
	ada.Say("MARK-a", "a")
	m.Try("new") // the keeper starts this after it has taken the notes

	m.AwaitNewServer(m.KillServer()) // the next one has no limit
	if listed := m.Run("ls"); strings.Contains(listed, "p2") {
		t.Errorf("the closed pane is back:\n%s", listed)
	}
	m.Crash()
	m.ExpectSession(closed, "closed")
	if s := m.Session(id); s.Name != "ada" {
		t.Errorf("the named agent lists as %+v", s)
	}
}

func TestThePaletteSaysWhyItCannotRestartOnAFullDisk(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	term := m.Start(rig.Window{})
	m.LimitServersFiles()
	m.Try("new")
	term.Expect("Not saving")
	term.Choose("restart server")
	term.Expect("cannot restart while nothing can be saved")
}
