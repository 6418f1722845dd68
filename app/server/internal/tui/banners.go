package tui

import (
	"github.com/paneward/paneward/app/server/internal/mux"
	"github.com/paneward/paneward/app/server/internal/tui/banner"
	"github.com/paneward/paneward/app/server/internal/tui/notices"
	"github.com/paneward/paneward/app/server/internal/tui/terminal"
)

// bannerKeys is the two actions that answer the focused pane's banner or, if it has none, the first notice.
type bannerKeys struct {
	mux     *mux.Mux
	banners banner.Banners
	notices *notices.Board
}

func (b bannerKeys) inFront(t *terminal.Terminal) banner.Banner {
	if p := b.mux.Pane(t.Front()); p != nil {
		return b.banners.For(p)
	}
	return banner.Banner{}
}

func (b bannerKeys) accept(t *terminal.Terminal) {
	switch shown := b.inFront(t); {
	case shown.Accept != nil:
		shown.Accept(t)
	case b.notices.First().Accept != nil:
		b.notices.TakeUp(t)
	default:
		t.Flash.Say("There is nothing to resume in this pane")
	}
}

func (b bannerKeys) dismiss(t *terminal.Terminal) {
	if shown := b.inFront(t); shown.Dismiss != nil {
		shown.Dismiss(t)
	} else {
		b.notices.Dismiss()
	}
}

// askToDismiss is dismiss after a question, since it may close the pane or give up its conversation.
func (b bannerKeys) askToDismiss(t *terminal.Terminal) {
	pane, shown := t.Front(), b.inFront(t)
	if shown.Dismiss == nil {
		b.notices.Dismiss()
		return
	}
	t.Dialog.Confirm("Dismiss the banner?", shown.Headline+". This answers it with \""+shown.DismissVerb+"\".", func() {
		if t.Front() == pane && b.inFront(t).Headline == shown.Headline {
			b.dismiss(t)
		}
	})
}
