package attention

import (
	"time"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

const (
	cutOffDetail = "cut off in the middle of a turn"
	// windDown is how long an agent that is told to end may take to go, once it has cancelled its turn.
	windDown = 3 * time.Second
)

// handleEnd marks a session that has died in the middle of a turn.
func (a *Attention) handleEnd(s journal.Session) {
	midTurn, justEnded := a.midTurn[s.Pane], time.Since(a.ended[s.Pane]) < windDown
	delete(a.midTurn, s.Pane)
	delete(a.ended, s.Pane)
	cutOff := mark{reason: CutOff, detail: cutOffDetail, session: s.Key}
	switch {
	case s.Phase != journal.Interrupted:
		a.publish(s.Pane)
	case midTurn:
		a.mark(s.Pane, cutOff)
	case justEnded: // at a shutdown, opencode first reports that it is idle
		a.titles.LastTurn(s, func(turn hooks.Turn) {
			if now, _ := a.store.Carried(s.Pane); now.Key == s.Key && turn.Failure == hooks.Cancelled {
				a.mark(s.Pane, cutOff)
			}
		})
	}
}

// readTurn fills in the mark of a turn that has ended from its transcript, which
// has the reply, and knows of errors and cancels that passed for a finish.
func (a *Attention) readTurn(pane string) {
	asked := a.marks[pane]
	s, known := a.store.Session(asked.session)
	if !known || asked.reason == CutOff {
		return
	}
	a.titles.LastTurn(s, func(turn hooks.Turn) {
		m, marked := a.marks[pane]
		switch {
		case !marked || !m.since.Equal(asked.since):
		case m.reason == Finished && m.detail != "": // its hook has told, and the transcript may be a turn behind
		case turn.Failure == "":
			a.setReply(pane, turn.Reply)
		case turn.Failure != hooks.Cancelled:
			m.reason, m.detail = Failed, excerpt(turn.Failure)
			a.marks[pane] = m
			a.publish(pane)
		case m.reason == Finished:
			a.MarkRead(pane)
		}
	})
}

func (a *Attention) setReply(pane, reply string) {
	if m := a.marks[pane]; m.reason == Finished && reply != "" {
		m.detail = excerpt(reply)
		a.marks[pane] = m
		a.publish(pane)
	}
}
