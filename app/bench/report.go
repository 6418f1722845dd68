//go:build linux

package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	lgtable "github.com/charmbracelet/lipgloss/table"
)

// table is Markdown, for the docs to take as it is.
func table(chosen []row, peers []peer, all map[string]figures) string {
	headers := []string{"row", "At 200x50"}
	for _, p := range peers {
		headers = append(headers, p.name)
	}
	t := lgtable.New().Headers(append(headers, "ratio", "target", "")...).
		Border(lipgloss.MarkdownBorder()).BorderTop(false).BorderBottom(false).
		StyleFunc(func(_, _ int) lipgloss.Style { return lipgloss.NewStyle().Padding(0, 1) })
	for _, r := range chosen {
		cells := []string{r.name, r.label}
		for _, p := range peers {
			cell := ""
			if value, ok := all[p.name][r.name]; ok {
				cell = threeDigits(value) + " " + r.unit
			}
			cells = append(cells, cell)
		}
		ratio, target, verdict := r.judge(all)
		t.Row(append(cells, ratio, target, verdict)...)
	}
	return t.String() + "\n"
}

func threeDigits(v float64) string {
	decimals := 2 - int(math.Log10(max(v, 1)))
	return strconv.FormatFloat(v, 'f', max(decimals, 0), 64)
}

// conditions says what was measured, and on what.
func conditions(peers []peer) string {
	var parts []string
	for _, p := range peers {
		cmd := exec.Command(p.path, p.versionArg)
		cmd.Env = []string{}
		version, _ := cmd.Output() // the figures stand without it
		parts = append(parts, strings.TrimSpace(string(version)))
	}
	cpuinfo, _ := os.ReadFile("/proc/cpuinfo")
	model := runtime.GOARCH
	if m := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(cpuinfo); m != nil {
		model = string(m[1])
	}
	loadavg, _ := os.ReadFile("/proc/loadavg")
	load, _, _ := strings.Cut(string(loadavg), " ")
	return fmt.Sprintf("%s; %d × %s; load average %s\n", strings.Join(parts, ", "), runtime.NumCPU(), model, load)
}
