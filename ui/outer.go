package ui

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/paneward/paneward/pane/vt"
	"github.com/paneward/paneward/ui/theme"
)

const setUp = "\x1b[22;0t" + // save the window title
	"\x1b[?1049h\x1b[?7l" + // alternate screen, no autowrap
	"\x1b[?2004h\x1b[?1004h\x1b[?2031h" + // report pastes, focus and colour scheme
	"\x1b[<u\x1b[>5u" + // kitty keys, in place of any that a crashed server asked for
	"\x1b[>4;2m" // modifyOtherKeys

const mouseOff = "\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?1006l"

// Restore undoes all that a Painter does to a terminal, even if it was cut off
// in the middle of a frame. The client writes it on every exit.
const Restore = "\x1b\\\x1b[?2026l\x1b]8;;\x1b\\\x1b[m" + // end any string, frame, link and style
	mouseOff +
	"\x1b[>4m\x1b[<u" +
	"\x1b[?2031l\x1b[?1004l\x1b[?2004l" +
	"\x1b[0 q\x1b[?25h" + // the user's own cursor
	"\x1b[?7h\x1b[?1049l" +
	"\x1b[23;0t"

// queries asks for the colours and the cell size. Every terminal answers the
// last question, so its reply marks the end.
func queries() string {
	var q strings.Builder
	q.WriteString("\x1b]10;?\x1b\\\x1b]11;?\x1b\\\x1b]12;?\x1b\\")
	for i := range len(vt.Palette{}.ANSI) {
		fmt.Fprintf(&q, "\x1b]4;%d;?\x1b\\", i)
	}
	return q.String() + "\x1b[16t\x1b[c"
}

func setMouse(mode vt.MouseMode) string {
	if mode == vt.MouseOff {
		return mouseOff
	}
	return fmt.Sprintf("%s\x1b[?%dh\x1b[?1006h", mouseOff, mode)
}

// signals is what a pane's program shows on the user's terminal outside the cells. Restore leaves these alone:
// a reset would undo a cursor colour that the user's shell set, and to some terminals OSC 9 is only a notification.
type signals struct {
	cursorColor vt.Color
	progress    vt.Progress
}

// appendChange appends what turns s into to, and notes that.
func (s *signals) appendChange(out []byte, to signals) []byte {
	switch r, g, b, set := to.cursorColor.RGB(); {
	case to.cursorColor == s.cursorColor:
	case set:
		out = fmt.Appendf(out, "\x1b]12;#%02x%02x%02x\a", r, g, b)
	default:
		out = append(out, ansi.ResetCursorColor...)
	}
	if to.progress != s.progress {
		out = append(out, to.progress.Sequence()...)
	}
	*s = to
	return out
}

// maxOuterText bounds a window title and each part of a notification, in characters.
const maxOuterText = 250

func outerText(s string) string { return fmt.Sprintf("%.*s", maxOuterText, theme.Plain(s)) }

func setWindowTitle(title string) string { return ansi.SetWindowTitle(outerText(title)) }

func colorProfile(env uv.Environ) colorprofile.Profile {
	// NO_COLOR must not take the colour from programs in panes; the theme applies it to the chrome.
	env = slices.DeleteFunc(slices.Clone(env), func(v string) bool { return strings.HasPrefix(v, "NO_COLOR=") })
	return max(colorprofile.Env(env), colorprofile.ANSI)
}

// notification spells a desktop notification for the terminal that env describes.
func notification(env uv.Environ, title, body string) string {
	// A semicolon would start another field.
	title, body = strings.ReplaceAll(outerText(title), ";", ","), strings.ReplaceAll(outerText(body), ";", ",")
	terminal := strings.ToLower(env.Getenv("TERM") + " " + env.Getenv("TERM_PROGRAM") + " " + env.Getenv("LC_TERMINAL"))
	is := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(terminal, name) })
	}
	titled, plain := "\x1b]777;notify;"+title+";"+body+"\a", ansi.Notify(joinParts(title, body))
	switch {
	case is("kitty"):
		// With the id of an earlier one, it would replace that.
		id, encode := "i="+rand.Text(), base64.StdEncoding.EncodeToString
		return ansi.DesktopNotification(encode([]byte(title)), id, "d=0", "e=1") +
			ansi.DesktopNotification(encode([]byte(body)), id, "p=body", "e=1")
	case is("ghostty", "wezterm", "foot", "rxvt"):
		return titled
	case is("iterm", "warp"):
		return plain
	case env.Getenv("VTE_VERSION") != "": // only some distributions' builds of it know this one
		return titled + "\a"
	default: // over ssh it may be any terminal, and most know no notification
		return plain + "\a"
	}
}
