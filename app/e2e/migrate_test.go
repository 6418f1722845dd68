package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/pane/proc"
)

func TestAConversationComesOverFromEachKindOfFile(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, source, pane, flags string
		write                     func(m *rig.Machine, id string) string
	}{
		{"Superset", "superset", "p3", "", func(m *rig.Machine, id string) string { return writeSuperset(m, inAPITab(id)) }},
		{"Superset's v2", "superset", "p1", "", writeSupersetV2},
		{"cmux's session", "cmux", "p1", "--model opus", func(m *rig.Machine, id string) string {
			return writeCmux(m, `{"agent":{"kind":"claude","sessionId":"`+id+`","launchCommand":{"arguments":["claude","--model","opus"]}}}`)
		}},
		{"cmux's hook store", "cmux", "p1", "--permission-mode plan", func(m *rig.Machine, id string) string {
			m.WriteFile(".cmuxterm/claude-hook-sessions.json",
				fmt.Sprintf(`{"version":1,"sessions":{%q:{"sessionId":%[1]q,"surfaceId":"A","lastPermissionMode":"plan","updatedAt":1790000000}}}`, id))
			return writeCmux(m, "{}")
		}},
		{"resurrect's command line", "resurrect", "p1", "--effort low", func(m *rig.Machine, id string) string {
			return writeResurrect(m, "claude --effort low --resume "+id)
		}},
		{"resurrect with no id", "resurrect", "p1", "", func(m *rig.Machine, _ string) string { return writeResurrect(m, "claude") }},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			m := rig.New(t)
			id := talkElsewhere(m, "a")
			path := c.write(m, id)
			before := m.ReadFile(path)

			plan := m.Run("import", c.source, "--dry-run")
			if _, err := os.Stat(m.State().Path); err == nil {
				t.Error("a dry run made the state folder")
			}
			if got := m.Run("import", c.source, path); got != strings.Replace(plan, "Would import", "Imported", 1) {
				t.Errorf("the dry run said\n%s\nand the import\n%s", plan, got)
			}
			shape := m.Ls().Shape()
			expectOutput(t, m.Run("import", c.source), "Imported 0 workspaces, 0 panes", "an earlier import")
			m.ExpectShape(shape...)

			term := openWide(m)
			term.Expect(rig.Prompt)
			m.Run("focus", c.pane)
			term.Expect(claudeBanner, "MARK-a", rig.Prompt)
			term.Screenshot("imported")
			if len(m.Starts()) != 1 {
				t.Error("the agent started unasked")
			}
			term.Chord("enter")
			term.Expect(id, "seen=a", c.flags)
			m.ExpectSession(id, "live")
			if m.ReadFile(path) != before {
				t.Error("the source was changed")
			}
		})
	}
}

func TestTheQueueOutlastsEveryKindOfEndAndTheLatestRecordWins(t *testing.T) {
	t.Parallel()
	m, _ := importedConversation(t)
	m.Crash()
	m.Open().Expect(rig.Prompt)
	m.AwaitNewServer(m.KillServer())
	m.Run("restart")
	m.Run("quit")
	later := talkElsewhere(m, "later")
	writeSuperset(m, inAPITab(later))

	term := openWide(m)
	term.Expect(rig.Prompt)
	expectOutput(t, m.Run("import", "superset"), "Imported 0 workspaces")
	m.Pane("p3").ExpectState("deferred")
	term.Chord("2")
	term.Expect(claudeBanner, "MARK-later")

	// From here on it is a session like any other.
	m.Crash()
	term = m.Open()
	term.Expect(pickerTitle, "MARK-later")
	term.Press("enter")
	m.Pane("p3").Expect(later, "seen=later")
}

func TestTheRecordOfTheImportServesOnceTheSourceHasGone(t *testing.T) {
	t.Parallel()
	m, id := importedConversation(t)
	m.Sh("rm -r ~/.superset")
	m.Run("restore", "--pane", "p3")
	m.Pane("p3").Expect(id, "seen=a")
}

func TestAnAgentIsTakenOverFromCmuxThoughCmuxForgetsItAtOnce(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	id := m.OpenShell().Converse("claude", "a")
	process, err := proc.Lookup(m.StartsOf(id)[0].PID)
	if err != nil {
		t.Fatal(err)
	}
	store := m.WriteFile(".cmuxterm/claude-hook-sessions.json", fmt.Sprintf(
		`{"sessions":{%q:{"sessionId":%[1]q,"surfaceId":"A","pid":%d,"pidStartSeconds":%d}}}`, id, process.ID.PID, process.Started.Unix()))
	writeCmux(m, "{}")
	m.Run("import", "cmux")

	term := m.Open()
	term.Expect("Claude Code is still running in cmux")
	term.Chord("enter")
	term.Expect("Stop it in cmux")
	m.WriteFile(store, `{"sessions":{}}`)
	term.Press("y")
	term.Expect(id, "seen=a")
}

