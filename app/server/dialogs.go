package server

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/input"
	"github.com/paneward/paneward/ui/dialog"
	"github.com/paneward/paneward/ui/theme"
)

// openDialog is a client's dialog, if it has one, and what to do with the outcome.
type openDialog struct {
	dialog.Dialog
	// decided is called once the dialog has closed, for Cancel too.
	decided func(dialog.Intent)
	// moved, if set, is called after each event that leaves it open.
	moved func()
	view  string // empty when it has to be drawn again
}

func (m *model) dialogEnv(c *client) dialog.Env {
	return dialog.Env{Theme: c.theme, Now: time.Now(), Home: m.host.Home}
}

func (m *model) openDialog(c *client, d dialog.Dialog, decided func(dialog.Intent)) {
	c.dialog = openDialog{Dialog: d, decided: decided}
	c.drag = nil // the dialog gets the release
	c.fitDialog()
	m.stopAwaiting(c)
	m.redraw()
}

func (c *client) fitDialog() { c.dialog.SetSize(c.size.Cols, c.size.Rows) }

func (c *client) dialogView() string {
	if c.dialog.Dialog != nil && c.dialog.view == "" {
		c.fitDialog()
		c.dialog.view = c.dialog.View()
	}
	return c.dialog.view
}

// refreshDialog shows what a dialog was given since it opened.
func (m *model) refreshDialog(c *client) {
	c.dialog.view = ""
	m.redraw()
}

func (m *model) updateDialog(c *client, event input.Event) {
	open := c.dialog
	for _, msg := range dialog.Messages(event) {
		m.refreshDialog(c)
		if intent := open.Update(msg); intent != nil {
			c.dialog = openDialog{}
			open.decided(intent)
			return
		}
	}
	if open.moved != nil {
		open.moved()
	}
}

func (m *model) cancelDialog(c *client) {
	if open := c.dialog; open.Dialog != nil {
		c.dialog = openDialog{}
		open.decided(dialog.Cancel{})
	}
}

func (m *model) confirm(c *client, question, text string, yes func()) {
	m.openDialog(c, dialog.NewConfirm(m.dialogEnv(c), question, text), func(intent dialog.Intent) {
		if _, ok := intent.(dialog.Confirmed); ok {
			yes()
		}
	})
}

func (m *model) message(c *client, title, text string) {
	m.openDialog(c, dialog.NewMessage(m.dialogEnv(c), title, text), func(dialog.Intent) {})
}

func (m *model) prompt(c *client, title, initial string, entered func(string)) {
	m.openDialog(c, dialog.NewPrompt(m.dialogEnv(c), title, initial), func(intent dialog.Intent) {
		if line, ok := intent.(dialog.Entered); ok {
			entered(line.Text)
		}
	})
}

func (m *model) choose(c *client, title string, choices []dialog.Choice, chosen func(id string)) {
	m.openDialog(c, dialog.NewChooser(m.dialogEnv(c), title, choices), onChosen(chosen))
}

func onChosen(chosen func(id string)) func(dialog.Intent) {
	return func(intent dialog.Intent) {
		if choice, ok := intent.(dialog.Chosen); ok {
			chosen(choice.ID)
		}
	}
}

func (m *model) showHelp(c *client) {
	var rows []dialog.HelpRow
	for _, line := range m.config.Keymap.Help() {
		rows = append(rows, dialog.HelpRow(line))
	}
	m.openDialog(c, dialog.NewHelp(m.dialogEnv(c), m.config.Keymap.Prefix(), rows), func(dialog.Intent) {})
}

func (m *model) showPalette(c *client) {
	var commands []dialog.Choice
	for _, a := range m.config.Keymap.Actions() {
		if a.Name != action.Palette {
			commands = append(commands, dialog.Choice{ID: string(a.Name), Label: a.Title, Detail: m.config.Keymap.Chord(a.Name)})
		}
	}
	m.openDialog(c, dialog.NewPalette(m.dialogEnv(c), commands), onChosen(func(id string) { m.run(c, action.Name(id)) }))
}

func (m *model) workspaceChoices(current *workspace) []dialog.Choice {
	choices := make([]dialog.Choice, len(m.workspaces))
	for i, w := range m.workspaces {
		row := m.sidebarRow(w)
		choices[i] = dialog.Choice{ID: w.id, Label: fmt.Sprintf("%d %s", i+1, row.Name), Detail: row.Folder, Status: row.Status, Current: w == current}
	}
	return choices
}

func (m *model) chooseWorkspace(c *client) {
	m.choose(c, "Workspaces", m.workspaceChoices(c.workspace), func(id string) {
		if w, err := m.findWorkspace(id); err == nil {
			m.show(c, w)
		}
	})
}

