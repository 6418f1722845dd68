package e2e

import (
	"slices"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

func TestTheCommandAndTheDialogFilterSessionsAlike(t *testing.T) {
	o := newOffice(t, 1, 1)
	named := o.Pane(o.Run("spawn", "reviewer", "--team", "violet", "--agent", "codex"))
	o.ids["p3"] = named.SessionID()
	named.Say("hello MARK-p3", "p3")
	rig.Eventually(t, "its prompt to be noted", func() bool { return o.Session(o.ids["p3"]).Resumable })
	term := o.Open()
	term.Chord("r")
	term.Expect("─ Sessions ─", "violet/reviewer", "hello MARK-p2")
	term.Screenshot("sessions")

	for query, pane := range map[string]string{
		"mark-P2": "p2", "~/w2": "p2", "code ~/w1": "p1", "codex": "p3", "reviewer": "p3", "violet": "p3", o.ids["p2"][:8]: "p2",
	} {
		if got := o.Sessions(query); len(got) != 1 || got[0].ID != o.ids[pane] {
			t.Errorf("%q lists %+v, want only the session of %s", query, got, pane)
		}
		term.Type("nothing")
		term.Expect("No session matches")
		term.Press("ctrl+u")
		term.Type(query)
		term.ExpectMatch(`> .*hello MARK-` + pane + ` .*(✓ finished|○ idle)`)
	}

	o.Crash()
	var order []string
	for _, s := range o.Sessions() {
		order = append(order, s.Pane+" "+s.State)
	}
	if want := []string{"p3 interrupted", "p2 interrupted", "p1 interrupted"}; !slices.Equal(order, want) {
		t.Errorf("with no server it lists %q, want %q", order, want)
	}
}

func TestOpenListsFollowWhatTheirAgentsDo(t *testing.T) {
	t.Parallel()
	for name, key := range map[string]string{"sessions": "r", "search": "f"} {
		t.Run(name, func(t *testing.T) {
			o := newOffice(t, 1, 1)
			p := o.Pane("p2")
			p.Enter("HOLD-turn")
			p.ExpectStatus("working")
			term := o.Open()
			term.Chord(key)
			const row = `hello MARK-p2 .*Claude Code +`
			term.ExpectMatch(row + `● working`)
			o.Release("turn")
			term.ExpectMatch(row + `✓ finished`)
			p.Enter("/exit")
			term.ExpectMatch(row + `\W*ended`)
		})
	}
}

func TestEnterJumpsToALiveSessionAndResumesADeadOne(t *testing.T) {
	o := newOffice(t, 1, 1, 1, 1)
	o.Run("close", "p3")
	o.Run("close", "p4")
	o.rename("w4", "away")
	o.Run("restart") // closed sessions are now only on disk
	term := o.Open()
	open := func(pane string) {
		term.Chord("r")
		term.Type("MARK-" + pane)
		term.ExpectMatch(`> hello MARK-` + pane + ` .* (finished|idle|closed)`)
		term.Press("enter")
	}
	open("p2")
	term.Expect("id=" + o.ids["p2"])
	open("p3")
	term.Expect("--resume "+o.ids["p3"], "seen=p3")

	open("p4")
	term.Expect("folder is missing")
	o.ExpectShape("w1 [p1]", "w2 [p2]", "w5 [p5]")
	o.ExpectSession(o.ids["p4"], "closed")
	o.expectResumes("p3")
}