func TestWhatWasImportedAndClosedIsNotImportedAgain(t *testing.T) {
	t.Parallel()
	m, _ := importedConversation(t)
	m.Run("close", "p3")
	m.Run("quit")
	expectOutput(t, m.Run("import", "superset"), "Imported 0 workspaces")
}

func TestEndedAndUnpromptedRecordsGetNoBanner(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	writeSuperset(m, fmt.Sprintf(`{"a":{"agentId":"claude","agentSessionId":%q,"prompted":true,"endedAt":1790000000000},
"b":{"agentId":"claude","agentSessionId":%q,"prompted":false}}`, talkElsewhere(m, "a"), talkElsewhere(m, "b")))
	expectOutput(t, m.Run("import", "superset"), "0 resumable conversations", "ended", "never prompted")
	expectNothingSeeded(m, "p1")
	expectNothingSeeded(m, "p2")
}

func TestALookUpThatCannotReadItsSourceIsTriedAgain(t *testing.T) {
	t.Parallel()
	for name, reopen := range map[string]func(*rig.Machine, *rig.Terminal) *rig.Terminal{
		"on the next visit": func(_ *rig.Machine, term *rig.Terminal) *rig.Terminal {
			term.Chord("1")
			term.Expect("▌1")
			term.Chord("2")
			return term
		},
		"on the next launch": func(m *rig.Machine, _ *rig.Terminal) *rig.Terminal {
			m.Run("quit")
			return m.Open()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m, _ := importedConversation(t)
			term := m.Open()
			rig.EventuallyEqual(t, "the queue", func() []string { return queuedPanes(m) }, []string{"p3"})
			whole := m.ReadFile(supersetFile)
			m.WriteFile(supersetFile, whole[:len(whole)/2])
			term.Chord("2")
			term.Expect("cannot look up the session of pane p3")
			m.Pane("p3").Expect(rig.Prompt)

			m.WriteFile(supersetFile, whole)
			term = reopen(m, term)
			term.Expect(claudeBanner)
			term.ExpectGone("cannot look up")
		})
	}
}

func TestAnImportNeverOverwritesWhatAPaneRunsOrDoublesASession(t *testing.T) {
	t.Parallel()
	m, id := importedConversation(t)
	whole := m.ReadFile(supersetFile)
	m.WriteFile(supersetFile, "{")
	m.Run("focus", "p3")
	own := m.Pane("p3").Converse("claude", "own")
	m.WriteFile(supersetFile, whole)
	m.Run("focus", "p1")
	m.Run("focus", "p3")
	rig.EventuallyEqual(t, "the queue", func() []string { return queuedPanes(m) }, nil)
	if got := m.Pane("p3").Info().Agent.SessionID; got != own {
		t.Errorf("the pane carries %s, want its own %s", got, own)
	}

	m.Pane("p1").Expect(rig.Prompt)
	m.Pane("p1").Enter("claude --resume " + id)
	m.ExpectSession(id, "live")
	m.Run("import", "resurrect", writeResurrect(m, "claude --resume "+id))
	expectNothingSeeded(m, "p4")
}

func TestResumingAnImportedPaneAsksFirstIfItIsBusy(t *testing.T) {
	t.Parallel()
	m, id := importedConversation(t)
	term := m.Open()
	term.Chord("2")
	term.Expect(claudeBanner, rig.Prompt)
	term.Enter("sh -c 'echo busy-$((1+1)); sleep 600'")
	term.Expect("busy-2")
	term.Chord("enter")
	term.Expect("Stop what runs here")
	term.Press("n")
	term.ExpectGone("Stop what runs here")
	if len(m.StartsOf(id)) != 1 {
		t.Fatal("it resumed though the user said no")
	}
	term.Chord("enter")
	term.Expect("Stop what runs here")
	term.Press("y")
	term.Expect(id, "seen=a")
}

func TestADismissedImportStaysDismissed(t *testing.T) {
	t.Parallel()
	m, id := importedConversation(t)
	term := m.Open()
	term.Chord("2")
	term.Expect(claudeBanner)
	term.Click(term.Find("dismiss"))
	term.ExpectGone(claudeBanner)
	m.ExpectSession(id, "ended")

	m.Crash()
	m.Open().Expect(rig.Prompt)
	expectNothingSeeded(m, "p3")
	m.Run("import", "resurrect", writeResurrect(m, "claude --resume "+id))
	expectNothingSeeded(m, "p4")
}

