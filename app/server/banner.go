package server

import (
	"cmp"
	"strings"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/ui"
	"github.com/paneward/paneward/ui/theme"
)

// banner is the line above a pane, with what its two keys do. With no Headline there is none.
type banner struct {
	ui.Banner
	accept, dismiss func(*client)
}

// banner picks the most pressing thing to say about a pane.
func (m *model) banner(p *slot) banner {
	s, waiting := m.waiting(p)
	switch {
	case p.elsewhere.Agent != "":
		return m.newBanner(ui.Info, hooks.Title(p.elsewhere.Agent)+" is still running in "+p.queued.Source, m.summaries[p.elsewhere.Key].Title,
			"take over", func(c *client) { m.resumeHere(c, p, m.tell(c)) },
			"dismiss", func(*client) { m.unqueue(p) })
	case waiting && !s.Running() && p.phase != deferred:
		return m.sessionBanner(p, s)
	case p.phase == blocked:
		return m.newBanner(ui.Error, "Nothing was started", p.problem,
			"retry", func(*client) { m.openShell(p) },
			"use the home folder", func(*client) { m.openShellAtHome(p) })
	case p.phase == exited:
		return m.newBanner(ui.Warning, "The process exited", p.problem,
			"restart", func(c *client) { m.runAgain(c, p) },
			"close", func(*client) { m.closePanes([]*slot{p}, ignore) })
	case len(p.command) > 0 && p.role == shellRole:
		return m.newBanner(ui.Info, "This pane ran a command", theme.Command(p.command),
			"run it", func(c *client) { m.runAgain(c, p) },
			"dismiss", func(*client) { p.command = nil })
	case p.notice != "": // as the headline, which the keys make room for
		return m.newBanner(ui.Warning, p.notice, "",
			"read", func(c *client) { m.message(c, "Resume notices", strings.ReplaceAll(p.notice, noticeGap, "\n\n")) },
			"dismiss", func(*client) { p.notice = "" })
	case p.agent.remedy != "" && !p.agent.remedyRead && s.Phase == journal.Live && (!p.agent.installable || !m.flags[offerFlag(s.Agent)]):
		return m.hooksBanner(p, s.Agent)
	}
	return banner{}
}

func (m *model) newBanner(tone ui.Tone, headline, detail, yes string, accept func(*client), no string, dismiss func(*client)) banner {
	return banner{
		ui.Banner{Tone: tone, Headline: headline, Detail: detail, Resume: m.chord(action.Resume, yes), Dismiss: m.chord(action.Dismiss, no)},
		accept, dismiss,
	}
}

func (m *model) sessionBanner(p *slot, s journal.Session) banner {
	agent, found := hooks.Title(s.Agent), m.findings[s.Key]
	tone, headline, detail, verb := ui.Info, agent+" was interrupted", m.summaries[s.Key].Title, "resume"
	switch {
	case found.Obstacle != nil:
		tone, headline, detail, verb = ui.Error, agent+": "+found.Obstacle.Reason, theme.ShortPath(found.Obstacle.Detail, m.host.Home), "retry"
	case s.Failure != "":
		tone, headline, detail, verb = ui.Error, agent+" failed to resume", s.Failure, "retry"
	case found.Guess:
		detail = "guess: " + found.Matches[0].Title
	}
	return m.newBanner(tone, headline, detail,
		verb, func(c *client) { m.resumeHere(c, p, m.tell(c)) },
		"dismiss", func(*client) { m.record(journal.Event{Kind: journal.Dismissed, Key: s.Key}) })
}

// explain prints in a pane what its banner may have no room for.
func (m *model) explain(p *slot, text string) {
	cols, rows := m.sizeOf(p)
	m.giveScreen(p, cols, rows)
	terminal := p.screen.Terminal()
	terminal.ResetModes()
	terminal.Write([]byte("paneward: " + theme.Plain(text) + "\r\n"))
}

func offerFlag(agent string) string { return "offered-hooks-" + agent }

func (m *model) hooksBanner(p *slot, agent string) banner {
	tone, headline := ui.Warning, hooks.Title(agent)+" is not protected"
	if p.agent.protected() {
		tone, headline = ui.Info, hooks.Title(agent)+" can report more with hooks"
	}
	dismiss := func(*client) {
		if p.agent.remedyRead = true; p.agent.installable {
			m.setFlag(offerFlag(agent))
		}
	}
	if !p.agent.installable {
		return m.newBanner(tone, headline, p.agent.remedy,
			"read", func(c *client) { m.message(c, headline, p.agent.remedy) }, "dismiss", dismiss)
	}
	return m.newBanner(tone, headline, p.agent.remedy,
		"install hooks", func(c *client) {
			p.agent.remedyRead = true
			m.installHooks(c, agent)
		}, "dismiss", dismiss)
}

// describeLater fetches, once, what the banner of a pane in view needs from disk.
func (m *model) describeLater(p *slot) {
	s, waiting := m.waiting(p)
	if p.elsewhere.Agent != "" {
		s = p.elsewhere
	} else if !waiting || m.recovery.pending {
		return
	}
	if _, asked := m.summaries[s.Key]; !asked {
		m.summaries[s.Key] = hooks.Summary{}
		m.summarise([]journal.Session{s}, func() {})
	}
	if _, asked := m.findings[s.Key]; !asked && waiting && !s.Running() {
		m.findings[s.Key] = survey.Finding{}
		m.examine([]journal.Session{s}, func([]survey.Finding) {})
	}
}

func (m *model) acceptBanner(c *client) {
	switch b := m.banner(m.focused(c)); {
	case b.accept != nil:
		b.accept(c)
	case len(m.notices) > 0 && m.notices[0].accept != nil:
		m.takeUpNotice(c)
	default:
		m.say(c, "There is nothing to resume in this pane")
	}
	m.changed()
}

func (m *model) dismissBanner(c *client) {
	if b := m.banner(m.focused(c)); b.dismiss != nil {
		b.dismiss(c)
		m.changed()
		return
	}
	m.dismissNotice()
}

func (m *model) openShellAtHome(p *slot) {
	p.dir = cmp.Or(m.host.Home, "/")
	m.openShell(p)
}

// runAgain runs a pane's saved command, or else a shell.
func (m *model) runAgain(c *client, p *slot) {
	run := func() { m.start(p, commandProgram(p.command), m.tell(c)) }
	switch {
	case len(p.command) == 0:
		m.openShell(p)
	case p.busy():
		m.confirm(c, "Stop what runs here?", "The command replaces this pane's shell, which is busy.", run)
	default:
		run()
	}
}
