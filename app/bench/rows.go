//go:build linux

package main

import (
	"fmt"
	"slices"
)

// figures are one peer's results, by the name of their row.
type figures map[string]float64

// row is one line of the report. paneward's figure may be at most limit times
// that of base, which is tmux or another row; with no base, limit is absolute.
type row struct {
	name, scenario string
	label, unit    string
	limit          float64
	base           string
}

var rows = []row{
	{"echo", "echo", "Keystroke echo, p50", "ms", 1, yardstick},
	{"flood-echo", "flood", "Echo beside a flooding pane, p50", "ms", 0.5, yardstick},
	{"flood-p99", "flood", "The same, p99", "ms", 1, yardstick},
	{"flood-bytes", "flood", "Sent to the terminal during that flood", "MB/s", 0.1, yardstick},
	{"cat-plain", "cat-plain", "cat of 20 MB plain, CPU", "s", 0.25, yardstick},
	{"cat-color", "cat-color", "cat of 20 MB colour and Unicode, CPU", "s", 0.15, yardstick},
	{"start", "start", "Cold start to a usable prompt", "ms", 1.5, yardstick},
	{"idle", "idle", "Idle CPU in 5 s, 1 pane", "ms", 5, ""},
	{"idle-30", "many", "Idle CPU in 5 s, 30 panes", "ms", 5, ""},
	{"empty-memory", "idle", "Memory (PSS), one empty pane", "MB", 6, yardstick},
	{"memory", "many", "Memory (PSS), 30 panes of 10,000 lines", "MB", 0.3, yardstick},
	{"resize", "many", "Worst echo there while the terminal is resized", "ms", 0.25, yardstick},
	{"long-resize", "long-lines", "The same with lines of 1,000 characters", "ms", 0.25, yardstick},
	{"long-memory", "long-lines", "Memory (PSS) there", "MB", 0, ""},
	{"restart-memory", "long-lines", "Its peak during a restart", "MB", 1.3, "long-memory"},
	{"open", "open", "Opening 100 panes, CPU", "s", 0, ""},
	{"big-open", "big-open", "Opening 1,000 panes, CPU", "s", 12, "open"},
	{"replay", "replay", "Ten panes replaying agents, CPU in 5 s", "ms", 0.5, yardstick},
	{"inbox-echo", "inbox", "Echo in the inbox, with 30 blocked agents, p50", "ms", 1.2, "echo"},
	{"inbox-idle", "inbox", "Idle CPU in 5 s there", "ms", 5, ""},
	{"task-echo", "task", "Echo in a task of 100,000 files that keeps changing, p50", "ms", 1.2, "echo"},
	{"task-idle", "task", "Idle CPU in 5 s there, once nothing changes", "ms", 5, ""},
	{"empty-go", "hook", "An empty Go program", "ms", 0, ""},
	{"hook", "hook", "paneward hook, start to durable", "ms", 5, "empty-go"},
	{"picker", "picker", "Launch to picker: 100 panes, 2,000 past sessions", "ms", 3, "start"},
	{"picker-memory", "picker", "Memory (PSS) there", "MB", 0, ""},
	{"big-picker", "big-picker", "The same: 1,000 panes, 20,000 past sessions", "ms", 5, "picker"},
	{"big-picker-memory", "big-picker", "Memory (PSS) there", "MB", 5, "picker-memory"},
	{"sessions", "sessions", "paneward sessions among 50,000, to its first screenful", "ms", 10, "start"},
	{"small-index", "small-search", "First index of 200 MB of transcripts, CPU", "s", 0, ""},
	{"small-index-memory", "small-search", "Its peak memory (RSS)", "MB", 100, ""},
	{"small-index-size", "small-search", "Its size, of the stores'", "%", 3, ""},
	{"index", "search", "First index of 2 GB, CPU", "s", 12, "small-index"},
	{"index-memory", "search", "Its peak memory (RSS)", "MB", 100, ""},
	{"index-size", "search", "Its size, of the stores'", "%", 3, ""},
	{"index-text", "search", "The text that it holds, of the stores' size", "%", 0, ""},
	{"index-first", "search", "Its first results in the dialog", "ms", 0, ""},
	{"index-echo", "search", "Echo while it is built, p50", "ms", 1.2, "echo"},
	{"rg", "search", "rg -l for a rare word in those 2 GB, p50", "ms", 0, ""},
	{"search", "search", "paneward search there, p95", "ms", 0.1, "rg"},
	{"search-new", "search", "The same with a new turn to index first, p50", "ms", 0, ""},
	{"search-alone", "search", "The same with no standby, p50", "ms", 0, ""},
	{"search-phrase", "search", "A phrase of common words that nobody said", "ms", 0, ""},
	{"search-key", "search", "A key in the search dialog, to its results, p95", "ms", 0.03, "rg"},
	{"search-the", "search", "The slowest key of \"the\", p50", "ms", 0.03, "rg"},
	{"search-paste", "search", "A whole query pasted there, p95", "ms", 0, ""},
}

func rowNames() []string {
	var names []string
	for _, r := range rows {
		names = append(names, r.name)
	}
	return names
}

// chooseRows returns the named rows and those that their targets refer to, or
// with no names all of them.
func chooseRows(names []string) ([]row, error) {
	for _, name := range names {
		if !slices.Contains(rowNames(), name) {
			return nil, fmt.Errorf("no row is called %q; see -help", name)
		}
	}
	var chosen []row
	for _, r := range slices.Backward(rows) {
		if len(names) == 0 || slices.Contains(names, r.name) || slices.ContainsFunc(chosen, func(c row) bool { return c.base == r.name }) {
			chosen = slices.Insert(chosen, 0, r)
		}
	}
	return chosen, nil
}

// judge returns the row's ratio, target and verdict, each empty if there is none.
func (r row) judge(all map[string]figures) (ratio, target, verdict string) {
	if r.limit == 0 {
		return "", "", ""
	}
	got, measured := all[subject][r.name]
	target = fmt.Sprintf("≤ %g %s", r.limit, r.unit)
	if r.base != "" {
		base, known := all[subject][r.base]
		if r.base == yardstick {
			base, known = all[yardstick][r.name]
		}
		got, measured = got/base, measured && known
		target = fmt.Sprintf("≤ %g × %s", r.limit, r.base)
		if measured {
			ratio = fmt.Sprintf("%.2f", got)
		}
	}
	switch {
	case !measured:
	case got <= r.limit:
		verdict = "met"
	default:
		verdict = "MISSED"
	}
	return ratio, target, verdict
}
