// Package vt is a pane's terminal: it turns a program's output into a screen, history and modes.
package vt

// Terminal is safe for concurrent use.
type Terminal struct{ cols, rows int }

// New returns a blank terminal that keeps up to history lines of scrollback.
func New(cols, rows, history int) *Terminal { return &Terminal{cols, rows} }

// Write interprets a program's output, which may be cut anywhere.
func (t *Terminal) Write(p []byte) Effects { return Effects{} }

// Resize changes the size and rewraps the main screen and its history.
func (t *Terminal) Resize(cols, rows int) { t.cols, t.rows = cols, rows }

// Size returns the number of columns and rows.
func (t *Terminal) Size() (cols, rows int) { return t.cols, t.rows }

// SetHistoryLimit changes how many lines of scrollback are kept.
func (t *Terminal) SetHistoryLimit(lines int) {}

// SetPalette sets the colours given in replies. It returns what to write to the
// program, if that asked to hear of a change between dark and light.
func (t *Terminal) SetPalette(p Palette) []byte { return nil }

// Read brings f up to date, marking the rows that it rewrote as Changed.
func (t *Terminal) Read(f *Frame) {}

// ReadSynced is Read, unless the program is inside a synchronized update (mode 2026):
// then it leaves f alone and returns false. The caller sets the time limit, and then uses Read.
func (t *Terminal) ReadSynced(f *Frame) bool { return true }

// Span returns the numbers of the lines that exist now.
func (t *Terminal) Span() Span { return Span{} }

// Line copies line n of the history or screen into row, reusing its cells.
// If there is no such line it blanks row and returns false.
func (t *Terminal) Line(n int, row *Row) bool { return false }

// Text returns the screen, after the history if asked, as plain lines.
// Wrapped lines are joined; trailing spaces and trailing empty lines are left out.
func (t *Terminal) Text(withHistory bool) string { return "" }

// Title returns the title that the program set, free of control characters.
func (t *Terminal) Title() string { return "" }

// Dir returns the directory last reported with OSC 7.
func (t *Terminal) Dir() string { return "" }

// Modes returns the modes in force.
func (t *Terminal) Modes() Modes { return Modes{} }

// SetModes puts modes in force, to adopt a program that set them in another Terminal.
func (t *Terminal) SetModes(m Modes) {}

// ResetModes readies the terminal for a shell after a program died without tidying up. Text is kept.
func (t *Terminal) ResetModes() {}

// Dump returns output that rebuilds this terminal in a new one of the same size.
func (t *Terminal) Dump() []byte { return nil }
