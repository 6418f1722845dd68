package e2e

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/app/e2e/script"
	"github.com/paneward/paneward/journal"
)

// newMuteOffice has one pane, p1, whose agents leave no trace of their ids while they run.
// It calls t.Parallel.
func newMuteOffice(t *testing.T) office {
	t.Helper()
	t.Parallel()
	o := emptyOffice(t)
	o.Setenv(script.NoLiveFile, "1")
	o.NewWorkspace()
	return o
}

// startMute starts an agent with no hooks, and waits until it has been noted with no id.
func (o office) startMute(p rig.Pane, agent string) {
	o.t.Helper()
	p.Expect(rig.Prompt)
	p.Enter(map[string]string{"claude": "claude --bare", "codex": "codex", "gemini": "gemini"}[agent])
	o.ids[p.ID] = p.SessionID()
	rig.Eventually(o.t, "the agent to be noted", func() bool { return p.Info().Agent.Kind == agent })
	if id := p.Info().Agent.SessionID; id != "" {
		o.t.Fatalf("the id %s was captured", id)
	}
	o.Run("focus", p.ID) // answered once everything before it is on disk
}

// twoConversations leaves p1 dead after an earlier conversation and then its latest, and returns the earlier's id.
func (o office) twoConversations(agent string) string {
	o.t.Helper()
	p := o.Pane("p1")
	o.startMute(p, agent)
	earlier := o.ids["p1"]
	p.Say("hello MARK-earlier", "earlier")
	o.ids["p1"] = p.Clear("p1")
	// With no hooks the reply shows before the turn is known to be over, and a crash in between would cut it off.
	rig.Eventually(o.t, "the turn to be over", func() bool { return p.Info().Agent.Status != "working" })
	o.Run("focus", p.ID) // answered once everything before it is on disk
	return earlier
}

func forEachDiscoverable(t *testing.T, test func(o office, agent string)) {
	t.Parallel()
	for _, agent := range []string{"claude", "codex", "gemini"} {
		t.Run(agent, func(t *testing.T) { test(newMuteOffice(t), agent) })
	}
}

func TestALostIDWithOneCandidateIsBoundAndSaved(t *testing.T) {
	forEachDiscoverable(t, func(o office, agent string) {
		o.startMute(o.Pane("p1"), agent)
		o.Pane("p1").Say("hello MARK-p1", "p1")
		o.Crash()
		if plan := o.Plan("--pane", "p1"); !slices.Contains(plan.Argv, o.ids["p1"]) || len(plan.Notices) > 0 || o.ServerPID() != 0 {
			o.t.Errorf("with no server the plan is %+v", plan)
		}

		term := o.crashToPicker()
		term.ExpectMatch(`\[x\] .*hello MARK-p1`)
		o.ExpectSession(o.ids["p1"], "interrupted")
		term.Press("enter")
		o.expectBack("p1")
	})
}

func TestThePickerMarksAGuessAndOffersTheOthers(t *testing.T) {
	forEachDiscoverable(t, func(o office, agent string) {
		earlier := o.twoConversations(agent)
		term := o.crashToPicker()
		term.ExpectMatch(`\[x\] .*hello MARK-p1 \(guess\)`)
		term.Screenshot("picker-guess")
		term.Press("tab")
		term.Expect("Guess 2 of 2", "MARK-earlier")
		term.Press("enter")
		term.Expect(earlier, "seen=earlier")
	})
}

func TestAnAutomaticStartLeavesAGuessToTheBanner(t *testing.T) {
	forEachDiscoverable(t, func(o office, agent string) {
		o.twoConversations(agent)
		o.Run("quit")
		o.Open().Expect("was interrupted · guess: hello M", rig.Prompt)
		o.Crash()
		o.Config("[recovery]\nmode = \"auto\"\n")
		term := o.Open()
		term.Expect("was interrupted · guess: hello M", rig.Prompt)
		if len(o.Starts()) != 1 {
			o.t.Error("the guess was started unasked")
		}
		term.Chord("enter")
		o.expectBack("p1")
	})
}

