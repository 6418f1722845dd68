package grid

import (
	"image/color"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/paneward/paneward/pane/vt"
)

// Parse turns one line of styled text into cells. It obeys SGR, and drops every
// other escape sequence and control character.
func Parse(line string) []vt.Cell { return ParseInto(nil, line) }

// ParseInto is Parse in the room of cells that are no longer needed.
func ParseInto(room []vt.Cell, line string) []vt.Cell {
	parser := ansi.GetParser()
	defer ansi.PutParser(parser)
	var (
		cells = slices.Grow(room[:0], utf8.RuneCountInString(line))
		pen   uv.Style
		style vt.Style
	)
	for line != "" {
		r, n := utf8.DecodeRuneInString(line)
		switch {
		case r == ansi.ESC:
			var seq string
			seq, _, n, _ = ansi.DecodeSequence(line, ansi.NormalState, parser)
			if ansi.HasCsiPrefix(seq) && parser.Command() == 'm' {
				uv.ReadStyle(parser.Params(), &pen)
				style = fromPen(pen)
			}
		case unicode.IsControl(r), r == utf8.RuneError && n == 1:
		case len(line) > 1 && line[1] < utf8.RuneSelf: // ASCII, with nothing that could join it
			cells = append(cells, vt.Cell{Text: line[:1], Width: 1, Style: style})
		case strings.HasPrefix(line, "──"): // a border
			cells = append(cells, vt.Cell{Text: "─", Width: 1, Style: style})
		default:
			text, width := ansi.FirstGraphemeCluster(line, ansi.GraphemeWidth)
			n = len(text)
			if width > 0 {
				cells = append(cells, vt.Cell{Text: text, Width: min(width, 2), Style: style})
			}
			if width > 1 {
				cells = append(cells, vt.Cell{Style: style})
			}
		}
		line = line[max(n, 1):]
	}
	return cells
}

func fromPen(pen uv.Style) vt.Style {
	style := vt.Style{FG: fromColor(pen.Fg), BG: fromColor(pen.Bg), Underline: vt.Underline(pen.Underline)}
	for _, pair := range []struct {
		from uint8
		to   vt.Attrs
	}{
		{uv.AttrBold, vt.Bold}, {uv.AttrFaint, vt.Dim}, {uv.AttrItalic, vt.Italic},
		{uv.AttrReverse, vt.Reverse}, {uv.AttrStrikethrough, vt.Strike},
	} {
		if pen.Attrs&pair.from != 0 {
			style.Attrs |= pair.to
		}
	}
	return style
}

func fromColor(c color.Color) vt.Color {
	switch c := c.(type) {
	case nil:
		return 0
	case ansi.BasicColor:
		return vt.Indexed(uint8(c))
	case ansi.IndexedColor:
		return vt.Indexed(uint8(c))
	default:
		r, g, b, _ := c.RGBA()
		return vt.RGB(uint8(r>>8), uint8(g>>8), uint8(b>>8))
	}
}
