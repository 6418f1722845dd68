package server

import (
	"errors"
	"slices"
	"strings"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/restore/importer"
	"github.com/paneward/paneward/restore/survey"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/ui/dialog"
)

const importNotice = "import"

// importLayout carries another tool's panes over, each queued for its first visit.
func (m *model) importLayout(c *client, foreign snapshot.Layout, done answer) {
	foreign = importer.Result{Layout: foreign}.Without(m.imported).Layout
	if len(foreign.Panes) == 0 {
		done(wire.Reply{})
		return
	}
	if err := errors.Join(foreign.Validate(), m.roomFor(len(foreign.Panes))); err != nil {
		done.fail(err)
		return
	}
	m.imported = append(m.imported, foreign.Imported...)
	m.withdraw(importNotice)
	done(m.addLayout(c, foreign))
}

// pruneCaptures forgets what was captured in panes of other tools that have gone without being imported.
func (m *model) pruneCaptures() {
	m.read(func() step {
		captures, _ := m.store.Captures() // the next launch tries again
		stranded := survey.Stranded(captures)
		return func() {
			queued := map[string]bool{}
			for _, p := range m.panes {
				if p.queued != nil {
					queued[p.queued.ForeignID] = true
				}
			}
			for _, s := range stranded {
				m.state.Recall(s)
				if now, _ := m.state.Session(s.Key); now.Pane == s.Pane && !queued[s.Pane] {
					m.record(journal.Event{Kind: journal.Forgotten, Key: s.Key})
				}
			}
		}
	})
}

// detectSources finds the tools that have something to import.
func (m *model) detectSources(then func(sources []string)) {
	host := m.host
	m.do(func() step {
		sources := importer.Detect(host)
		return func() { then(sources) }
	})
}

// hintAtImport says, on the first launch, that there is something to bring over.
func (m *model) hintAtImport() {
	m.detectSources(func(sources []string) {
		if len(sources) > 0 && len(m.imported) == 0 {
			m.announce(notice{id: importNotice, text: "Found " + strings.Join(sources, ", ") + " to import", verb: "import", accept: m.askToImport})
		}
	})
}

// askToImport offers every source, those that were found first.
func (m *model) askToImport(c *client) {
	m.detectSources(func(found []string) {
		var choices []dialog.Choice
		for _, source := range found {
			choices = append(choices, dialog.Choice{ID: source, Label: source})
		}
		for _, source := range importer.Sources() {
			if !slices.Contains(found, source) {
				choices = append(choices, dialog.Choice{ID: source, Label: source + " (not found)"})
			}
		}
		m.choose(c, "Import from", choices, func(source string) { m.importFrom(c, source) })
	})
}

// importFrom imports what a tool has in its usual place, and shows the summary.
func (m *model) importFrom(c *client, source string) {
	host := m.host
	m.read(func() step {
		result, err := importer.Read(host, source, "")
		captures, _ := m.store.Captures() // they only sharpen the summary
		return func() {
			if err != nil {
				m.message(c, "Nothing was imported", err.Error())
				return
			}
			result = result.Without(m.imported)
			m.importLayout(c, result.Layout, func(reply wire.Reply) {
				if m.tell(c)(reply); reply.Error == "" {
					m.message(c, "Imported", survey.WithCaptures(result, captures).Summary())
				}
			})
		}
	})
}
