// Package prompts gets text to an agent as a prompt: once, whole, and never
// into a dialog or somebody's draft.
//
//	wait ──► paste ──► see it in the box ──► Enter ──► see the agent take it ──► reply
//
// Each prompt is a delivery, which runs on a goroutine of its own and goes
// through Update to look at its pane and to type. No step is ever taken twice:
// where the outcome is unknown, the sender gets an error.
package prompts

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/hooks"
)

// longestQueue is how many prompts one pane can have on their way.
const longestQueue = 100

// Queue holds the prompts that are on their way, in memory only.
type Queue struct {
	loop     *loop.Loop
	machine  machine.Machine
	settings *settings.Settings
	store    *store.Store
	mux      *mux.Mux
	agents   *agents.Agents
	resumes  *recovery.Resumes

	lines map[string][]*delivery // by pane, oldest first
}

// New returns an empty queue.
func New(l *loop.Loop, m machine.Machine, s *settings.Settings, st *store.Store, mx *mux.Mux, a *agents.Agents, r *recovery.Resumes) *Queue {
	return &Queue{loop: l, machine: m, settings: s, store: st, mux: mx, agents: a, resumes: r, lines: map[string][]*delivery{}}
}

// Ask is a prompt whose sender waits, and would rather hear of a question than wait behind it.
type Ask struct {
	Text string
	// WantsReply is false if the sender is content once the agent has the prompt.
	WantsReply bool
	// Gone is closed when the sender gives up. A prompt that has not been typed by then never is.
	Gone <-chan struct{}
	// Typing is called outside Update, and nothing is typed until it has returned.
	// A sender that outlives the server gives that time to the next one, as Typed.
	Typing func(at time.Time)
	// Typed, if set, means that the prompt is only to be followed.
	Typed time.Time
}

// Outcome is how a prompt has fared.
type Outcome struct {
	Reply string
	// Blocked means that the agent asks Question, and Delivered that it has the prompt.
	Blocked, Delivered bool
	Question           string
	Err                error
}

// Ask queues a prompt. Unless it returns an error, done gets the outcome, once and in Update.
func (q *Queue) Ask(pane string, ask Ask, done func(Outcome)) error {
	if isCommand(ask.Text) {
		return errors.New("the agent would take that for a command of its own, which has no reply; `paneward send --enter` types one")
	}
	return q.start(pane, &delivery{Ask: ask, impatient: true, done: done}, (*delivery).deliver)
}

// Check says why a text could never be a prompt.
func Check(text string) error {
	_, err := clean(text)
	return err
}

// Add queues a prompt that waits for as long as it takes. Unless it returns an
// error, done hears once that the agent has the prompt, or why it never will.
func (q *Queue) Add(pane, text string, done loop.Answer) error {
	return q.start(pane, &delivery{Ask: Ask{Text: text}, done: func(o Outcome) { done(loop.Result{Err: o.Err}) }}, (*delivery).deliver)
}

// Send types text and Enter as the user would: after any draft, and even during a
// turn. If the agent has a question open, the text is queued instead, with a notice.
func (q *Queue) Send(pane, text string, done loop.Answer) error {
	d := &delivery{Ask: Ask{Text: text}, direct: true}
	d.done = func(o Outcome) {
		result := loop.Result{Err: o.Err}
		if o.Blocked {
			result.Notices = []string{fmt.Sprintf("the agent in pane %s is asking a question, so the text waits until it can take a prompt; "+
				"a single key, --key or --raw answers the question", pane)}
		}
		done(result)
	}
	return q.start(pane, d, (*delivery).send)
}

