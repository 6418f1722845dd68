// Package loop is the server's one Bubble Tea program. All state is read and
// written inside its Update, which never waits: slow work goes through Do.
//
//	Post, After, Do ──► step ──► listeners handle its changes ──► settlers catch up
package loop

import (
	"context"
	"io"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/paneward/paneward/app/server/internal/change"
)

// Step is code to run inside Update.
type Step func()

// Listener hears every change, in the order in which they were emitted.
type Listener interface{ Handle(change.Change) }

// Settler does at the end of an Update what would be wasteful after each change:
// drawing, for instance. It is called again if it, or another settler, emits a change.
type Settler interface{ Settle() }

// Loop runs steps one at a time. Post, Offer, Call, After, Context and Ended are for
// any goroutine; the other methods are for Update, or before Run.
type Loop struct {
	program *tea.Program
	ctx     context.Context
	cancel  context.CancelFunc
	ended   chan struct{}

	listeners []Listener
	settlers  []Settler
	batchers  []*Batcher
	changes   []change.Change
	emitted   bool // since the settlers began their last round
	work      []tea.Cmd
	ending    bool
}

// New returns a loop that does not run yet.
func New() *Loop {
	l := &Loop{ended: make(chan struct{})}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	l.program = tea.NewProgram(model{l}, tea.WithoutRenderer(), tea.WithInput(nil), tea.WithOutput(io.Discard),
		tea.WithoutSignalHandler(), tea.WithoutCatchPanics())
	return l
}

// Listen adds to those who hear each change, in this order.
func (l *Loop) Listen(listeners ...Listener) { l.listeners = append(l.listeners, listeners...) }

// SettleWith sets who catches up at the end of each Update, and in which order.
func (l *Loop) SettleWith(settlers ...Settler) { l.settlers = settlers }

// Run takes steps until Close.
func (l *Loop) Run() error {
	_, err := l.program.Run()
	return err
}

// End makes the present step the last. Later ones are dropped or refused.
func (l *Loop) End() { l.ending = true }

// Ending reports whether End has been called.
func (l *Loop) Ending() bool { return l.ending }

// Ended is closed when the last step is over. The state then belongs to whoever waited.
func (l *Loop) Ended() <-chan struct{} { return l.ended }

// Close makes Run return, and ends Context.
func (l *Loop) Close() {
	l.program.Quit()
	l.cancel()
}

// Context is for work that may wait for ever, such as for a process to exit.
func (l *Loop) Context() context.Context { return l.ctx }

// Post hands a step to Update, and waits until Update takes it. Never call it from Update.
func (l *Loop) Post(step Step) { l.program.Send(step) }

// Offer is Post for a step whose sender has to know if the server is ending.
// Batched steps go first: a hook or a command must not overtake what its pane printed before it.
func (l *Loop) Offer(step, refused Step) {
	for _, b := range l.batchers {
		if !b.empty() {
			l.Post(b.Flush)
		}
	}
	l.program.Send(offer{step, refused})
}

// Call is Post for a sender that needs the step's outcome. It returns when the step has run, or never will.
func (l *Loop) Call(step Step) {
	done := make(chan struct{})
	l.Offer(func() {
		step()
		close(done)
	}, func() { close(done) })
	select {
	case <-done:
	case <-l.ctx.Done():
	}
}

type offer struct{ step, refused Step }

// After runs a step once some time has passed.
func (l *Loop) After(d time.Duration, step Step) { time.AfterFunc(d, func() { l.Post(step) }) }

// Do runs work on a goroutine of its own when this Update is over, and then the
// step that it returns, if any. The work must touch no state: copy what it needs first.
func (l *Loop) Do(work func() Step) {
	l.work = append(l.work, func() tea.Msg {
		if next := work(); next != nil {
			return next
		}
		return nil
	})
}

// Emit queues a change. The listeners get it when the step has returned, so
// none of them ever finds another part halfway through an operation.
func (l *Loop) Emit(c change.Change) { l.changes, l.emitted = append(l.changes, c), true }

// Drain delivers the queued changes now, for a step that does several things in
// a row: the second of two keys must see all that the first one caused.
// A listener must not call it.
func (l *Loop) Drain() {
	for len(l.changes) > 0 {
		c := l.changes[0]
		l.changes = l.changes[1:]
		for _, listener := range l.listeners {
			listener.Handle(c)
		}
	}
}

// settle finishes an Update. A settler may cause changes, so they go round until none does.
func (l *Loop) settle() tea.Cmd {
	l.Drain()
	for again := true; again && !l.ending; again = l.emitted {
		l.emitted = false
		for _, settler := range l.settlers {
			if !l.ending {
				settler.Settle()
				l.Drain()
			}
		}
	}
	if l.ending {
		for _, b := range l.batchers {
			b.Flush() // or a restart would hand over a status that is out of date
		}
		close(l.ended)
		return nil
	}
	work := tea.Batch(l.work...)
	l.work = nil
	return work
}

// model is the Loop as Bubble Tea sees it.
type model struct{ loop *Loop }

func (m model) Init() tea.Cmd { return m.loop.settle() }

func (m model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if m.loop.ending {
		if o, ok := msg.(offer); ok {
			o.refused()
		}
		return m, nil
	}
	switch msg := msg.(type) {
	case Step:
		msg()
	case offer:
		msg.step()
	}
	return m, m.loop.settle()
}

// View is empty because each terminal has a painter of its own.
func (model) View() string { return "" }
