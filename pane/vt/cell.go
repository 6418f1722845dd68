package vt

// Color is the terminal's default (the zero value), a palette entry or a 24-bit colour.
type Color uint32

const (
	indexedColor Color = 1 << 24
	directColor  Color = 2 << 24
)

// Indexed returns entry n of the 256-colour palette.
func Indexed(n uint8) Color { return indexedColor | Color(n) }

// RGB returns a 24-bit colour.
func RGB(r, g, b uint8) Color { return directColor | Color(r)<<16 | Color(g)<<8 | Color(b) }

// Index returns the palette entry, if c is one.
func (c Color) Index() (n uint8, ok bool) { return uint8(c), c&indexedColor != 0 }

// RGB returns the components, if c is a 24-bit colour.
func (c Color) RGB() (r, g, b uint8, ok bool) {
	return uint8(c >> 16), uint8(c >> 8), uint8(c), c&directColor != 0
}

// Attrs is a set of text attributes.
type Attrs uint8

// The text attributes.
const (
	Bold Attrs = 1 << iota
	Dim
	Italic
	Blink
	Reverse
	Conceal
	Strike
	Overline
)

// Underline is the n of SGR 4:n.
type Underline uint8

// The kinds of underline.
const (
	NoUnderline Underline = iota
	SingleUnderline
	DoubleUnderline
	CurlyUnderline
	DottedUnderline
	DashedUnderline
)

// Style is how a cell is drawn. The zero value is the terminal's default.
type Style struct {
	FG, BG, UnderlineColor Color
	Attrs                  Attrs
	Underline              Underline
	Link                   string // the OSC 8 target, in printable ASCII
	LinkID                 LinkID
}

// Cell is one column of a row. Text never holds a control character.
// A cell of width 2 is always followed by one of width 0, with no text and the same style.
type Cell struct {
	Text  string // a character with its marks, or an emoji sequence; a space where nothing is written
	Width int
	Style Style
}

// Row is one line of the screen or the history.
type Row struct {
	Cells   []Cell // always as many as the terminal has columns
	Len     int    // the cells from here on hold no text, though they may have a background
	Wrapped bool   // the text runs on into the next row
	Changed bool   // the last Read rewrote this row
	version uint64
}

// Cursor is a position on the screen, counted from 0.
type Cursor struct {
	X, Y    int
	Visible bool
	Shape   int // the n of DECSCUSR; 0 is the user's default
}

// Frame is one reader's copy of the screen. Start with the zero value and pass
// the same Frame to every Read, which then copies only the rows that changed.
type Frame struct {
	Cols        int
	Rows        []Row
	Cursor      Cursor
	Span        Span
	AltScreen   bool
	CursorColor Color // 0 unless the program chose one
	Progress    Progress
	// Take, unless nil, is lent the cells of each row that changed, and Rows then holds none. It is
	// for a reader that keeps them in a smaller form. It runs under the terminal's lock, so it must not use the terminal.
	Take   func(y int, cells []Cell)
	lent   []Cell
	source *Terminal
	epoch  int
}

// Span numbers a terminal's lines: history is [First, Top) and the screen [Top, End).
// A line keeps its number as it scrolls; only Resize renumbers.
type Span struct{ First, Top, End int }
