package prompts

import (
	"errors"
	"fmt"
	"time"

	"github.com/paneward/paneward/hooks"
)

const (
	// recordTime is how long an idle agent may take to record the end of its turn.
	recordTime = 10 * time.Second
	readDelay  = 100 * time.Millisecond
)

// follow waits for the agent to take a prompt that was typed at a given time, and then for the turn to end.
func (d *delivery) follow(typed time.Time) Outcome {
	delivered, idleSince := false, time.Now()
	for {
		v, err := d.look()
		var turns []hooks.Turn
		if v.owner.PID != 0 && (!delivered || v.status != hooks.Working) {
			turns = d.host.TurnsFrom(v.session, d.Text, typed)
		}
		if !delivered && err == nil {
			delivered = d.taken(v, turns)
		}
		busy := v.status == hooks.Working || v.status == hooks.Blocked
		if busy {
			idleSince = time.Now()
		}
		outcome, over := conclude(v, turns)
		switch {
		case delivered && !d.WantsReply && (busy || over || err != nil || time.Since(idleSince) >= recordTime):
			// Not sooner: a status may lag behind the transcript, and a `wait` for idle would end before the turn began.
			return Outcome{Delivered: true}
		case over:
			return outcome
		case err != nil && delivered:
			return Outcome{Delivered: true, Err: fmt.Errorf("the prompt was sent, but %w", err)}
		case err != nil:
			return Outcome{Err: fmt.Errorf("the prompt was typed, but %w", err)}
		case d.impatient && v.asks():
			return Outcome{Delivered: delivered, Blocked: true, Question: v.question}
		case delivered && (isCommand(d.Text) || busy && d.abandoned()):
			return Outcome{Delivered: true} // from here on, the status holds the next prompt back
		case delivered && time.Since(idleSince) >= recordTime:
			if outcome, over := d.lastResort(v, typed); over {
				return outcome
			}
			if v.worked || time.Since(idleSince) >= echoTime {
				return Outcome{Delivered: true, Err: errors.New("the agent has stopped, and recorded no reply; the turn may have been cancelled")}
			}
			d.pause(readDelay, nil) // on a busy machine, opencode records its first prompt long before it begins
		case time.Since(idleSince) >= echoTime:
			return Outcome{Err: fmt.Errorf("the agent in pane %s has not shown that it has the prompt, which will not be typed again; look at the pane", d.pane.ID())}
		case delivered && v.status == hooks.Working:
			d.pause(0, d.Gone)
			idleSince = time.Now()
		default:
			d.pause(readDelay, nil)
		}
	}
}

// taken reports whether the agent shows that it has the prompt.
func (d *delivery) taken(v view, turns []hooks.Turn) bool {
	if v.owner.PID == 0 {
		return false
	}
	box := v.seeWith(d.Text).box
	if !d.Typed.IsZero() && len(turns) == 0 {
		d.finishTyping(v, box)
	}
	if len(turns) == 0 && (box.Text != "" || !v.worked && !isCommand(d.Text)) {
		return false
	}
	d.queue.loop.Call(func() { d.stage = entered })
	return true
}

// finishTyping presses the Enter that the last server did not live to press. It
// waits first, since the agent may be about to act on one that it did press.
func (d *delivery) finishTyping(v view, box hooks.InputBox) {
	due := v.stage == typing && v.status == hooks.Idle && v.typedAt.IsZero() && time.Since(d.Typed) >= recordTime
	if due && holdsWhole(box.Text, d.Text) {
		d.act(v, entered, d.pressEnter)
	}
}

// conclude reports whether the first of the turns is over, and how.
func conclude(v view, turns []hooks.Turn) (outcome Outcome, over bool) {
	var turn hooks.Turn
	if len(turns) > 0 {
		turn = turns[0]
	}
	switch idle := v.status == hooks.Idle; {
	case turn.Ended && (idle || len(turns) > 1):
		return outcomeOf(turn), true
	case len(turns) > 1:
		return Outcome{Delivered: true, Err: errors.New("another prompt began before the agent had replied")}, true
	case idle && v.hookReply != "":
		return Outcome{Delivered: true, Reply: v.hookReply}, true
	}
	return Outcome{}, false
}

func outcomeOf(turn hooks.Turn) Outcome {
	if turn.Failure != "" {
		return Outcome{Delivered: true, Err: fmt.Errorf("the agent did not reply: %s", turn.Failure)}
	}
	return Outcome{Delivered: true, Reply: turn.Reply}
}

// lastResort is for an agent that has long been idle, with no end of the turn on record. It may have rewritten
// the prompt, as agents do with the path of an image, or keep no times, as Cursor does.
func (d *delivery) lastResort(v view, typed time.Time) (outcome Outcome, over bool) {
	turn := d.host.LastTurn(v.session)
	rewritten := turn.Ended && turn.Began.After(typed) && v.typedAt.Before(typed)
	return outcomeOf(turn), rewritten || turn.Began.IsZero() && turn.Holds(d.Text) && turn.Reply != ""
}
