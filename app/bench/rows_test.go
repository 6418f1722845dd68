//go:build linux

package main

import (
	"slices"
	"testing"
)

func TestARowBringsTheRowsItsTargetNeedsAndIsJudgedByThem(t *testing.T) {
	chosen, err := chooseRows([]string{"big-picker", "idle", "echo"})
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]figures{
		subject:   {"echo": 1, "start": 40, "idle": 5.5, "picker": 100, "big-picker": 600},
		yardstick: {"start": 16},
	}
	var got [][4]string
	for _, r := range chosen {
		ratio, target, verdict := r.judge(all)
		got = append(got, [4]string{r.name, ratio, target, verdict})
	}
	want := [][4]string{
		{"echo", "", "≤ 1 × tmux", ""},
		{"start", "2.50", "≤ 1.5 × tmux", "MISSED"},
		{"idle", "", "≤ 5 ms", "MISSED"},
		{"picker", "2.50", "≤ 3 × start", "met"},
		{"big-picker", "6.00", "≤ 5 × picker", "MISSED"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
