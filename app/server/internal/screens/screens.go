// Package screens keeps the last of each pane's text on disk if recovery.screens
// is on, and shows it again in a pane that has lost its screen.
package screens

import (
	"log/slog"
	"path/filepath"
	"strings"
	"time"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/viewers"
	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui/theme"
)

const (
	// delay gathers a pane's output into one write.
	delay = 3 * time.Second
	// historyRows is how much is kept of what has scrolled off the screen.
	historyRows = 500

	dim, plain, clearScreen = "\x1b[2m", "\x1b[m", "\x1b[H\x1b[2J"
)

// Screens writes only after a pane has printed, and one batch at a time.
type Screens struct {
	loop     *loop.Loop
	log      *slog.Logger
	settings *settings.Settings
	viewers  *viewers.Viewers
	mux      *mux.Mux
	folder   *folder

	printed map[string]bool // panes whose files are out of date
	shown   map[string]bool // panes that were given their old text, and have run only shells since
	// due means that the folder is out of date, and saving that a timer or a write is under way.
	due, saving bool
}

// New returns the screens of a state folder.
func New(l *loop.Loop, log *slog.Logger, s *settings.Settings, v *viewers.Viewers, mx *mux.Mux, stateDir string) *Screens {
	return &Screens{loop: l, log: log, settings: s, viewers: v, mux: mx, folder: &folder{path: filepath.Join(stateDir, "screens")},
		printed: map[string]bool{}, shown: map[string]bool{}}
}

func (s *Screens) enabled() bool { return s.settings.Config().SaveScreens }

// Earlier is what to write to a blank screen to give it a pane's saved text, or nil.
// The file is not trusted to be free of escape sequences. It reads the disk, so it is for the launch.
func (s *Screens) Earlier(pane string) []byte {
	if !s.enabled() {
		return nil
	}
	saved := s.folder.read(pane)
	if saved == "" {
		return nil
	}
	text := []byte(dim)
	for line := range strings.Lines(saved) {
		text = append(text, theme.Plain(strings.TrimSuffix(line, "\n"))+"\r\n"...)
	}
	return append(text, "paneward: the text above was saved before paneward stopped"+plain+"\r\n"...)
}

// Restore gives every pane that has no screen its saved text. It too is for the launch.
func (s *Screens) Restore() {
	for _, p := range s.mux.Panes() {
		if p.Screen() != nil {
			continue
		}
		if text := s.Earlier(p.ID()); text != nil {
			cols, rows := s.viewers.PaneSize(p.ID())
			s.mux.GiveScreen(p, cols, rows).Terminal().Write(text)
			s.shown[p.ID()] = true
		}
	}
}

// Handle notes what makes the folder out of date.
func (s *Screens) Handle(c change.Change) {
	switch c := c.(type) {
	case change.ScanDue:
		s.notePrinted(c.Pane)
	case change.ProcessExited: // its last words come with no scan
		s.notePrinted(c.Pane)
	case change.ProcessStarting:
		s.makeWayForAgent(s.mux.Pane(c.Pane))
	case change.PaneClosed:
		delete(s.shown, c.Pane)
		if s.enabled() {
			s.saveAfter(0)
		}
	case change.ConfigLoaded:
		if c.Err == nil { // a slip in the config does not mean "off"
			s.noteAllPrinted()
			s.saveAfter(0)
		}
	}
}

// makeWayForAgent moves the old text into the scrollback, where an old question or mode is not taken for the agent's own.
func (s *Screens) makeWayForAgent(p *mux.Pane) {
	if p != nil && s.shown[p.ID()] && p.Role() == machine.Resume {
		delete(s.shown, p.ID())
		p.Screen().WhenFree(func() { p.Screen().Terminal().Write([]byte(clearScreen)) })
	}
}

func (s *Screens) notePrinted(pane string) {
	if s.enabled() {
		s.printed[pane] = true
		s.saveAfter(delay)
	}
}

// noteAllPrinted leaves out the panes that have only their old text.
func (s *Screens) noteAllPrinted() {
	for _, p := range s.mux.Panes() {
		if p.State() != mux.Deferred {
			s.printed[p.ID()] = true
		}
	}
}

func (s *Screens) saveAfter(wait time.Duration) {
	s.due = true
	if s.saving {
		return
	}
	s.saving = true
	s.loop.After(wait, func() {
		write := s.batch()
		s.loop.Do(func() loop.Step {
			write()
			return func() {
				if s.saving = false; s.due {
					s.saveAfter(delay)
				}
			}
		})
	})
}

// batch takes what is due, and returns the work of writing it.
func (s *Screens) batch() (write func()) {
	keep, terminals := map[string]bool{}, map[string]*vt.Terminal{}
	if s.enabled() {
		for _, p := range s.mux.Panes() {
			keep[p.ID()] = true
			if s.printed[p.ID()] && p.Screen() != nil {
				terminals[p.ID()] = p.Screen().Terminal()
			}
		}
	}
	s.due = false
	clear(s.printed)
	return func() {
		texts := make(map[string]string, len(terminals))
		for pane, terminal := range terminals {
			texts[pane] = terminal.Tail(historyRows)
		}
		if err := s.folder.update(texts, keep); err != nil {
			s.log.Warn("cannot save the panes' text", "error", err)
		}
	}
}

// Finish saves what the panes show now. It waits, so it is for after the last Update.
func (s *Screens) Finish() {
	if s.enabled() || s.due {
		s.noteAllPrinted()
		s.batch()()
	}
}
