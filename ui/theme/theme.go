// Package theme holds the look of paneward's own chrome, and the helpers that
// make other people's text safe to show in it.
package theme

import (
	"cmp"
	"io"
	"slices"
	"strconv"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// The themes that Options.Name accepts.
const (
	Default  = "default"  // an accent colour, and faint secondary text
	contrast = "contrast" // no faint text
	mono     = "mono"     // no colour
)

// Names lists the themes.
func Names() []string { return []string{Default, contrast, mono} }

// Accents lists the colours that Options.Accent accepts, in palette order from
// 1. Black and white are left out: each vanishes on some background.
func Accents() []string { return []string{"red", "green", "yellow", "blue", "magenta", "cyan"} }

// Options chooses a Theme. Empty and unknown values mean the default.
type Options struct {
	Name    string
	Accent  string
	NoColor bool // NO_COLOR is set: as mono, whatever Name says
}

// Theme is a set of styles that use only the terminal's own palette and never
// assume a background, so one Theme suits light and dark. Rendering with it
// never queries a terminal. Get one from New and treat it as read-only.
type Theme struct {
	Text     lipgloss.Style // unstyled; derive new styles from this one
	Muted    lipgloss.Style // secondary text
	Title    lipgloss.Style
	Accent   lipgloss.Style
	Key      lipgloss.Style // the name of a key in a hint
	Selected lipgloss.Style // the current row or workspace: a solid bar
	Success  lipgloss.Style
	Warning  lipgloss.Style
	Error    lipgloss.Style
	Match    lipgloss.Style // what a search has found

	Border       lipgloss.Style // between panes
	ActiveBorder lipgloss.Style // around the focused pane and dialogs
	Banner       lipgloss.Style // a solid line that asks for attention
}

// New builds the theme that o describes.
func New(o Options) *Theme {
	r := lipgloss.NewRenderer(io.Discard)
	// Even without colour the profile is ANSI: Ascii would drop bold and reverse too.
	r.SetColorProfile(termenv.ANSI)
	r.SetHasDarkBackground(true) // unused, but if unset lipgloss may ask the terminal
	text := r.NewStyle()

	colored := func(name string) lipgloss.Style {
		if o.NoColor || o.Name == mono {
			return text
		}
		index := cmp.Or(slices.Index(Accents(), name)+1, cyan)
		return text.Foreground(lipgloss.Color(strconv.Itoa(index)))
	}
	accent, muted := colored(o.Accent), text.Faint(o.Name != contrast)
	return &Theme{
		Text:         text,
		Muted:        muted,
		Title:        text.Bold(true),
		Accent:       accent,
		Key:          accent.Bold(true),
		Selected:     text.Reverse(true),
		Success:      colored("green"),
		Warning:      colored("yellow"),
		Error:        colored("red").Bold(true),
		Match:        colored("yellow").Reverse(true),
		Border:       muted,
		ActiveBorder: accent,
		Banner:       accent.Reverse(true),
	}
}

// cyan is the default accent: the one hue that common palettes keep readable
// on both backgrounds and that means neither good nor bad.
const cyan = 6