func (q *Queue) start(pane string, d *delivery, run func(*delivery) Outcome) (err error) {
	d.Text, err = clean(d.Text)
	if err != nil {
		return err
	}
	p, err := q.mux.FindPane(pane)
	if err != nil {
		return err
	}
	switch s, _ := q.store.Carried(pane); {
	case !mayRunAgent(p) && !q.resumes.Expected(pane):
		return noAgent(pane)
	case s.Inner:
		return fmt.Errorf("the agent in pane %s runs inside tmux or an editor, which may be showing something else; `paneward send --raw` types there", pane)
	case len(q.lines[pane]) >= longestQueue:
		return fmt.Errorf("%d prompts are waiting for pane %s already", longestQueue, pane)
	}
	q.resumes.VisitPane(pane)
	d.queue, d.pane, d.host, d.news = q, p, q.settings.Host(), make(chan struct{}, 1)
	d.stage = waiting
	if !d.Typed.IsZero() {
		d.stage = typing
	}
	q.lines[pane] = append(q.lines[pane], d)
	q.loop.Emit(change.PromptsChanged{Pane: pane})
	q.loop.Do(func() loop.Step {
		outcome := run(d)
		return func() { q.finish(d, outcome) }
	})
	return nil
}

// mayRunAgent is true also of a pane whose agent may be starting, as right after `new -- claude`.
func mayRunAgent(p *mux.Pane) bool {
	return p.State() == mux.Running && (p.Role() != machine.Shell || p.Busy() || p.TypedWithin(2*time.Second))
}

func noAgent(pane string) error {
	return fmt.Errorf("no agent runs in pane %s; `paneward ls` shows where they do, and `paneward restore --pane %[1]s` resumes one", pane)
}

func (q *Queue) finish(d *delivery, outcome Outcome) {
	pane := d.pane.ID()
	q.lines[pane] = slices.DeleteFunc(q.lines[pane], func(other *delivery) bool { return other == d })
	if len(q.lines[pane]) == 0 {
		delete(q.lines, pane)
	}
	if !d.attended() && outcome.Err != nil && !outcome.Delivered {
		q.loop.Emit(change.PromptFailed{Pane: pane, Err: outcome.Err})
	}
	d.answer(outcome)
	q.loop.Emit(change.PromptsChanged{Pane: pane})
}

// Waiting says how many of a pane's prompts have yet to be typed, and why the first waits.
func (q *Queue) Waiting(pane string) (count int, why string) {
	for _, d := range slices.Backward(q.lines[pane]) {
		if d.stage == waiting {
			count, why = count+1, d.why
		}
	}
	return count, why
}

// Handover returns the prompts of a pane that are untyped and have no sender to bring them to the next server.
func (q *Queue) Handover(pane string) (texts []string) {
	for _, d := range q.lines[pane] {
		if d.stage == waiting && !d.attended() {
			texts = append(texts, d.Text)
		}
	}
	return texts
}

// Adopt queues what the last server handed over.
func (q *Queue) Adopt(pane string, texts []string) {
	for _, text := range texts {
		if err := q.start(pane, &delivery{Ask: Ask{Text: text}}, (*delivery).deliver); err != nil {
			q.loop.Emit(change.PromptFailed{Pane: pane, Err: err})
		}
	}
}

// Handle wakes the deliveries of a pane that has news.
func (q *Queue) Handle(c change.Change) {
	switch c := c.(type) {
	case change.HookReceived:
		for _, d := range q.lines[c.Pane] {
			if d.stage == entered && d.hookReply == "" {
				d.hookReply = c.Reply
			}
		}
		q.wake(c.Pane)
	case change.StatusChanged:
		for _, d := range q.lines[c.Pane] {
			d.worked = d.worked || d.stage == entered && c.Status == hooks.Working
		}
		q.wake(c.Pane)
	case change.ScanDue: // the pane has printed
		q.wake(c.Pane)
	case change.AgentBound:
		q.wake(c.Pane)
	case change.AgentChanged:
		q.wake(c.Pane)
	case change.AgentLeft:
		q.wake(c.Pane)
	case change.PaneChanged:
		q.wake(c.Pane)
	case change.PaneClosed:
		q.wake(c.Pane)
	case change.PromptsChanged:
		q.wake(c.Pane)
	}
}

func (q *Queue) wake(pane string) {
	for _, d := range q.lines[pane] {
		select {
		case d.news <- struct{}{}:
		default:
		}
	}
}
