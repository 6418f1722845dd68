package api

import (
	"slices"

	"github.com/paneward/paneward/app/server/internal/feed"
	"github.com/paneward/paneward/app/wire"
)

// readers serves `events`.
type readers struct {
	feed *feed.Feed

	waiting []reader
}

// reader has seen every event up to a number.
type reader struct {
	request *request
	seen    int64
}

func (rs *readers) add(r *request, events wire.Events) {
	if events.Since == nil {
		r.reply(wire.Reply{Seq: rs.feed.Latest()})
		return
	}
	rs.waiting = append(rs.waiting, reader{r, *events.Since})
}

func (rs *readers) answer() {
	rs.waiting = slices.DeleteFunc(rs.waiting, func(r reader) bool {
		news := rs.feed.Since(r.seen)
		if len(news) > 0 {
			r.request.reply(wire.Reply{Events: news})
		}
		return len(news) > 0 || r.request.abandoned()
	})
}
