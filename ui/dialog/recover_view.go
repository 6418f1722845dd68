package dialog

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/bubbles/key"

	"github.com/paneward/paneward/ui/theme"
)

const (
	pickerWidth    = 110
	ageWidth       = len("59 min ago")
	startWidth     = len("starts now")
	maxDetailLines = 7
	leastTitle     = 5 // cells that the marks leave to a title
	// Below this row width, lists leave out their lesser columns.
	narrowRow = 62
)

// SetSize implements Dialog.
func (p *Picker) SetSize(cols, rows int) {
	p.cols, p.rows = cols, rows
	p.resize(cols, rows, pickerWidth, 0)
	p.workspaceWidth = widest(p.entries, p.rowWidth()/7, func(e *pickerEntry) string { return e.Workspace })
	p.agentWidth = widest(p.entries, usualAgentWidth, func(e *pickerEntry) string { return e.Agent })
	p.filter.resize(p.inner())
	detail := 0
	for i := 0; i < len(p.entries) && detail < maxDetailLines; i++ {
		e := &p.entries[i]
		detail = max(detail, 1+len(p.warnings(e))+len(p.commandLines(e)))
	}
	head := max(1, len(clip(wrap(p.header, p.inner()), 3)))
	p.arrange(cols, rows, pickerWidth, head, len(p.entries), min(detail, maxDetailLines))
}

// View implements Dialog.
func (p *Picker) View() string {
	head, status := wrap(p.header, p.inner()), p.position()
	if p.typing {
		head = []string{p.filter.View()}
	} else if p.filtering() {
		head = []string{p.Theme.Key.Render(p.filter.Prompt) + p.filter.Value()}
	}
	// Enter acts on the rows out of sight too, so say how many it will.
	if p.filtering() || status != "" {
		status = join(fmt.Sprintf("%d of %d ticked", len(p.picks().Picks), len(p.entries)), status)
	}
	return p.draw(p.body(head, "No session matches.", p.details()), p.hints(), status)
}

func (p *Picker) hints() []key.Binding {
	if p.typing {
		return []key.Binding{hint("enter", "keep filter"), hint("esc", "clear")}
	}
	leave := hint("esc", "later")
	if p.filtering() {
		leave = hint("esc", "clear filter")
	}
	return []key.Binding{hint("enter", "recover"), hint("space", "toggle"), hint("a", "all"), hint("/", "filter"), leave}
}

func (p *Picker) drawRow(index int) string {
	e, th := &p.entries[index], p.Theme
	left, right := "[ ] ", th.Muted.Render(cell("later", startWidth))
	switch {
	case e.startsNow:
		left, right = "[x] ", th.Success.Render("starts now")
	case e.ticked:
		left, right = "[x] ", cell("on visit", startWidth)
	}
	if p.workspaceWidth > 0 {
		left += cell(e.Workspace, p.workspaceWidth) + gap
	}
	if p.rowWidth() >= narrowRow {
		left += cell(e.Agent, p.agentWidth) + gap
		age := theme.Age(p.Now, e.chosen().LastActive)
		if e.IsCommand {
			age = ""
		}
		right = th.Muted.Render(cell(age, ageWidth)) + gap + right
	}
	if why := cmp.Or(e.obstacle(), e.Note); why != "" && !e.ticked {
		right = th.Error.Bold(false).Render(cell(why, theme.Width(right)))
	}

	room := p.rowWidth() - theme.Width(left+gap+right)
	marks := p.marks(e, "(cut off)", "(guess)", "(bypass)")
	if room-theme.Width(marks) < leastTitle {
		marks = p.marks(e, "✂", "?", "!")
	}
	title := theme.Plain(cmp.Or(e.chosen().Title, e.chosen().SessionID))
	left += theme.Pad(theme.Truncate(title, room-theme.Width(marks))+marks, room)
	if e.obstacle() != "" {
		left = th.Muted.Render(left)
	}
	return left + gap + right
}

func (p *Picker) marks(e *pickerEntry, cutOff, guess, bypass string) string {
	marks := ""
	if e.CutOff {
		marks += " " + p.Theme.Warning.Render(cutOff)
	}
	if e.Guess || len(e.Alternatives) > 0 {
		marks += " " + p.Theme.Key.Render(guess)
	}
	if e.Bypass {
		marks += " " + p.Theme.Error.Render(bypass)
	}
	return marks
}

func (p *Picker) details() []string {
	if p.current() == noRow {
		return nil
	}
	e := &p.entries[p.current()]
	folder := theme.ShortPath(cmp.Or(e.folder, e.Folder), p.Home)
	about := theme.TruncatePath(folder, p.inner())
	if prompt := theme.Plain(e.chosen().LastPrompt); prompt != "" {
		about = join(theme.TruncatePath(folder, p.inner()/2), `last prompt: "`)
		about += theme.Truncate(prompt, p.inner()-theme.Width(about)-1) + `"`
	}
	// In a short terminal the warnings push out the command, then the folder.
	warnings := p.warnings(e)
	lines := clip(append([]string{about}, p.commandLines(e)...), max(0, p.detail-len(warnings)))
	return append(styled(p.Theme.Muted, lines), warnings...)
}

// commandLines shows the command with its session id cut short, which leaves
// the room to the flags.
func (p *Picker) commandLines(e *pickerEntry) []string {
	const kept = len("97fe9235-")
	c := e.chosen()
	command := theme.Command(c.Command)
	if len(c.SessionID) > 2*kept {
		command = strings.Replace(command, c.SessionID, c.SessionID[:kept]+"…", 1)
	}
	return clip(wrap(command, p.inner()), 2)
}

// warnings spell out what the row has room only to hint at.
func (p *Picker) warnings(e *pickerEntry) []string {
	var lines []string
	// Only the mark is coloured: a sentence in yellow is hard to read on white.
	add := func(text string) {
		lead := p.Theme.Warning.Render("▌") + " "
		if p.Home != "" {
			text = strings.ReplaceAll(text, " "+p.Home+"/", " ~/")
		}
		for _, line := range clip(wrap(text, max(1, p.inner()-2)), 3) {
			lines = append(lines, lead+line)
		}
	}
	if why := cmp.Or(e.Reason, e.Note); theme.Width(why) > ageWidth+len(gap)+startWidth || p.rowWidth() < narrowRow {
		add(why)
	}
	if e.IsCommand {
		add("If you tick it, it runs again from its start.")
	}
	if e.CutOff {
		add("It was cut off in the middle of a turn, and will wait for you to say how to go on.")
	}
	if e.Bypass {
		add("Resumes without permission prompts, as you last ran it.")
	}
	if e.folder != "" {
		add("Resumes in " + e.folder + ", as " + e.Folder + " is missing. Tab chooses again.")
		return lines
	}
	if len(e.OtherFolders) > 0 {
		add("Tab resumes it in " + e.OtherFolders[0] + " instead.")
	} else if len(e.Alternatives) > 0 {
		add(fmt.Sprintf("Guess %d of %d: tab shows the next conversation.", e.choice+1, len(e.Alternatives)+1))
	}
	for _, notice := range e.Notices {
		add(notice)
	}
	return lines
}

// usualAgentWidth keeps the columns still whichever agents are listed.
const usualAgentWidth = 11
