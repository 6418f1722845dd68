package hooks

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"github.com/paneward/paneward/hooks/internal/record"
)

// Role is who a message is from.
type Role string

// The roles. RoleTool is a call of a tool, and RoleResult is its output.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
	RoleResult    Role = "result"
)

// Message is a piece of a conversation, alike for all agents. Its text is not safe to print.
type Message struct {
	Role Role
	// Text is, for a call, its command, path or other main input. Tool is then the tool's name.
	Text, Tool string
	// Time is zero if it is not recorded.
	Time time.Time
	// ID, if set, means that a later message with the same one replaces this.
	ID string
}

// Transcript is where one conversation is stored, and how that stands.
type Transcript struct {
	ID, Path string
	// Size is 0, and Modified the conversation's own last change, if it is in a database.
	Size     int64
	Modified time.Time
	// Appends means that it only grows, so that Read can go on from an offset.
	Appends bool
}

// About is what the part of a transcript that was read says of its conversation. An empty field is unknown.
type About struct {
	Dir, Branch, Title string
	// Parent is the conversation whose first ParentBytes come before this one's messages.
	Parent      string
	ParentBytes int64
	// Aside means a sub-agent's or print mode's, which is no session.
	Aside bool
}

// Reading is which part of a transcript to read.
type Reading struct {
	// From and Until are offsets in a transcript that Appends. An Until of 0 is its end.
	From, Until int64
	// Results asks for the output of tools too.
	Results bool
}

// Transcripts lists all that the store has. With an error, it lists those that could be found.
func (s Store) Transcripts() ([]Transcript, error) { return s.archive().transcripts() }

// Except is what to leave out of a listing. Many goroutines ask its functions at once.
type Except struct {
	// Known is true of a transcript that the caller knows. None of those is opened, so
	// it may be asked twice: first with no ID, if that is not in the file's name.
	Known func(Transcript) bool
	// Folder, if set, is true of one not to be looked into. It is asked first, also of what may be missing or a file.
	Folder func(path string) bool
}

// TranscriptsExcept is Transcripts without some.
func (s Store) TranscriptsExcept(except Except) ([]Transcript, error) {
	found, err := s.agent.dialect.archive(files{s, except}).transcripts()
	return slices.DeleteFunc(found, except.Known), err
}

// Roots names the folders below which its transcripts are, or would be. A store that is a database has none.
func (s Store) Roots() (roots []string) {
	if s.below != "" {
		note := func(path string) bool {
			roots = append(roots, path)
			return true
		}
		_, _ = s.agent.dialect.archive(files{s, Except{Folder: note}}).transcripts() // with nothing looked into, nothing can fail
	}
	return roots
}

// Transcript finds one, as Find does.
func (s Store) Transcript(id, hint string) (Transcript, bool) {
	path, presence := s.Find(id, hint)
	if presence != Present {
		return Transcript{}, false
	}
	return s.archive().describe(id, path), true
}

// Title is that of Summary.
func (s Store) Title(t Transcript) string { return s.Summary(t.ID, t.Path).Title }

// Read passes a transcript's messages to each until that returns false. It skips a line that
// it can't make out or that is past 16 MiB. next is where to go on, which is before a half-written line.
func (s Store) Read(t Transcript, r Reading, each func(Message) bool) (about About, next int64, err error) {
	return s.archive().read(t, r, each)
}

func transcriptOf(id, path string, size int64, modified time.Time) Transcript {
	return Transcript{ID: id, Path: path, Size: size, Modified: modified, Appends: !isDocument(path)}
}

func (files) describe(id, path string) Transcript {
	info, err := os.Stat(path)
	if err != nil {
		return Transcript{ID: id, Path: path}
	}
	return transcriptOf(id, path, info.Size(), info.ModTime())
}

func (f files) read(t Transcript, part Reading, each func(Message) bool) (about About, next int64, err error) {
	rules, name := f.rules(), ""
	if part.From == 0 || rules.Meta != "" {
		first := f.open(t.ID, t.Path)
		about, name = first.About, first.name
	}
	use := func(line record.Record) bool {
		var messages []Message
		for _, r := range rules.within(line) {
			messages = append(messages, rules.messages(r, part.Results)...)
		}
		name, about.Title = cmp.Or(whole(line, line.First(rules.Name...)), name), cmp.Or(whole(line, line.First(rules.Title...)), about.Title)
		if len(messages) == 0 || !line.Valid() {
			return true
		}
		about.Branch = cmp.Or(line.First(rules.Branch...), about.Branch)
		return !slices.ContainsFunc(messages, func(m Message) bool { return !each(m) })
	}
	if isDocument(t.Path) {
		var document record.Record
		document, err = readDocument(t.Path)
		use(document)
		next = t.Size
	} else {
		next, err = eachLine(t.Path, part, use)
	}
	about.Title = oneLine(cmp.Or(name, about.Title))
	return about, next, err
}

// eachLine passes on the lines in a part of a file until use returns false. It returns the end of the last one that was whole.
func eachLine(path string, part Reading, use func(record.Record) bool) (next int64, err error) {
	f, size, err := openFile(path)
	if err != nil {
		return part.From, err
	}
	defer f.Close()
	next = part.From
	lines := bufio.NewReaderSize(io.NewSectionReader(f, next, cmp.Or(part.Until, size)-next), shortTail)
	var line []byte
	for length := int64(0); ; {
		piece, err := lines.ReadSlice('\n')
		if length += int64(len(piece)); length <= largestDocument {
			line = append(line, piece...)
		} else {
			line = line[:0]
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case errors.Is(err, io.EOF): // the last line may lack only its newline
			if last := record.Parse(line); last.Valid() {
				use(last)
				next += length
			}
			return next, nil
		case err != nil:
			return next, err
		}
		if next += length; !use(record.Parse(line)) {
			return next, nil
		}
		line, length = line[:0], 0
	}
}
