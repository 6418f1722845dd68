package search

import (
	"cmp"
	"hash/fnv"
	"io"
	"os"
	"slices"
	"syscall"

	"github.com/paneward/paneward/app/internal/transcript"
	"github.com/paneward/paneward/hooks"
)

// partBytes is how much of a transcript is read before it is written to the index. It bounds the memory, and what a kill costs.
const partBytes = 16 << 20

// part is what was read of a transcript in one go.
type part struct {
	store transcript.Store
	// record is the conversation with the part in it. Its stamp is 0 if more is to come.
	record record
	// anew means that the part replaces all that the index has of the conversation.
	anew              bool
	passages, heading []packed
	bytes             int64
}

// readPart returns the part that follows what a record has.
func readPart(s transcript.Source, was record, pk *packer) (*part, error) {
	p := &part{store: s.Store, record: was, anew: !continues(s, was)}
	r := &p.record
	if p.anew {
		about, prompted, err := s.Opening()
		if err != nil {
			return nil, err
		}
		*r = record{number: was.number, Key: was.Key, dir: about.Dir, aside: about.Aside, prompted: prompted}
	}
	got := stretch{next: s.Size, last: true}
	if !r.aside {
		var err error
		if got, err = readFrom(s, r.next); err != nil {
			return nil, err
		}
	}

	if r.next > 0 && slices.ContainsFunc(got.Messages, func(m hooks.Message) bool { return m.ID != "" }) {
		s.Appends = false // such a message may replace one that the index has
		return readPart(s, was, pk)
	}

	p.bytes, r.path, r.size, r.stamp, r.next = max(0, got.next-r.next), s.Path, s.Size, 0, 0
	r.dir, r.branch, r.aside = cmp.Or(r.dir, got.about.Dir), cmp.Or(got.about.Branch, r.branch), r.aside || got.about.Aside
	if s.Appends {
		r.next, r.fingerprint = got.next, fingerprint(s.Path, got.next)
	}
	if got.last {
		r.stamp = stampOf(s)
	}
	if r.prompted = r.prompted || len(got.Messages) > 0; r.aside || !r.prompted {
		return p, nil
	}
	var latest int64
	for _, m := range got.Messages {
		pk.add(kindOf(m.Role), m.Text)
		latest = max(latest, cmp.Or(millis(m.Time), millis(s.Modified)))
	}
	p.passages, r.active = pk.take(), cmp.Or(max(r.active, latest), millis(s.Modified))
	r.title = s.Store.Title(s.Transcript)
	pk.add(title, r.title)
	pk.add(place, r.dir+" "+r.branch)
	p.heading = pk.take()
	return p, nil
}

// stretch is the messages of a part.
type stretch struct {
	transcript.Log
	about hooks.About
	next  int64
	// last means that the transcript has no more.
	last bool
}

func readFrom(s transcript.Source, from int64) (got stretch, err error) {
	// A line may be longer than a part.
	for span := int64(partBytes); got.next <= from && !got.last && err == nil; span *= 2 {
		reading := hooks.Reading{From: from, Until: from + span}
		if got.last = !s.Appends || reading.Until >= s.Size; got.last {
			reading.Until = 0
		}
		got.about, got.next, err = s.Store.Read(s.Transcript, reading, func(m hooks.Message) bool {
			got.Add(m)
			return true
		})
	}
	return got, err
}

// continues reports whether a transcript is still the one that a record was read from, with perhaps more at its end.
func continues(s transcript.Source, r record) bool {
	editedInPlace := r.stamp != 0 && s.Size == r.size && s.Path == r.path
	return s.Appends && r.next > 0 && s.Size >= r.next && !editedInPlace && fingerprint(s.Path, r.next) == r.fingerprint
}

// fingerprint hashes a file's first bytes and those just before end.
func fingerprint(path string, end int64) int64 {
	const sample = 1 << 10
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return 0
	}
	defer file.Close()
	hash, length := fnv.New64a(), min(sample, end)
	// A failed read gives another hash, and so has the file read anew.
	_, _ = io.CopyBuffer(hash, io.MultiReader(io.NewSectionReader(file, 0, length), io.NewSectionReader(file, end-length, length)), make([]byte, sample))
	return int64(hash.Sum64())
}
