//go:build torture

package torture

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/paneward/paneward/app/e2e/rig"
	"github.com/paneward/paneward/pane/posix"
)

// durableAfter is how soon after the agent wrote it a turn must be on disk.
const durableAfter = time.Second

// hookFiles are those in the state folder that agents run or load.
var hookFiles = []string{"bin/hook", "bin/paneward", "plugins/paneward-opencode.js", "plugins/paneward-kilo.js", "plugins/paneward-qwen.json",
	"plugins/paneward-claude/hooks/hooks.json", "plugins/paneward-claude/.claude-plugin/plugin.json", "plugins/paneward-claude/skills/panes/SKILL.md"}

// The rounds prove nothing unless this holds.
func TestAPowerCutLosesWhatWasNotSyncedAndOnlyThat(t *testing.T) {
	m := rig.Bare(t)
	m.UseDisk()
	m.WriteFile("unsynced", "words")
	if err := posix.Sync(m.WriteFile("synced", "words")); err != nil {
		t.Fatal(err)
	}
	m.CutPower()
	if synced, unsynced := m.ReadFile("synced"), m.ReadFile("unsynced"); synced != "words" || unsynced != "" {
		t.Errorf("the synced file has %q, and the other %q", synced, unsynced)
	}
}

// Few rounds cut the power this early, and only a first launch writes these files.
func TestAPowerCutAfterTheFirstLaunchLeavesTheHookFilesWhole(t *testing.T) {
	rig.NeedDisk(t)
	r := newRun(t, nil)
	r.launch()
	r.CutPower()
	for _, name := range hookFiles {
		if text, err := os.ReadFile(filepath.Join(r.State().Path, name)); !strings.HasSuffix(string(text), "\n") {
			t.Errorf("%s has %q (%v)", name, text, err)
		}
	}
}

// cutTally is what the power cuts took and left.
type cutTally struct {
	due, lost  int           // turns that had to survive, and younger ones that did not
	oldestLost time.Duration // of those
}

func (c cutTally) String() string {
	return fmt.Sprintf("%d turns were older than %v, and had to survive; %d younger ones were lost, the oldest after %v",
		c.due, durableAfter, c.lost, c.oldestLost.Round(time.Millisecond))
}

// cutThePower mostly does so under traffic, and now and then while the server starts.
func (r *run) cutThePower() {
	// Earlier rounds ended in kills, after which nobody syncs what was written last.
	r.SyncDisk()
	r.WriteFile(turnsFile(r.Home), "")
	if r.random.IntN(10) == 0 {
		r.OpenWindow(rig.Window{Argv: []string{"paneward", "server"}})
		time.Sleep(r.delay(150 * time.Millisecond))
		r.CutPower()
		r.checkHookFiles()
		return
	}
	r.launch()
	var cut time.Time
	r.underTraffic(time.Duration(r.random.Int64N(int64(2500*time.Millisecond))), func() {
		cut = time.Now()
		r.Crash()
	})
	r.CutPower()
	r.checkTurns(cut)
	r.checkHookFiles()
}

func (r *run) checkTurns(cut time.Time) {
	for line := range strings.Lines(r.ReadFile(turnsFile(r.Home))) {
		fields := strings.Fields(line)
		pane, id, text, written := fields[0], fields[1], fields[2], time.Unix(0, must(strconv.ParseInt(fields[3], 10, 64)))
		if closing, tried := r.closing[pane]; tried && written.After(closing) {
			continue // as for prompts, what follows the close does not count
		}
		age, survived := cut.Sub(written), strings.Contains(r.ReadFile(transcriptFile(r.Home, id)), text)
		switch {
		case age > durableAfter && !survived:
			r.t.Errorf("session %s of pane %s lost a turn that was written %v before the cut", id, pane, age)
		case age > durableAfter:
			r.cuts.due++
		case !survived:
			r.cuts.lost, r.cuts.oldestLost = r.cuts.lost+1, max(r.cuts.oldestLost, age)
		}
	}
}

// checkHookFiles looks before a launch can mend them, since agents outside paneward run them too.
func (r *run) checkHookFiles() {
	agentRan := r.ReadFile(turnsFile(r.Home)) != ""
	for _, name := range hookFiles {
		text, err := os.ReadFile(filepath.Join(r.State().Path, name))
		if whole := strings.HasSuffix(string(text), "\n"); !whole && (err == nil || agentRan) {
			r.t.Errorf("%s has %q (%v)", name, text, err)
		}
	}
}
