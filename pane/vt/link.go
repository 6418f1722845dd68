package vt

import (
	"strings"
	"unique"
)

const maxLinkID = 250

// LinkID tells a terminal that separate runs of text are one link. The zero value is none.
// It is a handle because every cell has one, and a string would be twice the size.
type LinkID struct{ handle unique.Handle[string] }

// String returns the id, in printable ASCII.
func (id LinkID) String() string {
	if id == (LinkID{}) {
		return ""
	}
	return id.handle.Value()
}

func newLinkID(id string) LinkID {
	if id == "" || len(id) > maxLinkID || strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r >= del }) {
		return LinkID{}
	}
	return LinkID{unique.Make(id)}
}

// setLink carries out OSC 8.
func (s *Style) setLink(data string) {
	params, target, _ := strings.Cut(data, ";")
	s.Link, s.LinkID = linkTarget(target), LinkID{}
	for param := range strings.SplitSeq(params, ":") {
		if id, ok := strings.CutPrefix(param, "id="); ok && s.Link != "" {
			s.LinkID = newLinkID(id)
		}
	}
}

// AppendLink takes on the link of another style, and appends the OSC 8 sequence for that, if it differs.
func (s *Style) AppendLink(b []byte, to Style) []byte {
	if s.Link == to.Link && s.LinkID == to.LinkID {
		return b
	}
	s.Link, s.LinkID = to.Link, to.LinkID
	b = append(b, "\x1b]8;"...)
	if id := s.LinkID.String(); id != "" {
		b = append(append(b, "id="...), id...)
	}
	return append(append(append(b, ';'), s.Link...), st...)
}
