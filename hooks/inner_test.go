package hooks

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/paneward/paneward/journal"
)

func placed(r Report) placement { return placement{r.Event.Pane, r.TTY, r.Event.Inner} }

func wantPlace(t *testing.T, what string, r Report, want placement) {
	t.Helper()
	if got := placed(r); got != want {
		t.Errorf("%s is at %+v, want %+v", what, got, want)
	}
}

// tmuxFrom starts a tmux server with a process's environment, and returns the shell of its pane %3.
func tmuxFrom(f *fake) *fake {
	server := f.w.daemon("tmux", "new").with(f.env...)
	return server.job("-zsh").on(9).with(fmt.Sprintf("TMUX=/tmp/s,%d,0", server.ID.PID), "TMUX_PANE=%3")
}

const listViewers = "-S /tmp/s list-clients -t %3 -F #{client_activity} #{client_tty}"

func TestAnAgentOnAnInnerTerminalBelongsToThePaneAboveIt(t *testing.T) {
	w := newWorld(t)
	editor := w.shell.job("nvim").job("bash").on(9)
	wantPlace(t, "one in an editor", editor.job("claude").prompt("claude"), placement{"p1", paneTTY, true})
	wantPlace(t, "one two terminals deep", editor.job("script").job("claude").on(10).prompt("claude"), placement{"p1", paneTTY, true})

	window := w.daemon("code").with(w.shell.env...).job("bash").on(11)
	wantPlace(t, "one that only inherited the variables", window.job("claude").prompt("claude"), placement{"", 11, false})
}

func TestAnAgentInTmuxIsWhereThatWasLastUsed(t *testing.T) {
	w := newWorld(t)
	ours, theirs := tmuxFrom(w.shell), tmuxFrom(w.daemon("xterm"))
	wantPlace(t, "a detached one", ours.job("claude").prompt("claude"), placement{"", 0, true})

	w.tmuxSays = map[string]string{listViewers: "1800000009 /dev/pts/7\n1800000001 /dev/pts/2\n"}
	wantPlace(t, "an attached one", ours.job("claude").prompt("claude"), placement{"", paneTTY, true})
	foreign := journal.TmuxPane(journal.Process(w.find(theirs.Parent).ID), "%3")
	wantPlace(t, "one whose tmux began outside", theirs.job("claude").prompt("claude"), placement{foreign, paneTTY, true})
}

func TestAnAgentWithNoHooksIsSeenOnAnInnerTerminal(t *testing.T) {
	w := newWorld(t)
	editor, client := w.shell.job("nvim"), w.shell.job("tmux", "-2", "-f", "conf", "-Lwork", "attach", "-L")
	inEditor, shown := editor.job("bash").on(10).job("gemini"), tmuxFrom(w.shell)
	inTmux := shown.job("gemini")
	w.tmuxSays = map[string]string{
		"-L work list-clients -F #{client_pid} #{pane_pid}": "1 2\n" + strconv.Itoa(client.ID.PID) + " " + strconv.Itoa(shown.ID.PID) + "\n"}

	for job, want := range map[*fake]*fake{editor: inEditor, client: inTmux} {
		if seen, _ := w.SightAgain(job.ID.PID, Sighting{}); seen.Owner != journal.Process(want.ID) || !seen.Inner {
			t.Errorf("under %q: got %+v", job.argv, seen)
		}
		if _, found := w.Sight(job.ID.PID); found {
			t.Errorf("an importer would take the agent under %q for the pane's own", job.argv)
		}
	}
}
