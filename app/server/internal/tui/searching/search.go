package searching

import (
	"context"
	"fmt"
	"strings"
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
	// guessTime is how long after that another guess at the next key may begin.
	guessTime = 50 * time.Millisecond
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
	// guessed has the answers to what may be typed next, by that text in small letters.
	guessed map[string]answer
	// cancel ends the search or the looking ahead that is under way, if there is one.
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
	s.lookup = &lookup{place: s.place(), disk: s.Store.Disk(), stored: map[journal.Key]journal.Session{}}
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

func (s *searcher) beginAsking() (ctx context.Context) {
	ctx, s.cancel = context.WithCancel(s.Loop.Context())
	return ctx
}

func (s *searcher) stopAsking() {
	if s.cancel != nil {
		s.cancel()
		s.cancel, s.guessed = nil, nil
	}
}

// ask looks up what has been typed, in place of any earlier query that is still being answered.
func (s *searcher) ask(reopen bool) {
	typed, open := s.box.Query(), s.lookup
	ready, guessed := s.guessed[strings.ToLower(typed)]
	if s.stopAsking(); open == nil {
		return
	}
	if s.asked = typed; guessed && !reopen {
		s.answer(ready)
		return
	}
	ctx := s.beginAsking()
	// Do would begin only once the key itself has been drawn, which takes about as long as the search.
	found := make(chan answer, 1)
	go func() { found <- open.find(ctx, typed, reopen) }()
	s.Loop.Do(func() loop.Step {
		a := <-found
		return func() {
			if ctx.Err() == nil {
				s.stopAsking()
				s.answer(a)
			}
		}
	})
}

// lookAhead answers the likeliest next keys in the pause before one comes. A growing index would undo that at once.
func (s *searcher) lookAhead(shown answer) {
	if s.lookup == nil || s.indexer.running {
		return
	}
	ctx, typed, open := s.beginAsking(), s.asked, s.lookup
	s.guessed = map[string]answer{}
	time.AfterFunc(drawTime, func() {
		if open.outdates(shown) { // it may have been guessed long ago
			s.Loop.Post(func() {
				if ctx.Err() == nil {
					s.stopAsking()
					s.ask(false)
				}
			})
			return
		}
		began := time.Now()
		for _, guess := range open.guess(ctx, typed) {
			a := open.find(ctx, guess, false)
			if a.err != nil { // the key's own search meets it again, or finds the index missing
				return
			}
			s.Loop.Post(func() {
				if ctx.Err() == nil {
					s.guessed[strings.ToLower(guess)] = a
				}
			})
			if ctx.Err() != nil || time.Since(began) > guessTime {
				return
			}
		}
	})
}

func (s *searcher) answer(a answer) {
	if (search.Unusable(a.err) || a.missing && !s.indexer.running) && !s.rebuilt {
		s.rebuilt, a.err = true, nil
		s.indexer.run(s.update) // one that is running may have the old file
	}
	s.hits = a.hits
	s.box.SetStatus(s.status(a))
	s.t.Dialog.Refresh()
	if intent := s.box.SetResults(dialog.Results{Query: s.asked, Match: words.Parse(s.asked), Rows: s.rows(a)}); intent != nil {
		s.t.Dialog.Drop()
		s.decided(intent)
	}
	s.lookAhead(a)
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
		if !known {
			session = a.sessions[i]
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
