package searching

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/paneward/paneward/app/internal/search"
	"github.com/paneward/paneward/app/internal/search/words"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/ui/dialog"
)

const (
	// refreshEvery is how often the results are renewed while the index grows.
	refreshEvery = 300 * time.Millisecond
	// drawTime is ample for results to reach the screen.
	drawTime = 10 * time.Millisecond
)

// searcher is one terminal's Search dialog, with the hits behind its rows.
type searcher struct {
	Dialogs
	indexer *indexer
	t       *terminal.Terminal
	box     *dialog.Search

	lookup *lookup // nil while another dialog is in front
	hits   []search.Hit
	asked  string
	// cancel ends the look or the reading ahead that is under way, if there is one.
	cancel context.CancelFunc
	// rebuilt means that a damaged index has been replaced once, which is as often as that can help.
	rebuilt bool
}

func openSearch(d Dialogs, in *indexer, t *terminal.Terminal) {
	s := &searcher{Dialogs: d, indexer: in, t: t, box: dialog.NewSearch(t.Dialog.Env())}
	s.show()
	s.update()
	s.ask(false)
}

func (s *searcher) show() {
	s.lookup = &lookup{place: s.place(), disk: s.Store.Disk()}
	s.t.Dialog.Open(s.box, s.decided)
	s.t.Dialog.OnClose(s.release)
	s.t.Dialog.OnMove(func() {
		if s.box.Query() != s.asked {
			s.ask(false)
		}
	})
}

// release lets go of the index, so that a server in which nobody searches holds nothing of it.
func (s *searcher) release() {
	open := s.lookup
	s.stopAsking()
	s.lookup = nil
	s.Loop.Do(func() loop.Step {
		open.close()
		return nil
	})
}

// update runs the indexer, and shows what it adds.
func (s *searcher) update() {
	s.indexer.run(func() { s.ask(true) })
	s.refreshLater()
}

func (s *searcher) refreshLater() {
	s.Loop.After(refreshEvery, func() {
		if !s.indexer.running || !s.t.Attached() {
			return
		}
		if s.cancel == nil {
			s.ask(true)
		}
		s.refreshLater()
	})
}

func (s *searcher) stopAsking() {
	if s.cancel != nil {
		s.cancel()
		s.cancel = nil
	}
}

// ask looks up what has been typed, in place of any earlier query that is still being answered.
func (s *searcher) ask(reopen bool) {
	if s.stopAsking(); s.lookup == nil {
		return
	}
	ctx, cancel := context.WithCancel(s.Loop.Context())
	typed, open := s.box.Query(), s.lookup
	s.asked, s.cancel = typed, cancel
	query := words.Parse(typed)
	// Do would begin only once the key itself has been drawn, which takes about as long as the search.
	found := make(chan answer, 1)
	go func() { found <- open.find(ctx, query, reopen) }()
	s.Loop.Do(func() loop.Step {
		a := <-found
		return func() {
			if ctx.Err() == nil {
				s.stopAsking()
				s.answer(typed, query, a)
				s.readAhead(query)
			}
		}
	})
}

// readAhead begins once the answer has been drawn, and ends at the next key. A growing index would undo it at once.
func (s *searcher) readAhead(query words.Query) {
	if s.lookup == nil || s.indexer.running {
		return
	}
	ctx, cancel := context.WithCancel(s.Loop.Context())
	open := s.lookup
	s.cancel = cancel
	time.AfterFunc(drawTime, func() { open.readAhead(ctx, query) })
}

func (s *searcher) answer(typed string, query words.Query, a answer) {
	if search.Unusable(a.err) && !s.rebuilt {
		s.rebuilt, a.err = true, nil
		s.indexer.run(s.update) // one that is running may have the old file
	}
	s.hits = a.hits
	s.box.SetStatus(s.status(a))
	s.t.Dialog.Refresh()
	if intent := s.box.SetResults(dialog.Results{Query: typed, Match: query, Rows: s.rows(a)}); intent != nil {
		s.t.Dialog.Drop()
		s.decided(intent)
	}
}

func (s *searcher) status(a answer) (status, worry string) {
	if s.indexer.running && a.progress.Percent < 100 {
		status = fmt.Sprintf("indexing, newest first: %d%%", a.progress.Percent)
	}
	switch {
	case a.err != nil:
		worry = a.err.Error()
	case s.indexer.failure != nil:
		worry = s.indexer.failure.Error()
	case len(a.progress.Problems) > 0:
		worry = a.progress.Problems[0]
	}
	return status, worry
}

func (s *searcher) rows(a answer) []dialog.Found {
	rows := make([]dialog.Found, len(a.hits))
	for i, hit := range a.hits {
		session, known := s.Store.Session(hit.Key)
		if at := slices.IndexFunc(a.sessions, func(stored journal.Session) bool { return stored.Key == hit.Key }); !known && at >= 0 {
			session = a.sessions[at]
		} else if !known {
			session = hit.Unrecorded()
		}
		rows[i] = dialog.Found{SessionRow: s.Sessions.Row(session, hit.Title), Branch: hit.Branch, Snippet: hit.Snippet}
		rows[i].LastActive = hit.LastActive
	}
	return rows
}

func (s *searcher) decided(intent dialog.Intent) {
	if intent == (dialog.Cancel{}) {
		return
	}
	hit := s.hits[s.box.Current()]
	if intent != dialog.GoToConversation {
		s.t.AwaitDialog()
	}
	s.withSession(s.t, hit, func(session journal.Session) {
		switch intent {
		case dialog.GoToConversation:
			s.goTo(s.t, session)
		case dialog.ReadConversation:
			s.read(s.t, session, opening{query: s.asked, message: hit.Message, back: func() {
				s.show()
				s.ask(false)
			}})
		case dialog.ForkConversation:
			s.askToFork(s.t, session)
		}
	})
}
