package dialog

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/paneward/paneward/ui/theme"
)

// RecoverRow is one lost session, or a command that a pane ran.
type RecoverRow struct {
	ID        string // the caller's name for the row, unique and unchanging
	Workspace string
	Agent     string // for people: "Claude Code"
	Folder    string
	Conversation
	// Guess means that Conversation may not be the lost one. Alternatives are the others to choose from.
	Guess        bool
	Alternatives []Conversation
	Notices      []string
	// OnScreen means that its pane is in view, so it starts now however many others do.
	OnScreen bool
	// Bypass marks a resume that skips the agent's permission prompts.
	Bypass bool
	// CutOff marks an agent that was in the middle of a turn.
	CutOff bool
	// Note, if set, is why the row starts unticked: "last resume failed".
	Note string
	// Reason, if set, is why the row cannot be ticked: "folder is missing".
	Reason string
	// OtherFolders are for a row whose folder is missing. Choosing one with Tab lifts its Reason.
	OtherFolders []string
	// IsCommand marks a row that is no conversation. It starts unticked, and runs at once if it is ticked.
	IsCommand bool
}

// Conversation is what a RecoverRow would resume.
type Conversation struct {
	SessionID  string
	Title      string
	LastPrompt string
	LastActive time.Time
	Command    []string
}

// Recover asks for the ticked rows to be resumed. There may be none.
type Recover struct{ Picks []Pick }

func (Recover) intent() {}

// Pick is a ticked row. Two guesses can be turned to the same SessionID; the
// caller resumes it once.
type Pick struct {
	ID        string
	SessionID string
}

// Picker is "Recover sessions". It ends in Recover, or in Cancel for "later".
type Picker struct {
	menu
	header     string
	startNow   int
	entries    []pickerEntry
	filter     field
	typing     bool
	cols, rows int
	// The widths of the columns that fit their content.
	workspaceWidth, agentWidth int
}

type pickerEntry struct {
	RecoverRow
	ticked, startsNow bool
	choice            int    // 0 for the row's own Conversation, then the Alternatives
	folder            string // the one chosen of OtherFolders, if any
}

// obstacle is why the row cannot be ticked, if so.
func (e *pickerEntry) obstacle() string {
	if e.folder != "" {
		return ""
	}
	return e.Reason
}

func (e *pickerEntry) chosen() Conversation {
	if e.choice == 0 {
		return e.Conversation
	}
	return e.Alternatives[e.choice-1]
}

// NewPicker lists rows, which come in the order they should start in: the
// first startNow that are ticked start at once. The header says what happened.
func NewPicker(env Env, header string, rows []RecoverRow, startNow int) *Picker {
	p := &Picker{header: header, startNow: startNow, cols: defaultCols, rows: defaultRows}
	p.menu = newMenu(env, "Recover sessions", p.drawRow)
	p.filter = newField(env.Theme, "/ ", "workspace, agent, title or folder")
	p.SetRows(rows)
	return p
}

// SetRows replaces the rows. Those whose ID was there before keep their tick,
// their chosen alternative and the cursor.
func (p *Picker) SetRows(rows []RecoverRow) {
	was := make(map[string]int, len(p.entries))
	for i := range p.entries {
		was[p.entries[i].ID] = i
	}
	entries, current := make([]pickerEntry, len(rows)), noRow
	for i, row := range rows {
		e := pickerEntry{RecoverRow: row, ticked: row.Reason == "" && row.Note == "" && !row.IsCommand}
		if j, ok := was[row.ID]; ok {
			old := &p.entries[j]
			if slices.Contains(row.OtherFolders, old.folder) {
				e.folder = old.folder
			}
			e.ticked = old.ticked && e.obstacle() == ""
			if old.choice > 0 {
				e.choice = 1 + slices.IndexFunc(row.Alternatives, func(c Conversation) bool { return c.SessionID == old.chosen().SessionID })
			}
			if j == p.current() {
				current = i
			}
		}
		entries[i] = e
	}
	p.entries = entries
	p.schedule()
	p.refilter(current)
	p.SetSize(p.cols, p.rows)
}

// Update implements Dialog.
func (p *Picker) Update(msg tea.Msg) Intent {
	msg = p.pressHint(msg, p.hints())
	if p.move(msg, p.typing) {
		return nil
	}
	if hit, again := p.click(msg); hit {
		if x, _, _ := clicked(msg); again || x < p.margin+len("> [x]") {
			p.toggle([]int{p.current()})
		}
		return nil
	}
	switch key := pressed(msg); {
	case key == "esc" && p.filtering():
		p.typing = false
		p.filter.Reset()
		p.refilter(p.current())
	case key == "enter" && p.typing:
		p.typing = false
	case p.typing:
		if p.filter.edit(msg) {
			p.refilter(noRow)
		}
	default:
		return p.command(key)
	}
	return nil
}

func (p *Picker) command(key string) Intent {
	switch key {
	case "enter":
		return p.picks()
	case "esc":
		return Cancel{}
	case "/":
		p.typing = true
	case "a":
		p.toggle(p.matches())
	case "space":
		p.toggle([]int{p.current()})
	case "tab", "right":
		p.cycle(1)
	case "shift+tab", "left":
		p.cycle(-1)
	}
	return nil
}

func (p *Picker) filtering() bool { return p.typing || p.filter.Value() != "" }

func (p *Picker) matches() []int {
	words := p.filter.words()
	return where(len(p.entries), func(i int) bool {
		e := &p.entries[i]
		return len(words) == 0 ||
			hasWords(searchText(e.Workspace, e.Agent, e.chosen().Title, e.chosen().SessionID, theme.ShortPath(e.Folder, p.Home)), words)
	})
}

func (p *Picker) refilter(current int) { p.show(p.matches(), current) }

// toggle ticks those of rows that can be resumed, or unticks them if all are ticked.
func (p *Picker) toggle(rows []int) {
	rows = slices.DeleteFunc(rows, func(i int) bool { return i == noRow || p.entries[i].obstacle() != "" })
	tick := slices.ContainsFunc(rows, func(i int) bool { return !p.entries[i].ticked })
	for _, i := range rows {
		p.entries[i].ticked = tick
	}
	p.schedule()
}

func (p *Picker) cycle(step int) {
	if p.current() == noRow {
		return
	}
	e := &p.entries[p.current()]
	if len(e.OtherFolders) == 0 {
		choices := 1 + len(e.Alternatives)
		e.choice = (e.choice + step + choices) % choices
		return
	}
	folders := append([]string{""}, e.OtherFolders...)
	e.folder = folders[(slices.Index(folders, e.folder)+step+len(folders))%len(folders)]
	e.ticked = e.folder != ""
	p.schedule()
}

// Folder is the one that the user chose for a row in place of its missing one, or "".
func (p *Picker) Folder(rowID string) string {
	if i := slices.IndexFunc(p.entries, func(e pickerEntry) bool { return e.ID == rowID }); i >= 0 {
		return p.entries[i].folder
	}
	return ""
}

// schedule decides which rows start now.
func (p *Picker) schedule() {
	left := p.startNow
	for i := range p.entries {
		e := &p.entries[i]
		e.startsNow = e.ticked && (left > 0 || e.OnScreen || e.IsCommand)
		if e.startsNow {
			left--
		}
	}
}

func (p *Picker) picks() Recover {
	var picks []Pick
	for i := range p.entries {
		if e := &p.entries[i]; e.ticked {
			picks = append(picks, Pick{e.ID, e.chosen().SessionID})
		}
	}
	return Recover{picks}
}
