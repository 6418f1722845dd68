package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/paneward/paneward/app/e2e/rig"
)

// office is a machine with conversations in panes p1, p2 and so on. Each is
// marked with its pane's id, and the last is the most recently active.
type office struct {
	*rig.Machine
	t   *testing.T
	ids map[string]string // by pane
}

func emptyOffice(t *testing.T) office {
	t.Helper()
	return office{rig.New(t), t, map[string]string{}}
}

// newOffice opens a workspace for each size, with that many conversations in
// it, in folders ~/w1, ~/w2 and so on. The first is current; no terminal is attached.
// It calls t.Parallel.
func newOffice(t *testing.T, sizes ...int) office {
	t.Helper()
	t.Parallel()
	o := emptyOffice(t)
	var panes []rig.Pane
	for i, size := range sizes {
		dir := o.Mkdir(fmt.Sprint("w", i+1))
		panes = append(panes, o.NewWorkspace("--cwd", dir))
		for n := 1; n < size; n++ {
			panes = append(panes, panes[len(panes)-1].Split([][]string{{"--cwd", dir, "--down"}, {"--cwd", dir}}[n%2]...))
		}
	}
	for _, p := range panes {
		o.ids[p.ID] = p.Converse("claude", p.ID)
	}
	o.AwaitSaved(len(panes))
	return o
}

// crashToPicker cuts the power and launches again.
func (o office) crashToPicker() *rig.Terminal {
	o.t.Helper()
	o.Crash()
	term := o.Open()
	term.Expect(pickerTitle)
	return term
}

func (o office) expectBack(panes ...string) {
	o.t.Helper()
	for _, pane := range panes {
		o.Pane(pane).Expect("id="+o.ids[pane], "seen="+pane)
	}
}

// expectResumes waits until these panes' conversations, and no others, have been resumed: once for each mention.
func (o office) expectResumes(panes ...string) {
	o.t.Helper()
	rig.EventuallyEqual(o.t, "the resumed panes", func() (resumed []string) {
		for pane, id := range o.ids {
			for range len(o.StartsOf(id)) - 1 {
				resumed = append(resumed, pane)
			}
		}
		slices.Sort(resumed)
		return resumed
	}, panes)
}

func (o office) expectDeferred(panes ...string) {
	o.t.Helper()
	for _, pane := range panes {
		if info := o.Pane(pane).Info(); info.State != "deferred" || info.PID != 0 || info.Agent.SessionID != o.ids[pane] {
			o.t.Errorf("%s is %+v, want it deferred with its session and no process", pane, info)
		}
	}
}

func (o office) transcript(pane string) string {
	found, _ := filepath.Glob(o.Path(".claude/projects/*/" + o.ids[pane] + ".jsonl"))
	return found[0]
}

func (o office) rename(from, to string) {
	o.t.Helper()
	if err := os.Rename(o.Path(from), o.Path(to)); err != nil {
		o.t.Fatal(err)
	}
}

func (o office) remove(name string) {
	o.t.Helper()
	if err := os.RemoveAll(o.Path(name)); err != nil {
		o.t.Fatal(err)
	}
}
