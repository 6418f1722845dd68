package dialog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/paneward/paneward/ui/theme"
)

// SessionRow is one conversation in the journal.
type SessionRow struct {
	Agent      string // as on the command line: "claude"
	ID         string
	AgentTitle string // for people: "Claude Code"
	Title      string
	Name       string // of a named agent, with its team
	Folder     string
	State      string // "live", "interrupted", "ended" or "closed"; or, for a live one, its theme.Status
	LastActive time.Time
}

// Matches reports whether the dialog would show the row for a query.
func (r *SessionRow) Matches(query, home string) bool {
	return r.matches(r.searchText(home), strings.Fields(strings.ToLower(query)))
}

func (r *SessionRow) searchText(home string) string {
	return searchText(r.Title, r.Name, r.Folder, theme.ShortPath(r.Folder, home), r.Agent, r.AgentTitle)
}

// matches wants every word in the text or at the start of the id. Elsewhere in
// an id, or shorter, a word such as "db" would turn up by chance.
func (r *SessionRow) matches(text string, words []string) bool {
	const shortestID = 4
	return !slices.ContainsFunc(words, func(word string) bool {
		return !strings.Contains(text, word) && (len(word) < shortestID || !strings.EqualFold(word, r.ID[:min(len(word), len(r.ID))]))
	})
}

// OpenSession asks to go to a live session, or to resume any other.
type OpenSession struct{ Agent, ID string }

func (OpenSession) intent() {}

// Sessions lists conversations and filters them as the user types. It ends in
// OpenSession or Cancel.
type Sessions struct {
	menu
	sessions   []SessionRow
	texts      []string // what each is searched by, made on first use
	filter     field
	cols, rows int
	// The widths of the columns that fit their content.
	agentWidth, folderWidth int
}

// NewSessions lists rows in the order given. It keeps the slice.
func NewSessions(env Env, rows []SessionRow) *Sessions {
	s := &Sessions{cols: defaultCols, rows: defaultRows}
	s.menu = newMenu(env, "Sessions", s.drawRow)
	s.filter = newField(env.Theme, "/ ", "title, folder, agent, name or id")
	s.SetRows(rows)
	return s
}

// SetRows replaces the rows, keeping the filter and the session under the cursor.
func (s *Sessions) SetRows(rows []SessionRow) {
	current := noRow
	if i := s.current(); i != noRow {
		was := s.sessions[i]
		current = slices.IndexFunc(rows, func(r SessionRow) bool { return r.ID == was.ID && r.Agent == was.Agent })
	}
	s.sessions, s.texts = rows, make([]string, len(rows))
	s.refilter(current)
	s.SetSize(s.cols, s.rows)
}

// SetState changes the State of a session's row, and reports whether that is news.
func (s *Sessions) SetState(agent, id, state string) bool {
	for i := range s.sessions {
		if r := &s.sessions[i]; r.ID == id && r.Agent == agent {
			news := r.State != state
			r.State = state
			return news
		}
	}
	return false
}

func (s *Sessions) refilter(current int) {
	words := s.filter.words()
	s.show(where(len(s.sessions), func(i int) bool {
		r := &s.sessions[i]
		if len(words) > 0 && s.texts[i] == "" {
			s.texts[i] = r.searchText(s.Home)
		}
		return r.matches(s.texts[i], words)
	}), current)
}

// SetSize implements Dialog.
func (s *Sessions) SetSize(cols, rows int) {
	const width, mostRows, detailLines = 120, 30, 2
	s.cols, s.rows = cols, rows
	s.arrange(cols, rows, width, 1, min(len(s.sessions), mostRows), min(len(s.sessions), 1)*detailLines)
	s.filter.resize(s.inner())
	s.agentWidth = widest(s.sessions, usualAgentWidth, func(r *SessionRow) string { return r.AgentTitle })
	s.folderWidth = widest(s.sessions, s.rowWidth()/6, func(r *SessionRow) string { return theme.ShortPath(r.Folder, s.Home) })
}

// Update implements Dialog.
func (s *Sessions) Update(msg tea.Msg) Intent {
	msg = s.pressHint(msg, s.hints())
	_, again := s.click(msg)
	switch key := pressed(msg); {
	case key == "esc":
		return Cancel{}
	case key == "enter" || again:
		if i := s.current(); i != noRow {
			return OpenSession{s.sessions[i].Agent, s.sessions[i].ID}
		}
	case s.move(msg, true):
	case s.filter.edit(msg):
		s.refilter(noRow)
	}
	return nil
}

// View implements Dialog.
func (s *Sessions) View() string {
	empty := "No session matches."
	if len(s.sessions) == 0 {
		empty = "No sessions yet. Agents that you run in a pane show up here."
	}
	var detail []string
	if i := s.current(); i != noRow {
		r := s.sessions[i]
		id := theme.Plain(r.Agent + " " + r.ID)
		folder := theme.TruncatePath(theme.ShortPath(r.Folder, s.Home), max(s.inner()/3, s.inner()-theme.Width(separator+id)))
		detail = styled(s.Theme.Muted, []string{theme.Plain(join(r.Name, r.Title)), join(folder, id)})
	}
	return s.draw(s.body([]string{s.filter.View()}, empty, detail), s.hints(), s.position())
}

func (s *Sessions) hints() []key.Binding {
	leave := hint("esc", "close")
	if i := s.current(); i != noRow {
		return []key.Binding{s.sessions[i].enterHint(), leave}
	}
	return []key.Binding{leave}
}

func (r *SessionRow) enterHint() key.Binding {
	if slices.Contains([]string{"interrupted", "ended", "closed"}, r.State) {
		return hint("enter", "resume")
	}
	return hint("enter", "go to its pane")
}

func (r *SessionRow) drawState(th *theme.Theme) string {
	status := theme.Status(r.State)
	style := th.StatusStyle(status)
	if r.State == "live" || r.State == "interrupted" {
		style = th.Title
	}
	return style.Render(status.Symbol() + " " + cell(r.State, len("interrupted")))
}

func (s *Sessions) drawRow(index int) string {
	r, th := &s.sessions[index], s.Theme
	right := gap + r.drawState(th)
	if s.rowWidth() >= narrowRow*3/4 {
		right += " " + th.Muted.Render(cell(theme.Age(s.Now, r.LastActive), ageWidth))
	}
	if s.rowWidth() >= narrowRow {
		folder := theme.Pad(theme.TruncatePath(theme.ShortPath(r.Folder, s.Home), s.folderWidth), s.folderWidth)
		right = gap + th.Muted.Render(folder) + gap + cell(r.AgentTitle, s.agentWidth) + right
	}
	return cell(cmp.Or(join(r.Name, r.Title), r.ID), max(ageWidth, s.rowWidth()-theme.Width(right))) + right
}
