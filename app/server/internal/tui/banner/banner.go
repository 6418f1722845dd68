// Package banner picks the line that goes above a pane, and says what its two keys do.
package banner

import (
	"cmp"
	"strings"

	"github.com/paneward/paneward/app/action"
	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/findings"
	"github.com/paneward/paneward/app/server/internal/imports"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/server/internal/tui/dialogs"
	"github.com/paneward/paneward/app/server/internal/tui/labels"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/ui"
	"github.com/paneward/paneward/ui/theme"
)

// Banner is that line. With no Headline there is none.
type Banner struct {
	ui.Banner
	Accept, Dismiss func(*terminal.Terminal)
	DismissVerb     string // even if that has no key
}

// Banners has no state of its own, and For changes none.
type Banners struct {
	Settings *settings.Settings
	Store    *store.Store
	Mux      *mux.Mux
	Findings *findings.Findings
	Titles   *findings.Titles
	Agents   *agents.Agents
	Imports  *imports.Imports
	Resumes  *recovery.Resumes
	Labels   labels.Labels
	Hooks    dialogs.Hooks
	Folder   dialogs.Folder
}

// key is one of a banner's two keys.
type key struct {
	verb string
	do   func(*terminal.Terminal)
}

func (b Banners) build(tone ui.Tone, headline, detail string, accept, dismiss key) Banner {
	return Banner{
		ui.Banner{Tone: tone, Headline: headline, Detail: detail,
			Resume: b.Labels.Hint(action.Resume, accept.verb), Dismiss: b.Labels.Hint(action.Dismiss, dismiss.verb)},
		accept.do, dismiss.do, dismiss.verb,
	}
}

// For picks the most pressing thing to say about a pane.
func (b Banners) For(p *mux.Pane) Banner {
	id := p.ID()
	s, resumable := b.Resumes.Resumable(id)
	foreign, elsewhere := b.Imports.Elsewhere(id)
	advice, notices := b.Agents.Advice(id), b.Resumes.Notices(id)
	switch {
	case elsewhere:
		return b.build(ui.Info, hooks.Title(foreign.Agent)+" is still running in "+p.Import().Source, b.Titles.Of(foreign.Key).Title,
			b.resumeKey("take over", p),
			key{"dismiss", func(*terminal.Terminal) { b.Imports.Drop(p) }})
	case resumable && !s.Running() && p.State() != mux.Deferred:
		return b.interrupted(p, s)
	case p.State() == mux.FailedToStart:
		return b.build(ui.Error, "Nothing was started", p.Problem(),
			key{"retry", func(*terminal.Terminal) { b.Mux.StartShell(p) }},
			key{"use the home folder", func(*terminal.Terminal) { b.startShellAtHome(p) }})
	case p.State() == mux.Exited:
		return b.build(ui.Warning, "The process exited", p.Problem(),
			key{"restart", func(t *terminal.Terminal) { b.runAgain(t, p) }},
			key{"close", func(*terminal.Terminal) { b.Mux.Close(p) }})
	case len(p.Command()) > 0 && p.Role() == machine.Shell:
		return b.build(ui.Info, "This pane ran a command", theme.Command(p.Command()),
			key{"run it", func(t *terminal.Terminal) { b.runAgain(t, p) }},
			key{"dismiss", func(*terminal.Terminal) { p.SetCommand(nil) }})
	case len(notices) > 0: // as the headline, which the keys make room for
		return b.build(ui.Warning, strings.Join(notices, terminal.NoticeGap), "",
			readKey("Resume notices", strings.Join(notices, "\n\n")),
			key{"dismiss", func(*terminal.Terminal) { b.Resumes.DismissNotices(id) }})
	case advice.Remedy != "" && !advice.Dismissed && s.Phase == journal.Live && (!advice.Installable || !b.Store.Flag(offeredFlag(s.Agent))):
		return b.noHooks(id, s.Agent, advice)
	}
	return Banner{}
}

// Prepare starts to read, once, what the banner of a pane in view needs from disk.
func (b Banners) Prepare(pane string, undecided bool) {
	if foreign, elsewhere := b.Imports.Elsewhere(pane); elsewhere {
		b.Titles.Want(foreign)
	} else if s, resumable := b.Resumes.Resumable(pane); resumable && !undecided {
		b.Titles.Want(s)
		if !s.Running() {
			b.Findings.Want(s)
		}
	}
}

func (b Banners) resumeKey(verb string, p *mux.Pane) key {
	return key{verb, func(t *terminal.Terminal) { b.Resumes.Request(p, loop.User, t.Answer) }}
}

func readKey(title, text string) key {
	return key{"read", func(t *terminal.Terminal) { t.Dialog.Message(title, text) }}
}

func (b Banners) interrupted(p *mux.Pane, s journal.Session) Banner {
	agent, found := hooks.Title(s.Agent), b.Findings.Of(s.Key)
	tone, headline, detail, verb := ui.Info, agent+" was interrupted", b.Titles.Of(s.Key).Title, "resume"
	switch {
	case found.Obstacle != nil:
		tone, headline, detail, verb = ui.Error, agent+": "+found.Obstacle.Reason, b.Labels.Path(found.Obstacle.Detail), "retry"
	case s.Failure != "" && s.Held:
		tone, headline, detail, verb = ui.Warning, agent+" is held", s.Failure, "retry"
	case s.Failure != "":
		tone, headline, detail, verb = ui.Error, agent+" failed to resume", s.Failure, "retry"
	case found.Guess:
		detail = "guess: " + found.Matches[0].Title
	}
	resume := b.resumeKey(verb, p)
	if found.Obstacle.WantsFolder() {
		resume = key{"choose", func(t *terminal.Terminal) {
			b.Folder.Ensure(t, s, func() { b.Resumes.Request(p, loop.User, t.Answer) })
		}}
	}
	return b.build(tone, headline, detail, resume,
		key{"dismiss", func(*terminal.Terminal) { b.Store.Record(journal.Event{Kind: journal.Dismissed, Key: s.Key}) }})
}

// offeredFlag is set once the user has turned an agent's hooks down.
func offeredFlag(agent string) string { return "offered-hooks-" + agent }

func (b Banners) noHooks(pane, agent string, advice agents.Advice) Banner {
	tone, headline := ui.Warning, hooks.Title(agent)+" is not protected"
	if b.Agents.Protected(pane) {
		tone, headline = ui.Info, hooks.Title(agent)+" can report more with hooks"
	}
	accept := readKey(headline, advice.Remedy)
	if advice.Installable {
		accept = key{"install hooks", func(t *terminal.Terminal) {
			b.Agents.DismissAdvice(pane)
			b.Hooks.Install(t, agent)
		}}
	}
	return b.build(tone, headline, advice.Remedy, accept, key{"dismiss", func(*terminal.Terminal) {
		b.Agents.DismissAdvice(pane)
		if advice.Installable {
			b.Store.SetFlag(offeredFlag(agent))
		}
	}})
}

func (b Banners) startShellAtHome(p *mux.Pane) {
	p.SetDir(cmp.Or(b.Settings.Home(), "/"))
	b.Mux.StartShell(p)
}

// runAgain runs a pane's saved command, or else a shell.
func (b Banners) runAgain(t *terminal.Terminal, p *mux.Pane) {
	run := func() {
		if !p.Closed() {
			b.Mux.RunAgain(p, t.Answer)
		}
	}
	if p.Busy() {
		t.Dialog.Confirm("Stop what runs here?", "The command replaces this pane's shell, which is busy.", run)
	} else {
		run()
	}
}
