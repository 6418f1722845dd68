package handover

import (
	"cmp"
	"encoding/json"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/pane/split"
	"github.com/paneward/paneward/restore"
	"github.com/paneward/paneward/snapshot"
)

const textLost = "paneward: this pane's text was lost in a crash of the server; its process still runs\r\n"

// longNote is a size in bytes that is worth collecting at once.
const longNote = 1 << 20

// Everything in this file runs at the launch, before the first Update, and so may read /proc.

// WithUnsaved gives a workspace to each running pane that was opened after the last save.
func (h *Handover) WithUnsaved(saved snapshot.Layout, running []keeper.Held) snapshot.Layout {
	for _, held := range running {
		id := held.Pane
		if h.store.IsClosed(id) || slices.ContainsFunc(saved.Panes, func(p snapshot.Pane) bool { return p.ID == id }) {
			continue
		}
		saved.NextPane = max(saved.NextPane, numberAfter(id))
		saved.Panes = append(saved.Panes, snapshot.Pane{ID: id, Dir: h.machine.Cwd(held.Process.ID().PID)})
		saved.Workspaces = append(saved.Workspaces,
			snapshot.Workspace{ID: restore.NewWorkspaceID(&saved.NextWorkspace), Tree: split.Leaf(id), Focus: id})
	}
	return saved
}

func numberAfter(pane string) int {
	number, _ := strconv.Atoi(strings.TrimPrefix(pane, "p"))
	return number + 1
}

// Adopt takes over what the last server left, once the saved panes are in the layout.
func (h *Handover) Adopt(left keeper.Handover, saved []snapshot.Pane) {
	for i, held := range left.Held {
		if h.store.IsClosed(held.Pane) { // the server died between the commit and the hang-up
			held.Process.HangUp()
			continue
		}
		h.adoptRunning(h.mux.Pane(held.Pane), held, left.Crashes)
		if len(held.Note) >= longNote { // so that the next history is rebuilt in the room that this one's text took
			left.Held[i].Note, held.Note = nil, nil
			runtime.GC()
		}
	}
	var screens map[string]idleScreen
	_ = json.Unmarshal(left.Parcel, &screens) // a crash leaves none
	for _, was := range saved {
		p := h.mux.Pane(was.ID)
		if p.State() != mux.Deferred {
			continue
		}
		if was.Exited {
			p.MarkExited(was.Exit, was.ExitCode)
		}
		if screen, ok := screens[p.ID()]; ok {
			h.mux.GiveScreen(p, screen.Cols, screen.Rows).Terminal().Write(screen.Dump)
		}
	}
}

func (h *Handover) adoptRunning(p *mux.Pane, held keeper.Held, crashes int) {
	n, dump := readNote(held.Note)
	if crashes > 1 {
		dump = nil // it may be what the servers die of
	}

	screen := h.mux.GiveScreen(p, held.Cols, held.Rows)
	if len(dump) > 0 {
		screen.Terminal().Write(dump)
	} else {
		if n.Owner.PID == 0 && !n.Modes.AltScreen { // agents and full-screen programs repaint
			text := h.screens.Earlier(p.ID())
			if text == nil {
				text = []byte(textLost)
			}
			screen.Terminal().Write(text)
		}
		screen.Terminal().SetModes(n.Modes)
	}
	_, _ = screen.Write(n.Unsent) // it fitted before
	p.SetRole(cmp.Or(n.Role, machine.Shell))
	p.Attach(held.Process, h.machine.Device(held.Process.TTY()))
	if n.Job.Command != nil {
		p.SetJob(n.Job)
		h.mux.Scan(p) // it may have ended while there was no server
	}
	h.agents.Adopt(p, n.Handover)
	h.resumes.Adopt(p)
	if crashes == 0 { // or a server that has crashed since may have typed them
		h.prompts.Adopt(p.ID(), n.Prompts)
	}
	if len(dump) == 0 {
		screen.Nudge()
	}
}
