package prompts

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

const (
	// startTime is how long an agent may take to appear in a pane.
	startTime = 30 * time.Second
	// typingRest is how long nobody must have typed. Their keys may not be on screen yet.
	typingRest = 1500 * time.Millisecond
	// echoTime is how long an agent may take to show a paste, or to take it after Enter.
	echoTime = 30 * time.Second
	// stillTime parts a paste from its Enter: agents take one that comes hard on other input for a newline.
	stillTime = 120 * time.Millisecond
	// redrawTime is how long a box may be off the screen while an agent draws.
	redrawTime = 500 * time.Millisecond
	glance     = 30 * time.Millisecond
)

// stage is how far a delivery has come.
type stage int

const (
	waiting stage = iota
	typing        // its text may be in the box
	entered
)

// delivery is one prompt on its way.
type delivery struct {
	Ask
	queue *Queue
	pane  *mux.Pane
	host  hooks.Host
	news  chan struct{}
	// impatient means that a question ends the sender's wait.
	impatient bool
	// owner is the agent that it is for. Only the delivery's goroutine changes it.
	owner journal.Process

	// The rest belongs to Update.
	done      func(Outcome) // nil once the sender has its answer
	direct    bool          // it does not wait in line
	stage     stage
	why       string // it waits
	worked    bool
	hookReply string
}

// answer is for Update. Only the first answer counts.
func (d *delivery) answer(outcome Outcome) {
	if done := d.done; done != nil {
		d.done = nil
		done(outcome)
	}
}

// attended reports whether a command waits for the outcome. Whoever wrote a prompt in the inbox may be long gone.
func (d *delivery) attended() bool { return d.impatient || d.direct }

func (d *delivery) abandoned() bool {
	select {
	case <-d.Gone:
		return true
	default:
		return false
	}
}

// deliver takes a prompt all the way.
func (d *delivery) deliver() Outcome {
	if !d.Typed.IsZero() {
		return d.follow(d.Typed)
	}
	for began := time.Now(); ; {
		v, err := d.look()
		if v.resuming { // of twenty, the last may wait long for its turn
			began = time.Now()
		}
		if err == nil && v.owner.PID == 0 && time.Since(began) >= startTime {
			err = noAgent(d.pane.ID())
		}
		if d.abandoned() {
			err = errGone
		}
		if err != nil {
			return Outcome{Err: fmt.Errorf("the prompt was not sent: %w", err)}
		}
		if d.impatient && v.asks() {
			return Outcome{Blocked: true, Question: v.question}
		}
		why, retry := d.obstacle(v)
		if why == "" {
			if before, at, pasted := d.paste(v); pasted {
				return d.submit(v, before, at)
			}
			continue
		}
		d.queue.loop.Call(func() { d.explain(why) })
		d.pause(retry, d.Gone)
	}
}

// asks reports whether the agent is blocked, and has had a moment to say on what, or to act on an answer.
func (v view) asks() bool {
	return v.status == hooks.Blocked && (v.question != "" || time.Since(v.since) >= time.Second) &&
		(v.typedAt.Before(v.since) || time.Since(v.typedAt) >= typingRest)
}

// obstacle says why the prompt can't be typed now. Unless news of the pane will tell when that is over, it also says when to look again.
func (d *delivery) obstacle(v view) (why string, retry time.Duration) {
	const soon = 200 * time.Millisecond
	switch {
	case v.owner.PID == 0 || v.status == "":
		return "the agent is starting", soon
	case v.status == hooks.Blocked && d.impatient:
		return "the agent is asking a question", soon
	case v.status == hooks.Blocked:
		return "the agent is asking a question", 0
	case v.status == hooks.Working:
		return "the agent is working", 0
	case v.behind:
		return "another prompt goes first", 0
	case !v.loaded():
		return "the agent is loading its conversation", soon
	case time.Since(v.typedAt) < typingRest:
		return "somebody is typing there", typingRest - time.Since(v.typedAt)
	}
	switch box, pastes := v.see().box, v.screen.Terminal().Modes().Paste; {
	case !box.Shown || box.Framed && !pastes || !d.hasKeyboard(v):
		return "the agent's input box is not on screen", 0
	case !pastes && strings.ContainsFunc(d.Text, unicode.IsControl): // a plain `read` would take each line for a prompt
		return "the agent takes only one line at a time", 0
	case box.Text != "":
		return "there is a draft in the agent's input box", 0
	}
	return "", 0
}

func (d *delivery) explain(why string) {
	if why != d.why {
		d.why = why
		d.queue.loop.Emit(change.PromptsChanged{Pane: d.pane.ID()})
	}
}

// send is the way of Queue.Send.
func (d *delivery) send() Outcome {
	for last := (steady{at: time.Now()}); ; d.pause(glance, nil) {
		v, err := d.look()
		if err != nil {
			return Outcome{Err: err}
		}
		before := v.see()
		// A dialog is on screen before the status says so, but a box is also gone for a moment in a redraw.
		if last.since(before.box) < redrawTime && !before.box.Shown && v.status != hooks.Blocked {
			continue
		}
		if v.status == hooks.Blocked || v.status == hooks.Working && !before.box.Shown {
			d.queue.loop.Call(func() {
				d.direct = false
				d.answer(Outcome{Blocked: true})
			})
			return d.deliver()
		}
		if d.act(v, typing, d.pasteText) {
			return Outcome{Err: d.enter(v, before)}
		}
	}
}
