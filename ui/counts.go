package ui

import (
	"fmt"
	"strings"

	"github.com/paneward/paneward/ui/theme"
)

// Counts says how many panes have each status. Idle ones are not shown.
type Counts map[theme.Status]int

func (c Counts) shown() []theme.Status {
	var shown []theme.Status
	for _, status := range theme.ByUrgency() {
		if c[status] > 0 && status.MoreUrgent(theme.Idle) {
			shown = append(shown, status)
		}
	}
	return shown
}

func (c Counts) needUser() bool { return len(c.shown()) > 0 && c.shown()[0].NeedsUser() }

// long is "2 blocked · 1 finished · 9 working".
func (c Counts) long(t *theme.Theme) string {
	var parts []string
	for _, status := range c.shown() {
		text := fmt.Sprintf("%d %s", c[status], status)
		if status == theme.Bell {
			text = theme.Count(c[status], "bell")
		}
		style := t.Muted
		if status.NeedsUser() {
			style = t.StatusStyle(status)
		}
		parts = append(parts, style.Render(text))
	}
	return strings.Join(parts, t.Muted.Render(separator))
}

// short is "!2 ✓1 ●9". Statuses that share a symbol are added up.
func (c Counts) short(t *theme.Theme) string {
	bySymbol := map[string]int{}
	for status, n := range c {
		bySymbol[status.Symbol()] += n
	}
	var parts []string
	for _, status := range c.shown() {
		if n := bySymbol[status.Symbol()]; n > 0 {
			parts = append(parts, t.StatusStyle(status).Render(fmt.Sprint(status.Symbol(), n)))
			delete(bySymbol, status.Symbol())
		}
	}
	return strings.Join(parts, " ")
}
