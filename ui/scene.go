// Package ui draws paneward. It takes view data and reports what the user
// pointed at; it touches neither disk nor processes.
//
//	Layout ──Arrange──► Geometry ──► Scene ──SetScene──┐
//	                                                   ▼
//	a pane's reader ──► vt.Terminal ──Wake──────────► Painter ──► changed cells ──► tty
package ui

import (
	"maps"
	"reflect"
	"time"

	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui/copymode"
	"github.com/paneward/paneward/ui/theme"
)

// Scene is what one client sees, apart from the text inside its panes. Every
// string but Dialog is shown as plain text, whatever it holds. Once a Scene is
// given to a Painter, the caller must not change it, its map or its slices.
type Scene struct {
	Geometry      Geometry
	Theme         *theme.Theme    // required
	Panes         map[string]Pane // by id; only those in Geometry.Panes are needed
	Focus         string          // the pane that has the keyboard
	Workspaces    []Workspace
	SidebarScroll Scroll
	Inbox         Inbox     // shown if Layout.InboxRows made room for it
	Now           time.Time // waits count up to here: see Clock
	Bottom        BottomLine
	Dialog        string   // styled with SGR, and centred over the rest
	Numbered      []string // the panes that show one of PaneKeys, in order
	WindowTitle   string
	Mouse         bool // ask the terminal for mouse events
}

// sameAboveBottom reports whether two scenes look alike, but for their bottom lines and dialogs.
// Terminals are in use by other goroutines, so they are compared by identity, never by content.
func (s *Scene) sameAboveBottom(other *Scene) bool {
	if other == nil || s.Theme != other.Theme {
		return false
	}
	a, b := *s, *other
	a.Panes, b.Panes, a.Dialog, b.Dialog = nil, nil, "", ""
	if s.Geometry.Inbox.Empty() { // its header has the counts too
		a.Bottom = b.Bottom
	}
	return reflect.DeepEqual(a, b) && maps.EqualFunc(s.Panes, other.Panes, func(p, q Pane) bool {
		return p.Terminal == q.Terminal && p.Copy == q.Copy && reflect.DeepEqual(p, q)
	})
}

// Pane is the view of one pane.
type Pane struct {
	Terminal    *vt.Terminal
	Placeholder string // lines to centre where there is no Terminal
	Title       string // what runs there
	Subtitle    string // shown after the title if there is room
	Status      theme.Status
	Marks       []string       // short warnings, such as "not protected"
	Named       bool           // the user chose Title
	Synced      bool           // it gets what is typed into the others
	Banner      Banner         // shown if Layout.Banners made room for it
	Copy        *copymode.View // shown instead of the live screen
}

// Hint is a key and what it does, such as "ctrl+b enter" and "resume".
type Hint struct{ Key, Verb string }

// Tone is how much attention a message asks for.
type Tone int

// The tones.
const (
	Info Tone = iota
	Warning
	Error
)

// Banner is the line above a pane that tells what happened to it.
type Banner struct {
	Headline, Detail string
	Resume, Dismiss  Hint // either may be zero
	Tone             Tone
	// Subject, if Headline starts with it, is the first to go: the pane's title says it too.
	Subject string
}

// Workspace is one entry of the sidebar.
type Workspace struct {
	ID     string
	Number int
	Name   string
	Folder string
	Branch string
	// Repository is the path of the main checkout. Workspaces that share one are listed together.
	Repository string
	Status     theme.Status // the most urgent of its panes'
	Agents     []Agent
	// Added and Removed count the lines that a task has changed.
	Added, Removed int
	Current        bool
}

// Agent is the line, under its workspace, of an agent or of another pane that needs the user.
type Agent struct {
	Pane   string
	Name   string
	Status theme.Status
	Since  time.Time // when it began to need the user, or zero
}

// Scroll is where a list that is too long begins.
type Scroll struct {
	Top int
	// Free means that the user has scrolled, so the current entry may be out of view.
	Free bool
}

// Call is a place out of sight where an agent needs the user.
type Call struct {
	Name   string
	Status theme.Status
}

// BottomLine is the last row. Of Hints, Message, Calls and Notice it shows the
// first that is set, though only a blocked agent's call comes before a notice.
// The counts stay at its right end.
type BottomLine struct {
	Workspace string
	Synced    bool // typing goes to all its panes
	Counts    Counts
	Inbox     Hint // takes the place of Help while something needs the user
	Help      Hint
	Hints     []Hint // most useful first: the last ones go if room is short

	Message string
	Tone    Tone

	Calls  []Call // most urgent first
	Answer Hint

	Notice          string
	Accept, Dismiss Hint
}