func (m *model) askWhereToMove(c *client) {
	p := m.focused(c)
	choices := append(m.workspaceChoices(nil), dialog.Choice{ID: dockID, Label: "Dock"}, dialog.Choice{Label: "New workspace"})
	choices = slices.DeleteFunc(choices, func(choice dialog.Choice) bool { return choice.ID == p.home.id })
	m.choose(c, "Move pane to", choices, func(id string) {
		if to, err := m.findWorkspace(id); m.has(p) && (err == nil || id == "") {
			m.moveAndFollow(c, p, to)
		}
	})
}

func (m *model) renameWorkspace(c *client) {
	w := c.workspace
	m.prompt(c, "Rename workspace", w.name, func(name string) {
		w.name = name
		m.edited()
	})
}

func (m *model) askToClose(c *client, question string, panes []*slot) {
	home := panes[0].home
	text := "This ends " + theme.Count(len(panes), "pane") + " in " + m.nameOf(home) + "."
	if len(panes) == 1 {
		text = "This ends " + panes[0].id + " (" + m.title(panes[0]) + ")."
	}
	if len(panes) == len(m.panes) {
		text += " Nothing else is open, so paneward quits."
	} else if key := m.config.Keymap.Chord(action.Reopen); key != "" {
		text += " " + key + " reopens it."
	}
	m.confirm(c, question, text, func() {
		// Another terminal or a command may have acted meanwhile.
		if panes = slices.DeleteFunc(panes, func(p *slot) bool { return !m.has(p) || p.home != home }); len(panes) > 0 {
			m.closePanes(panes, ignore)
		}
	})
}

// askToQuit asks only if work would be cut short: shells and idle agents come back.
func (m *model) askToQuit(c *client) {
	quit := func() { m.stop(ending{how: quitted}) }
	var agents, programs int
	for _, p := range m.panes {
		switch status := m.status(p); {
		case status == hooks.Working:
			agents++
		case status == "" && p.role != resumeRole && p.busy():
			programs++
		}
	}
	var losses []string
	if agents > 0 {
		losses = append(losses, "This interrupts "+theme.Count(agents, "working agent")+". Conversations resume at the next launch.")
	}
	if programs > 0 {
		losses = append(losses, "This ends "+theme.Count(programs, "running program")+".")
	}
	if len(losses) == 0 {
		quit()
		return
	}
	m.confirm(c, "Quit paneward?", strings.Join(losses, " "), quit)
}

func (m *model) askToInstallHooks(c *client) {
	var choices []dialog.Choice
	for _, agent := range hooks.All() {
		choices = append(choices, dialog.Choice{ID: agent.Name, Label: agent.Title})
	}
	m.choose(c, "Install hooks for", choices, func(name string) { m.installHooks(c, name) })
}

func (m *model) installHooks(c *client, name string) {
	host, done := m.host, m.tell(c)
	m.do(func() step {
		var setup hooks.Setup
		agent, err := hooks.Lookup(name)
		if err == nil {
			setup, err = host.Install(agent)
		}
		return func() {
			if err != nil {
				done.fail(err)
				return
			}
			m.message(c, "Hooks installed", strings.TrimSpace(fmt.Sprintf("They are in %s. %s reports from its next start.\n\n%s",
				theme.ShortPath(setup.Path, host.Home), agent.Title, setup.Note)))
		}
	})
}

func (m *model) askToSpawn(c *client) {
	m.prompt(c, "Spawn an agent: NAME or TEAM/NAME", "", func(text string) {
		var spawn wire.Spawn
		if team, label, ok := strings.Cut(text, "/"); ok {
			spawn.Name.Team, spawn.Name.Label = team, label
		} else {
			spawn.Name.Label = text
		}
		spawn.Dir = cmp.Or(m.focused(c).dir, m.host.Home)
		m.spawnNamed(spawn, func(reply wire.Reply) {
			m.tell(c)(reply)
			m.focus(c, m.panes[reply.ID])
		})
	})
}

func (m *model) askToStop(c *client) {
	var choices []dialog.Choice
	for _, p := range m.allPanes() {
		if name := m.nameIn(p); name != nameless {
			choices = append(choices, dialog.Choice{ID: p.id, Label: name.Label, Detail: name.Team, Status: m.shownStatus(p)})
		}
	}
	if len(choices) == 0 {
		m.say(c, "No named agent is running")
		return
	}
	m.choose(c, "Stop an agent", choices, func(id string) {
		if p := m.panes[id]; p != nil {
			m.stopNamed(wire.Stop{Name: m.nameIn(p)}, m.tell(c))
		}
	})
}
