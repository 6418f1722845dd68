package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestAConversationReopenedInAPlainTerminalGetsNoSecondProcess(t *testing.T) {
	m, p, id := spawnAda(t)
	m.Crash()
	outside := m.OpenShell()
	outside.Enter("claude --resume " + id)
	outside.Expect("seen=a")
	pid := latestRun(t, m).PID

	for _, args := range [][]string{{"spawn", "ada"}, {"restore", "--pane", p.ID}, {"restore", "claude", id}} {
		if r := m.Try(args...); r.Code != 1 || !strings.Contains(r.Stderr, fmt.Sprintf("outside paneward (pid %d)", pid)) {
			t.Fatalf("%q gave %+v, want to be told where it runs", args, r)
		}
	}
	term := m.Open()
	term.ExpectMatch(`\[ \] .*open elsewhere`)
	term.Press("esc")
	outside.Enter("/exit")
	rig.Eventually(t, "the agent to go", func() bool { return !m.Running(pid) })
	term.Chord("enter")
	term.Expect(id, "seen=a")
}

func TestSpawnAndTheLaunchThatItCausesAgreeOnALostID(t *testing.T) {
	o := newMuteOffice(t)
	p := o.Pane(o.Run("spawn", "ada", "--agent", "gemini"))
	id := p.SessionID()
	wantBound(p, "", "live")
	p.Say("hello MARK-a", "a")
	o.Run("focus", p.ID) // answered once everything before it is on disk
	o.Crash()
	chats, _ := filepath.Glob(o.Path(".gemini/tmp/*/chats"))
	for n := range 3000 { // so that both are searching at once
		o.WriteFile(fmt.Sprintf("%s/session-%d.jsonl", chats[0], n), "{}\n")
	}
	if got := o.Run("spawn", "ada"); got != p.ID {
		t.Fatalf("spawn printed %s, want %s", got, p.ID)
	}
	p.Expect(id, "seen=a")
	if sessions := o.Sessions(); len(sessions) != 1 {
		t.Errorf("the journal has %+v", sessions)
	}
}