func TestAnImportedPanesBannerFitsANarrowPaneAndTakesAClick(t *testing.T) {
	t.Parallel()
	m, id := importedConversation(t)
	m.Run("focus", "p3")
	term := m.OpenWindow(rig.Window{Cols: 32, Rows: 12})
	term.ExpectMatch(`Claude.*enter resume`)
	term.Screenshot("imported-narrow")
	term.Click(term.Find("resume"))
	m.ExpectSession(id, "live")
}

func TestAnImportedCommandIsOnlyOfferedAndImportedTextStaysText(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	row := "pane\tshop\t0\t1\t:*\t%d\thost\t:%s\t1\t%s\t:%s\n"
	path := m.WriteFile("save.txt", fmt.Sprintf(row, 0, m.Project, "tail", "tail -f notes")+
		fmt.Sprintf(row, 1, m.Project, "touch", "touch ran")+
		fmt.Sprintf(row, 2, m.Project, "claude", "claude --resume $(touch${IFS}ran)")+
		fmt.Sprintf(row, 3, "/no/such/folder", "sh", "")+
		"pane\tbroken\n"+
		"window\tshop\t0\t:a\x1b]0;seized\ab\t1\t:*\tnonsense\toff\n")
	output := m.Run("import", "resurrect", path)
	expectOutput(t, output, "Imported 1 workspace, 4 panes", "Skipped: line 5", "/no/such/folder is missing")

	term := m.OpenWindow(rig.Window{Cols: 300, Rows: 20})
	term.Expect("This pane ran a command", "Nothing was started")
	for _, pane := range []string{"p1", "p2", "p3"} {
		m.Pane(pane).Expect(rig.Prompt)
	}
	if _, err := os.Stat(m.Path("project/ran")); err == nil || len(m.Starts()) > 0 {
		t.Error("an imported command ran")
	}
	if strings.Contains(output+term.Raw(), "\x1b]0;seized") {
		t.Error("an escape sequence reached the terminal")
	}
}

func TestAFileThatIsNotTheFormatChangesNothing(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	huge := m.WriteFile("huge", "")
	if err := os.Truncate(huge, 65<<20); err != nil {
		t.Fatal(err)
	}
	paths := []string{huge, m.Project, m.Path("missing"), m.WriteFile("empty", ""), m.WriteFile("noise", "\x00\xff\x1b[2J"),
		m.WriteFile("other.json", `{"name":"shop"}`), m.WriteFile("deep.json", strings.Repeat("[", 100)+strings.Repeat("]", 100))}
	for _, source := range []string{"resurrect", "superset", "cmux"} {
		for _, path := range paths {
			if r := m.Try("import", source, path); r.Code != 1 || r.Stdout != "" || !strings.Contains(r.Stderr, path) || strings.Contains(r.Stderr, "\x1b") {
				t.Errorf("import %s %s gave %+v", source, path, r)
			}
		}
		expectOutput(t, m.Try("import", source).Stderr, "usual place", "name the file")
	}
	expectOutput(t, m.Try("import", "tmux").Stderr, "no tmux server is running")
	for _, args := range [][]string{{"import"}, {"import", "screen"}, {"import", "cmux", "-L", "x"}, {"import", "tmux", "-L", "x", "-S", "y"}} {
		if r := m.Try(args...); r.Code != 2 {
			t.Errorf("%q gave %+v, want a usage error", args, r)
		}
	}
	if _, err := os.Stat(m.State().Path); err == nil {
		t.Error("a failed import made the state folder")
	}
}

func TestOnlyTheFirstLaunchSaysThatThereIsSomethingToImport(t *testing.T) {
	t.Parallel()
	const hint = "Found superset to import"
	m := rig.New(t)
	writeSuperset(m, "{}")
	term := m.Open()
	term.Expect(hint, rig.Prompt)
	term.Screenshot("import-hint")
	term.Chord("backspace")
	term.ExpectGone(hint)

	m.Run("quit")
	term = m.Start(rig.Window{})
	if strings.Contains(term.Raw(), hint) {
		t.Error("the hint came again")
	}
}

func TestTheFirstLaunchsHintImports(t *testing.T) {
	t.Parallel()
	m := rig.New(t)
	writeSuperset(m, inAPITab(talkElsewhere(m, "a")))
	term := m.Open()
	term.Expect("Found superset to import")
	term.Chord("enter")
	term.Expect("Import from", "cmux (nothing found)")
	term.Press("enter")
	term.Expect("2 workspaces, 3 panes and 1 resumable")
	term.Screenshot("import-summary")
	m.ExpectShape("w1 [p1]", "w2 [p2 p3]", "w3 [p4]")
}