func TestRestorePaneAcceptsAGuessAndNamesTheOthers(t *testing.T) {
	forEachDiscoverable(t, func(o office, agent string) {
		earlier := o.twoConversations(agent)
		o.Crash()
		o.NewWorkspace() // so that a server runs
		plan := o.Plan("--pane", "p1")
		if !slices.Contains(plan.Argv, o.ids["p1"]) || !strings.Contains(strings.Join(plan.Notices, " "), earlier) {
			o.t.Errorf("the plan is %+v", plan)
		}
		if r := o.Try("restore", "--pane", "p1"); r.Code != 0 || !strings.Contains(r.Stderr, "is a guess") || !strings.Contains(r.Stderr, earlier) {
			o.t.Errorf("restore gave %+v", r)
		}
		o.expectBack("p1")
	})
}

func TestTwoPanesWithLostIDsInOneFolderGetOneConversationEach(t *testing.T) {
	o := newMuteOffice(t)
	for _, p := range []rig.Pane{o.Pane("p1"), o.Pane("p1").Split()} {
		o.startMute(p, "gemini")
		p.Say("hello MARK-"+p.ID, p.ID)
	}
	o.Crash()
	if first, second := o.Plan("--pane", "p1"), o.Plan("--pane", "p2"); slices.Equal(first.Argv, second.Argv) {
		t.Errorf("both would run %q", first.Argv)
	}
	o.crashToPicker().Press("enter")
	o.expectBack("p1", "p2")
}

func TestYesterdaysTranscriptIsNotGivenToAnUnpromptedAgent(t *testing.T) {
	o := newMuteOffice(t)
	o.OpenShell().Converse("gemini", "old")
	found, _ := filepath.Glob(o.Path(".gemini/tmp/*/chats/*"))
	old, yesterday := found[0], time.Now().AddDate(0, 0, -1)
	o.WriteFile(old, strings.ReplaceAll(o.ReadFile(old), time.Now().UTC().Format(time.DateOnly), yesterday.UTC().Format(time.DateOnly)))
	if err := os.Chtimes(old, yesterday, yesterday); err != nil {
		t.Fatal(err)
	}
	o.startMute(o.Pane("p1"), "gemini")
	chats := filepath.Dir(old)
	o.WriteFile(chats+"/session-cut-off.jsonl", `{"sessionId":"11111111-2222-4333-84`)
	o.WriteFile(chats+"/.DS_Store", "\x00\x01")
	o.Mkdir(chats + "/session-folder.jsonl")
	o.Crash()

	for _, r := range []rig.Result{o.Try("restore", "--pane", "p1", "--dry-run"), o.Try("restore", "--pane", "p1")} {
		if r.Code != 1 || !strings.Contains(r.Stderr, "never reported its id") {
			t.Errorf("restore gave %+v, want a refusal that says why", r)
		}
	}
	term := o.Open()
	term.Expect("id is unknown", rig.Prompt)
	if term.Shows(pickerTitle) {
		t.Error("the picker opened with nothing to offer")
	}
}

func TestANamedAgentWithALostIDResumesAfterAStop(t *testing.T) {
	o := newMuteOffice(t)
	p := o.Pane(o.Run("spawn", "ada", "--agent", "gemini"))
	id := p.SessionID()
	rig.Eventually(t, "the agent to be noted", func() bool { return p.Info().Agent.Kind == "gemini" })
	p.Say("hello MARK-a", "a")
	o.Run("stop", "ada")
	o.Pane(o.Run("spawn", "ada")).Expect(id, "seen=a")
}

func TestALiveSessionOrLockFileSparesTheGuess(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"claude --bare", "codex"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			o := emptyOffice(t)
			p := o.NewWorkspace()
			p.Converse(command, "earlier")
			o.ids["p1"] = p.Clear("p1")
			rig.Eventually(t, "the new id to be noted", func() bool { return o.Session(o.ids["p1"]).Resumable })

			o.Run("quit")
			o.Open()
			o.expectBack("p1")
		})
	}
}

func TestAResumeWaitsUntilTheIDThatWasFoundIsOnDisk(t *testing.T) {
	o := newMuteOffice(t)
	o.twoConversations("claude")
	term := o.crashToPicker()
	term.Press("esc")
	term.Expect("guess: hello M", rig.Prompt)
	o.Run("focus", "p1") // finishes the last save, which would hold up the look-up instead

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
