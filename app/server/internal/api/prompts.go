package api

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/paneward/paneward/app/server/internal/agents"
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/prompts"
	"github.com/paneward/paneward/app/server/internal/recovery"
	"github.com/paneward/paneward/app/server/internal/store"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/input"
)

// typist serves `send` and `ask`.
type typist struct {
	store   *store.Store
	mux     *mux.Mux
	agents  *agents.Agents
	resumes *recovery.Resumes
	prompts *prompts.Queue
}

func (t typist) ask(r *request, ask wire.Ask) {
	r.withPane(ask.Pane, func(p *mux.Pane) {
		state, _ := t.resumes.State(p.ID())
		switch {
		case p.ID() == ask.From:
			r.fail(errors.New("an agent cannot ask itself: it would wait for its own turn to end"))
		case state == recovery.Queued: // as on a visit
			t.resumes.Request(p, loop.Script, func(result loop.Result) {
				if result.Err != nil {
					r.fail(result.Err)
					return
				}
				t.queue(r, p, ask)
			})
		default:
			t.queue(r, p, ask)
		}
	})
}

func (t typist) queue(r *request, p *mux.Pane, ask wire.Ask) {
	typing := func(at time.Time) { r.send(wire.Encode(wire.KindTyping, wire.Typing{Pane: p.ID(), At: at})) }
	err := t.prompts.Ask(p.ID(), prompts.Ask{Text: ask.Text, WantsReply: !ask.NoWait, Gone: r.gone, Typing: typing, Typed: ask.Typed},
		func(o prompts.Outcome) {
			r.finish(wire.Reply{ID: p.ID(), Outcome: wire.Outcome{Reply: o.Reply, Delivered: o.Delivered, Blocked: o.Blocked, Question: o.Question}}, o.Err)
		})
	if err != nil {
		r.fail(err)
	}
}

func (t typist) send(r *request, send wire.Send) {
	r.withPane(send.Pane, func(p *mux.Pane) {
		t.wake(p)
		text, status := string(send.Text), t.agents.Status(p.ID())
		s, _ := t.store.Carried(p.ID())
		// An agent that Ctrl-Z has stopped keeps its status, though the shell has the keyboard.
		words := status != "" && p.Busy() && !send.Raw && !prompts.IsKeys(text) && strings.TrimSpace(text) != ""
		switch blocked := status == hooks.Blocked; {
		case words && send.Enter && (blocked || !s.Inner && p.Screen().Terminal().Modes().Paste):
			if err := t.prompts.Send(p.ID(), text, r.answer); err != nil {
				r.fail(err)
			}
		case words && blocked:
			r.fail(fmt.Errorf("the agent in pane %s is asking a question, and any of those letters might answer it; "+
				"with --enter the text waits to be its next prompt, and with --raw it is typed now", p.ID()))
		default:
			t.typeRaw(r, p, send)
		}
	})
}

func (t typist) typeRaw(r *request, p *mux.Pane, send wire.Send) {
	switch err := p.Type(send.Text); {
	case err != nil || !send.Enter:
		r.finish(wire.Reply{}, err)
	case len(send.Text) > 0 && t.agents.Status(p.ID()) != "":
		r.reply(wire.Reply{EnterOwed: true}) // an agent takes an Enter right behind text for part of a paste
	default:
		r.finish(wire.Reply{}, p.Type(p.Encode(input.Key{Name: "enter"})))
	}
}

func (t typist) press(r *request, press wire.Press) {
	r.withPane(press.Pane, func(p *mux.Pane) {
		t.wake(p)
		var keys []byte
		for _, name := range press.Keys {
			keys = append(keys, p.Encode(input.Key{Name: name})...)
		}
		r.finish(wire.Reply{}, p.Type(keys))
	})
}

// wake gives a deferred pane its shell, unless it has something better to start.
func (t typist) wake(p *mux.Pane) {
	if _, carries := t.store.Carried(p.ID()); p.State() == mux.Deferred && !carries && p.Import() == nil {
		t.mux.StartShell(p)
	}
}
