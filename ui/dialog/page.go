package dialog

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/viewport"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/paneward/paneward/ui/theme"
)

// page is a frame around text that scrolls when it does not fit.
type page struct {
	frame
	view  viewport.Model
	count int // lines of text
}

func newPage(env Env, title string) page {
	return page{frame: newFrame(env, title), view: viewport.New(0, 0)}
}

// fill sizes the box to lines, which the caller has fitted to the terminal's width.
func (p *page) fill(cols, rows int, lines []string) {
	width := max(36, p.titleWidth())
	for _, line := range lines {
		width = max(width, theme.Width(line)+2*marginFor(cols))
	}
	p.count = len(lines)
	p.resize(cols, rows, width, p.count)
	p.view.Width, p.view.Height = p.inner(), min(p.count, bodyRoom(rows))
	p.view.SetContent(strings.Join(lines, "\n"))
	p.view.SetYOffset(p.view.YOffset)
}

// fillText wraps text at a width that reads well.
func (p *page) fillText(cols, rows int, text string) {
	const longestLine = 76
	p.fill(cols, rows, wrap(text, max(1, min(longestLine, cols-2*marginFor(cols)))))
}

func (p *page) scroll(msg tea.Msg) {
	switch pressed(msg) {
	case "home", "g":
		p.view.GotoTop()
	case "end", "G":
		p.view.GotoBottom()
	default:
		p.view, _ = p.view.Update(msg)
	}
}

func (p *page) drawPage(hints []key.Binding) string {
	if p.count == 0 {
		return p.draw(nil, hints, "")
	}
	status := ""
	if p.count > p.view.Height {
		status = fmt.Sprintf("↑↓ %d-%d/%d", p.view.YOffset+1, p.view.YOffset+p.view.Height, p.count)
	}
	return p.draw(strings.Split(p.view.View(), "\n"), hints, status)
}

// infoPage is a page with nothing to decide.
type infoPage struct{ page }

// Update implements Dialog.
func (p *infoPage) Update(msg tea.Msg) Intent {
	msg = p.pressHint(msg, p.hints())
	switch pressed(msg) {
	case "esc", "enter", "q":
		return Cancel{}
	}
	p.scroll(msg)
	return nil
}

// View implements Dialog.
func (p *infoPage) View() string { return p.drawPage(p.hints()) }

func (p *infoPage) hints() []key.Binding { return []key.Binding{hint("esc", "close")} }
