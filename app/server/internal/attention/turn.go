package attention

import "github.com/paneward/paneward/hooks"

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
