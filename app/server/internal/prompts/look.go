package prompts

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/pane/vt"
)

var (
	errGone     = errors.New("the sender has given up")
	errStopping = errors.New("the server is stopping")
)

// view is how a pane stood at one moment.
type view struct {
	// owner is zero until the pane's agent has been found.
	owner    journal.Process
	resuming bool         // its agent is yet to be started
	loading  *hooks.Agent // nil unless it may be yet to load its conversation
	session  journal.Session
	agent    *hooks.Agent // nil until there is a session
	screen   *mux.Screen
	status   hooks.Status
	since    time.Time // of the status
	question string
	typedAt  time.Time // when somebody else last typed there

	stage stage
	// behind means that an older prompt goes first, and crowded that another is being typed.
	behind, crowded bool
	// These two are since the Enter.
	worked    bool
	hookReply string
}

// view is for Update.
func (d *delivery) view() view {
	q, pane := d.queue, d.pane.ID()
	v := view{owner: q.agents.Owner(pane), screen: d.pane.Screen(), status: q.agents.Status(pane), since: q.agents.StatusSince(pane),
		question: q.agents.Question(pane), typedAt: d.pane.TypedAt(), stage: d.stage, worked: d.worked, hookReply: d.hookReply}
	v.session, _ = q.store.Carried(pane)
	v.agent, _ = hooks.Lookup(v.session.Agent)
	v.resuming, v.loading = q.resumes.Expected(pane), q.agents.Loading(pane)
	line := q.lines[pane]
	for i, other := range line {
		if other != d {
			v.behind = v.behind || i < slices.Index(line, d) || other.stage != waiting
			v.crowded = v.crowded || other.stage == typing
		}
	}
	return v
}

// look returns the view, and an error once the agent that the prompt is for has gone.
func (d *delivery) look() (v view, err error) {
	err = errStopping
	d.queue.loop.Call(func() {
		v, err = d.view(), nil
		switch {
		case d.pane.Closed():
			err = fmt.Errorf("pane %s has been closed", d.pane.ID())
		case d.owner.PID != 0 && v.owner != d.owner:
			err = fmt.Errorf("the agent in pane %s has ended", d.pane.ID())
		case v.owner.PID == 0 && d.pane.State() != mux.Running && !v.resuming:
			err = noAgent(d.pane.ID())
		}
	})
	if err == nil {
		d.owner = v.owner
	}
	return v, err
}

// pause waits for news of the pane, for at most limit unless that is 0.
func (d *delivery) pause(limit time.Duration, gone <-chan struct{}) {
	var timeUp <-chan time.Time
	if limit > 0 {
		timeUp = time.After(limit)
	}
	select {
	case <-d.news:
	case <-timeUp:
	case <-gone:
	case <-d.queue.loop.Context().Done():
	}
}

// hasKeyboard is false of an agent that Ctrl-Z has stopped. The shell's prompt may look just like its own.
func (d *delivery) hasKeyboard(v view) bool {
	group, err := v.screen.Foreground()
	info, _ := d.queue.machine.Lookup(v.owner.PID)
	return err == nil && group == info.Group
}

// loaded reports whether the agent has its conversation. A long last reply puts the signs of that in the history.
func (v view) loaded() bool {
	const historyRows = 1000
	return v.loading == nil || v.loading.ShowsConversation(v.screen.Terminal().Tail(historyRows))
}

// sight is what a pane's screen shows.
type sight struct {
	box    hooks.InputBox
	text   string
	cursor bool
}

// see may wait for the screen, so it is not for Update.
func (v view) see() sight { return v.seeWith("") }

// seeWith also finds a box that the text which was pasted has overfilled.
func (v view) seeWith(pasted string) sight {
	var frame vt.Frame
	v.screen.Terminal().Read(&frame)
	screen := hooks.Screen{CursorY: frame.Cursor.Y, CursorVisible: frame.Cursor.Visible, Agent: v.agent}
	var text strings.Builder
	hints := hintColor(frame, v.agent)
	for _, row := range frame.Rows {
		screen.Rows = append(screen.Rows, withoutHints(row.Cells, hints))
		text.WriteString(string(screen.Rows[len(screen.Rows)-1]))
	}
	return sight{box: cmp.Or(screen.InputBox(), screen.ScrolledBox(pasted)), text: text.String(), cursor: frame.Cursor.Visible}
}

// hintColor is the colour of an agent's hints, or the default one if they have none of their own.
func hintColor(frame vt.Frame, agent *hooks.Agent) (color vt.Color) {
	if agent == nil || agent.HintColor() == "" {
		return color
	}
	for _, row := range slices.Backward(frame.Rows) {
		if before, _, found := strings.Cut(string(withoutHints(row.Cells, color)), agent.HintColor()); found {
			return row.Cells[utf8.RuneCountInString(before)].Style.FG
		}
	}
	return color
}

// withoutHints gives a rune for each cell, and blanks the words that are dim, italic or in the
// hints' colour. An agent may draw its cursor on a hint's first letter.
func withoutHints(cells []vt.Cell, hints vt.Color) []rune {
	var usual vt.Color
	isHint := func(x int) bool {
		return x < len(cells) && (cells[x].Style.Attrs&(vt.Dim|vt.Italic) != 0 || hints != usual && cells[x].Style.FG == hints)
	}
	row := make([]rune, len(cells))
	for x, cell := range cells {
		row[x] = []rune(cell.Text + " ")[0]
		isLine := row[x] >= '─' && row[x] <= '▟' || row[x] == '❯'
		if !isLine && (isHint(x) || isHint(x+1) && isCursor(cell.Style, cells[x+1].Style)) {
			row[x] = ' '
		}
	}
	return row
}

// isCursor reports whether a cell stands out from the next as a cursor does that an agent draws itself.
func isCursor(cell, next vt.Style) bool {
	return cell.Attrs&vt.Reverse != 0 || cell.Underline != next.Underline || cell.BG != next.BG
}
