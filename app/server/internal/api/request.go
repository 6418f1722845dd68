package api

import (
	"github.com/paneward/paneward/app/server/internal/loop"
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/named"
	"github.com/paneward/paneward/app/wire"
)

// request is one command or hook.
type request struct {
	wire.Message
	// session is the one that a hook's or a resume's event names.
	session fetched
	names   *named.Names
	gone    <-chan struct{}
	// reply answers as durably as the route asks. It is for Update; send is for any goroutine.
	reply func(wire.Reply)
	send  func(wire.Message)
}

func (r *request) sendReply(reply wire.Reply) { r.send(wire.Encode(wire.KindReply, reply)) }

// finish answers with the reply, unless there is an error.
func (r *request) finish(reply wire.Reply, err error) {
	if err != nil {
		reply = wire.Reply{Error: err.Error()}
	}
	r.reply(reply)
}

// abandoned reports whether the command has given up.
func (r *request) abandoned() bool {
	select {
	case <-r.gone:
		return true
	default:
		return false
	}
}

func (r *request) fail(err error) { r.finish(wire.Reply{}, err) }

// answer is the request as a loop.Answer.
func (r *request) answer(result loop.Result) {
	r.finish(wire.Reply{ID: result.Pane, Notices: result.Notices}, result.Err)
}

// withBody decodes a request's body for its handler.
func withBody[Body any](handle func(*request, Body)) func(*request) {
	return func(r *request) {
		body, err := wire.Decode[Body](r.Message)
		if err != nil {
			r.fail(err)
			return
		}
		handle(r, body)
	}
}

// withPane calls use with the pane that an id or an agent's name stands for, or else fails the request.
func (r *request) withPane(ref string, use func(*mux.Pane)) {
	p, err := r.names.FindPane(ref)
	if err != nil {
		r.fail(err)
		return
	}
	use(p)
}
