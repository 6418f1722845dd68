package server

import (
	"slices"
	"strings"
	"time"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/ui"
)

// How long a flash stays: long enough to read.
const (
	infoTime    = 3 * time.Second
	warningTime = 8 * time.Second
)

// flash is a passing message in one client's bottom line.
type flash struct {
	text string
	tone ui.Tone
	at   time.Time
}

func (m *model) say(c *client, text string)  { m.showFlash(c, text, ui.Info, infoTime) }
func (m *model) warn(c *client, text string) { m.showFlash(c, text, ui.Warning, warningTime) }

func (m *model) warnOf(c *client, err error) {
	if err != nil {
		m.warn(c, err.Error())
	}
}

func (m *model) showFlash(c *client, text string, tone ui.Tone, lasts time.Duration) {
	shown := flash{text, tone, time.Now()}
	c.flash = shown
	m.stopAwaiting(c)
	m.redraw()
	m.after(lasts, func() {
		if c.flash == shown {
			c.flash = flash{}
			m.redraw()
		}
	})
}

// tell is the answer for something that a client asked for: it goes to the bottom line.
func (m *model) tell(c *client) answer {
	return func(reply wire.Reply) {
		if reply.Error != "" {
			m.warn(c, reply.Error)
		} else if len(reply.Notices) > 0 {
			m.say(c, strings.Join(reply.Notices, noticeGap))
		}
	}
}

// notice stays in every client's bottom line until it is accepted or dismissed.
type notice struct {
	id, text string
	verb     string // what accept does
	accept   func(*client)
}

// announce shows a notice, in place of an earlier one with its id.
func (m *model) announce(n notice) {
	m.withdraw(n.id)
	m.notices = append(m.notices, n)
}

// announceLong is for text that may not fit on the line, and so can be read in full.
func (m *model) announceLong(id, title, text string) {
	m.log.Warn(title, "detail", text)
	m.announce(notice{id: id, text: text, verb: "read", accept: func(c *client) { m.message(c, title, text) }})
}

func (m *model) withdraw(id string) {
	m.notices = slices.DeleteFunc(m.notices, func(n notice) bool { return n.id == id })
	m.redraw()
}

func (m *model) dismissNotice() {
	if len(m.notices) > 0 {
		m.withdraw(m.notices[0].id)
	}
}

// takeUpNotice does what the first notice offers, if anything, and so ends it.
func (m *model) takeUpNotice(c *client) {
	if len(m.notices) == 0 {
		return
	}
	n := m.notices[0]
	if m.withdraw(n.id); n.accept != nil {
		n.accept(c)
	}
}

// setFlag remembers for good that a hint has been given.
func (m *model) setFlag(name string) {
	m.flags[name] = true
	m.writer.then(func() { _ = m.store.SetFlag(name) }) // at worst the hint comes again
}

// storeReported takes in the writer's news.
func (m *model) storeReported(trouble error, repaired string) {
	m.trouble = ""
	if trouble != nil {
		m.trouble = trouble.Error()
		m.log.Error("cannot save", "error", trouble)
	}
	if repaired != "" {
		m.announceLong("repair", "The database was damaged", repaired)
		m.rewrite()
	}
	m.redraw()
}
