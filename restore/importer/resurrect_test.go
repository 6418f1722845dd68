package importer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// tabbed turns lines with | between their fields into a save.
func tabbed(lines ...string) string { return strings.ReplaceAll(strings.Join(lines, "\n"), "|", "\t") }

func TestAResurrectSaveComesOver(t *testing.T) {
	host := newHost(t)
	result := importText(host, "resurrect", sample("resurrect"))
	wantSame(t, sketch(host, result.Layout), []string{
		"*shop:code zoomed = row 0.75(/home/dev/shop claude:1, column 0.25(/home/dev/my old notes, *~/café))",
		"api = */srv/api codex:",
	})
	panes := result.Layout.Panes
	wantSame(t, panes[0].Import.Record.FromArgv, true)
	wantText(t, strings.Join(panes[0].Import.Record.Launch.Argv, " "), "claude --model opus")
	wantSame(t, [][]string{panes[0].Command, panes[1].Command, panes[2].Command}, [][]string{nil, nil, {"vim", "notes.md"}})
	wantSame(t, result.Skipped, nil)
	wantSame(t, result.Notes[2], "the folder "+host.Home+"/café is missing")
	wantSame(t, result.Conversations(), 1)
}

func TestOlderAndShiftedSavesReadTheSame(t *testing.T) {
	const layout = "0352,161x40,0,0{80x40,0,0,4,80x40,81,0,7}"
	host := newHost(t)
	for _, text := range []string{
		tabbed("pane|shop|1|1|:*|0|:title|:/a b|0|claude|:claude", "pane|shop|1|1|:*|1|title|:/c|1|bash|:", "window|shop|1|:code|1|:*|"+layout+"|:"),
		tabbed("pane|shop|1|:code|1|:*|0|:/a\\ b|0|claude|:claude", "pane|shop|1|:code|1|:*|1|:/c|1|bash|:", "window|shop|1|1|:*|"+layout),
		tabbed("pane|shop|1|1|:*|0|:/a b|0|claude|4242|:", "pane|shop|1|1|:*|1|:/c|1|bash|4243|:codex", "window|shop|1|:code|1|:*|"+layout+"|off"),
	} {
		wantSame(t, sketch(host, importText(host, "resurrect", text).Layout), []string{"*shop:code = row 0.50(/a b claude:, */c)"})
	}
}

func TestABadLineIsSkippedAndItsWindowStillComesOver(t *testing.T) {
	host := newHost(t)
	result := importText(host, "resurrect", strings.Replace(sample("resurrect"), "*Z\t1\t", "*Z\tone\t", 1)+"pane\tshop\t1")
	wantSame(t, sketch(host, result.Layout)[0], "*shop:code zoomed = row 0.50(/home/dev/shop claude:1, *~/café)")
	wantText(t, strings.Join(result.Skipped, "\n"), "line 3:", "line 9:")
	wantText(t, strings.Join(result.Notes, "\n"), "window shop:1: its layout does not match its panes")
}

func TestAnEmptyLastSaveGivesWayToTheNewestGoodOneInTheConfiguredFolder(t *testing.T) {
	host := newHost(t)
	write(host, ".tmux.conf", "# set -g @resurrect-dir /old\nset -g @resurrect-dir '~/my saves' # here\n")
	write(host, "my saves/tmux_resurrect_20260101T000000.txt", tabbed("pane|old|1|1|:*|0|t|:/old|1|bash|:"))
	write(host, "my saves/tmux_resurrect_20260102T000000.txt", sample("resurrect"))
	empty := write(host, "my saves/tmux_resurrect_20260103T000000.txt", "")
	check(os.Symlink(filepath.Base(empty), filepath.Join(filepath.Dir(empty), "last")))

	result := must(Read(host, "resurrect", ""))
	wantSame(t, len(result.Layout.Panes), 4)
	wantText(t, strings.Join(result.Notes, "\n"), "last is empty, so tmux_resurrect_20260102T000000.txt was read instead")
}
