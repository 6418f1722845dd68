package dialog

// Message shows text of any length. It ends in Cancel.
type Message struct {
	infoPage
	text string
}

// NewMessage keeps the line breaks in text and wraps the rest.
func NewMessage(env Env, title, text string) *Message {
	m := &Message{infoPage{newPage(env, title)}, text}
	m.SetSize(defaultCols, defaultRows)
	return m
}

// SetSize implements Dialog.
func (m *Message) SetSize(cols, rows int) { m.fillText(cols, rows, m.text) }
