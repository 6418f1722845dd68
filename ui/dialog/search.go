package dialog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/paneward/paneward/ui/theme"
)

// ConversationIntent is what a Search or a Transcript ends in, besides Cancel.
type ConversationIntent int

// The intents.
const (
	GoToConversation ConversationIntent = iota // to its pane, or resume it
	ReadConversation
	ForkConversation
	CopyMessage
	LeaveConversation // unlike Cancel, it asks for what was there before
)

func (ConversationIntent) intent() {}

// Matcher is a query, as far as dialogs need to know it.
type Matcher interface {
	// Spans lists the matches in a text, in order.
	Spans(text string) []theme.Span
}

// Found is a conversation that a search has found.
type Found struct {
	SessionRow
	Branch string
	// Snippet is the line that matches.
	Snippet string
}

// Results is the answer to a query.
type Results struct {
	Query string
	Match Matcher
	Rows  []Found
}

// Search takes a query, and lists the Results that it is given. It ends in Cancel, or a ConversationIntent for its Current row.
type Search struct {
	menu
	query   field
	results Results
	version int // counts the changes to the Results, and so is 0 until the first
	// early is a key that came before the Results that it was meant for.
	early         Intent
	moved         bool // the user has chosen a row since the query changed
	status, worry string
}

// NewSearch starts with no query.
func NewSearch(env Env) *Search {
	s := &Search{query: newField(env.Theme, "/ ", `words, or "a phrase", from any conversation`)}
	s.menu = newMenuOf(env, "Search", delegate{theme: env.Theme, row: s.remembered(s.drawRow), under: s.remembered(s.drawSnippet)})
	s.SetSize(defaultCols, defaultRows)
	return s
}

// Query is what has been typed.
func (s *Search) Query() string { return s.query.Value() }

// Current is the place among the Results of the row under the cursor.
func (s *Search) Current() int { return s.current() }

// SetResults replaces the rows. It returns what the user has decided while waiting for them, if anything.
func (s *Search) SetResults(results Results) Intent {
	current := noRow
	if i := s.current(); i != noRow && s.moved {
		was := s.results.Rows[i]
		current = slices.IndexFunc(results.Rows, func(r Found) bool { return r.ID == was.ID && r.Agent == was.Agent })
	}
	s.results, s.version = results, s.version+1
	s.show(where(len(results.Rows), func(int) bool { return true }), current)
	return s.decide(s.early)
}

// SetState changes the State of a conversation's row, and reports whether that is news.
func (s *Search) SetState(agent, id, state string) bool {
	for i := range s.results.Rows {
		if r := &s.results.Rows[i]; r.ID == id && r.Agent == agent && r.State != state {
			r.State, s.version = state, s.version+1
			return true
		}
	}
	return false
}

// SetStatus says how far the index has come, and what is wrong with it. Either may be empty.
func (s *Search) SetStatus(status, worry string) { s.status, s.worry = status, worry }

// decide holds an intent back until the rows are those of the query, so that a quick Enter never opens another conversation.
func (s *Search) decide(intent Intent) Intent {
	if s.early = nil; s.version == 0 || s.results.Query != s.Query() {
		s.early = intent
	} else if s.current() != noRow {
		return intent
	}
	return nil
}

// SetSize implements Dialog. The box has one size however much is found, so that it holds still.
func (s *Search) SetSize(cols, rows int) {
	const width, mostRows = 120, 12
	s.arrange(cols, rows, width, 1, mostRows, 1)
	s.query.resize(s.inner())
}

// Update implements Dialog.
func (s *Search) Update(msg tea.Msg) Intent {
	msg = s.pressHint(msg, s.hints())
	hit, again := s.click(msg)
	switch key := pressed(msg); {
	case key == "esc":
		return Cancel{}
	case key == "enter" || again:
		return s.decide(GoToConversation)
	case key == "tab":
		return s.decide(ReadConversation)
	case key == "ctrl+o":
		return s.decide(ForkConversation)
	case hit || s.move(msg, true):
		s.moved = true
	case s.query.edit(msg):
		s.moved, s.early = false, nil
	}
	return nil
}

// View implements Dialog.
func (s *Search) View() string {
	empty := "No conversation matches."
	switch {
	case s.version == 0:
		empty = ""
	case s.status != "":
		empty = "Nothing so far."
	case strings.TrimSpace(s.results.Query) == "":
		empty = "No agent has a conversation on this machine yet."
	}
	detail := s.Theme.Warning.Render(theme.Plain(s.worry))
	if i := s.current(); i != noRow && s.worry == "" {
		r := s.results.Rows[i]
		detail = s.Theme.Muted.Render(theme.Plain(join(r.Agent+" "+r.ID, r.Name, r.Branch)))
	}
	return s.draw(s.body([]string{s.query.View()}, empty, []string{detail}), s.hints(), join(s.status, s.position()))
}

func (s *Search) hints() []key.Binding {
	leave := hint("esc", "close")
	if i := s.current(); i != noRow {
		return []key.Binding{s.results.Rows[i].enterHint(), hint("tab", "read"), hint("ctrl+o", "fork or hand off"), leave}
	}
	return []key.Binding{leave}
}

// remembered draws each row once for some results and a width. A key is shown at once, above the old results.
func (s *Search) remembered(draw func(index int) string) func(int) string {
	var version, width int
	drawn := map[int]string{}
	return func(index int) string {
		if version != s.version || width != s.rowWidth() {
			version, width = s.version, s.rowWidth()
			clear(drawn)
		}
		if drawn[index] == "" {
			drawn[index] = draw(index)
		}
		return drawn[index]
	}
}

func (s *Search) drawRow(index int) string {
	r, th := &s.results.Rows[index], s.Theme
	right := gap + th.Muted.Render(cell(theme.Age(s.Now, r.LastActive), ageWidth))
	if s.rowWidth() >= narrowRow {
		right = gap + r.drawState(th) + right
	}
	if s.rowWidth() >= narrowRow*3/4 {
		right = gap + cell(r.AgentTitle, usualAgentWidth) + right
	}
	room := max(ageWidth, s.rowWidth()-theme.Width(right))
	title := theme.Plain(cmp.Or(r.Title, r.ID))
	return theme.Pad(th.Highlight(title, s.results.Match.Spans(title), th.Title), room) + right
}

// drawSnippet has the folder first, and then as much of the line as fits around its match.
func (s *Search) drawSnippet(index int) string {
	r, th := &s.results.Rows[index], s.Theme
	folder := theme.TruncatePath(theme.ShortPath(r.Folder, s.Home), s.rowWidth()/4) + gap
	room, text := s.rowWidth()-theme.Width(folder), theme.Plain(r.Snippet)
	spans := s.results.Match.Spans(text)
	if len(spans) > 0 && theme.Width(text[:spans[0].End]) > room*3/4 {
		text = theme.TruncateLeft(text[:spans[0].Start], room/4) + text[spans[0].Start:]
		spans = s.results.Match.Spans(text)
	}
	return th.Muted.Render(folder) + th.Highlight(text, spans, th.Text)
}
