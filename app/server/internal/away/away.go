// Package away runs notify.command for what has needed the user for a while, when no terminal has the focus.
package away

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/paneward/paneward/app/server/internal/attention"
	"github.com/paneward/paneward/app/server/internal/change"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/app/server/internal/settings"
	"github.com/paneward/paneward/app/server/internal/viewers"
)

// patience is how long the command may run.
const patience = 30 * time.Second

// Notifier tells of each item once. It has a timer only while one is still to be told of.
type Notifier struct {
	loop      *loop.Loop
	machine   machine.Machine
	settings  *settings.Settings
	viewers   *viewers.Viewers
	attention *attention.Attention

	left   time.Time            // when the last terminal lost the focus; zero while one has it
	told   map[string]time.Time // the Since of each pane's last item that was told of
	wakeAt time.Time            // of the timer that runs, if one does
}

// New returns a Notifier for a server that no terminal has attached to yet.
func New(l *loop.Loop, m machine.Machine, s *settings.Settings, v *viewers.Viewers, a *attention.Attention) *Notifier {
	return &Notifier{loop: l, machine: m, settings: s, viewers: v, attention: a, left: time.Now(), told: map[string]time.Time{}}
}

// Start leaves out what the last server had the time to tell of.
func (n *Notifier) Start() {
	for _, item := range n.attention.List() {
		if time.Since(item.Since) >= n.settings.Config().Notify.Delay() {
			n.told[item.Pane] = item.Since
		}
	}
}

// Handle follows the user's coming and going, and what waits for them.
func (n *Notifier) Handle(c change.Change) {
	switch c := c.(type) {
	case change.ViewerAttached, change.ViewersChanged:
		if n.viewers.Attended() {
			n.left = time.Time{}
		} else if n.left.IsZero() {
			n.left = time.Now()
		}
		n.check()
	case change.AttentionChanged, change.ConfigLoaded:
		n.check()
	case change.PaneClosed:
		delete(n.told, c.Pane)
	}
}

// check tells of all that is due in one line, so that leaving twenty agents behind is one message.
func (n *Notifier) check() {
	config := n.settings.Config().Notify
	if len(config.Command) == 0 || n.left.IsZero() {
		return
	}
	var due []attention.Item
	for _, item := range n.attention.List() {
		if item.Reason == attention.Bell || !item.Since.After(n.told[item.Pane]) {
			continue
		}
		// A glance at another window is no absence.
		if wait := config.Delay() - min(time.Since(item.Since), time.Since(n.left)); wait > 0 {
			n.checkAfter(wait)
			continue
		}
		n.told[item.Pane], due = item.Since, append(due, item)
	}
	if len(due) > 0 {
		n.run(append(slices.Clone(config.Command), n.line(due)))
	}
}

func (n *Notifier) checkAfter(wait time.Duration) {
	at := time.Now().Add(wait)
	if !n.wakeAt.IsZero() && !at.Before(n.wakeAt) {
		return
	}
	n.wakeAt = at
	n.loop.After(wait, func() {
		if n.wakeAt.Equal(at) {
			n.wakeAt = time.Time{}
			n.check()
		}
	})
}

// line starts with a word of ours, so that the command can't take it for a flag.
func (n *Notifier) line(due []attention.Item) string {
	news, workspace := n.attention.Headline(due[0])
	line := "paneward: " + news + " in " + workspace
	if len(due) > 1 {
		line += fmt.Sprintf(" (and %d more)", len(due)-1)
	}
	return line
}

func (n *Notifier) run(argv []string) {
	host := n.settings.Host()
	n.loop.Do(func() loop.Step {
		ctx, cancel := context.WithTimeout(n.loop.Context(), patience)
		defer cancel()
		err := n.machine.Run(ctx, host, argv)
		if err != nil && ctx.Err() != nil {
			err = fmt.Errorf("it did not end within %v", patience)
		}
		return func() { n.loop.Emit(change.NotifyCommandRan{Err: err}) }
	})
}
