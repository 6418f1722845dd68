package dialog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/paneward/paneward/ui/theme"
)

// promptLimit is in characters. A longer prompt is for the command line.
const promptLimit = 20_000

// TaskRequested asks for a task for each agent, or with none for the project's own. Name is not empty.
type TaskRequested struct {
	Name, Prompt string
	Agents       []string
}

func (TaskRequested) intent() {}

// NewTask asks for a name, a prompt and some agents. It ends in TaskRequested or Cancel, and can be opened again with a problem.
type NewTask struct {
	frame
	name, prompt field
	agents       []Choice
	ticked       []string
	at           int // the name, the prompt, and then each agent
	problem      string
	cols, rows   int
}

const (
	taskFields = 2
	// shownAgents leaves room under them for the problem, on a terminal of 24 rows.
	shownAgents = 7
)

// NewNewTask offers some agents, none of them ticked.
func NewNewTask(env Env, title string, agents []Choice) *NewTask {
	n := &NewTask{frame: newFrame(env, title), agents: agents,
		name: newField(env.Theme, "Name    ", "also the branch"), prompt: newField(env.Theme, "Prompt  ", "what to do; may be empty")}
	n.prompt.CharLimit = promptLimit
	n.moveTo(0)
	n.SetSize(defaultCols, defaultRows)
	return n
}

// SetProblem says why the task was not made.
func (n *NewTask) SetProblem(text string) {
	n.problem = text
	n.SetSize(n.cols, n.rows)
}

// SetSize implements Dialog.
func (n *NewTask) SetSize(cols, rows int) {
	const width = 76
	n.cols, n.rows = cols, rows
	n.resize(cols, rows, width, 1)
	n.name.resize(n.inner())
	n.prompt.resize(n.inner())
	n.resize(cols, rows, width, min(len(n.body()), bodyRoom(rows)))
}

func (n *NewTask) moveTo(at int) {
	count := taskFields + len(n.agents)
	n.at = (at + count) % count
	for i, f := range []*field{&n.name, &n.prompt} {
		if f.Blur(); i == n.at {
			f.Focus()
		}
	}
}

// Update implements Dialog.
func (n *NewTask) Update(msg tea.Msg) Intent {
	msg = n.pressHint(msg, n.hints())
	name := strings.TrimSpace(n.name.Value())
	switch key := pressed(msg); {
	case key == "esc":
		return Cancel{}
	case key == "enter" && name == "":
		n.moveTo(0)
	case key == "enter" && n.at > 0:
		return TaskRequested{name, strings.TrimSpace(n.prompt.Value()), slices.Clone(n.ticked)}
	case key == "tab", key == "down", key == "enter":
		n.moveTo(n.at + 1)
	case key == "shift+tab", key == "up":
		n.moveTo(n.at - 1)
	case n.at == 0:
		n.name.edit(msg)
	case n.at == 1:
		n.prompt.edit(msg)
	case key == "space":
		n.toggle(n.agents[n.at-taskFields].ID)
	}
	return nil
}

func (n *NewTask) toggle(id string) {
	if at := slices.Index(n.ticked, id); at >= 0 {
		n.ticked = slices.Delete(n.ticked, at, at+1)
	} else {
		n.ticked = append(n.ticked, id)
	}
}

func (n *NewTask) body() []string {
	lines := []string{n.name.View(), n.prompt.View(), rule}
	first := max(0, n.at-taskFields-shownAgents+1)
	for i, agent := range n.agents {
		if i < first || i >= first+shownAgents {
			continue
		}
		line := "[ ] " + theme.Plain(agent.Label)
		if slices.Contains(n.ticked, agent.ID) {
			line = "[x] " + theme.Plain(agent.Label)
		}
		if n.at == taskFields+i {
			lines = append(lines, n.Theme.Selected.Render(theme.Pad("> "+line, n.inner())))
		} else {
			lines = append(lines, "  "+line)
		}
	}
	note := styled(n.Theme.Muted, wrap("Each gets a worktree. With none ticked, the project's agent does.", n.inner()))
	if n.problem != "" {
		note = styled(n.Theme.Warning, wrap(n.problem, n.inner()))
	}
	return append(append(lines, ""), note...)
}

// View implements Dialog. A short terminal shows the part with the cursor.
func (n *NewTask) View() string {
	body := n.body()
	position := ""
	if len(n.agents) > shownAgents {
		position = fmt.Sprintf("%d of %d ticked", len(n.ticked), len(n.agents))
	}
	return n.draw(body[max(0, min(n.at, taskFields+shownAgents-1)+2-bodyRoom(n.rows)):], n.hints(), position)
}

func (n *NewTask) hints() []key.Binding {
	switch leave := hint("esc", "cancel"); n.at {
	case 0:
		return []key.Binding{hint("enter", "next"), leave}
	case 1:
		return []key.Binding{hint("enter", "start"), hint("tab", "agents"), leave}
	default:
		return []key.Binding{hint("enter", "start"), hint("space", "tick"), hint("tab", "next"), leave}
	}
}
