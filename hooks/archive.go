package hooks

import (
	"cmp"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/paneward/paneward/hooks/internal/record"
)

// archive reads one agent's store. Ids are valid by the time they get here.
type archive interface {
	// find returns the transcript's path; if it is Missing, where it was looked for.
	find(id string) (string, Presence)
	summarize(id, path string) Summary
	// list may leave Summary empty. dir has its symlinks resolved.
	list(dir string, since time.Time) []Conversation
	// surroundings names the files besides a transcript that a resume reads, and
	// the folders where a new transcript goes.
	surroundings(at place) (others, folders []string)
	// remarks yields a conversation's last remarks, last first.
	remarks(id, path string) iter.Seq[remark]
	transcripts() ([]Transcript, error)
	describe(id, path string) Transcript
	read(t Transcript, r Reading, each func(Message) bool) (About, int64, error)
}

// files is the archive that a manifest describes: a file for each conversation.
type files struct {
	store Store
	// except is for transcripts alone, and may be zero.
	except Except
}

func (f files) rules() rules { return rules{&f.store.agent.spec.Store} }

// walk goes through the transcripts of one id, or of all if that is empty.
func (f files) walk(id string, w walk) error {
	if f.store.below == "" {
		return nil
	}
	w.agent = f.store.agent
	w.from(f.store.top, f.store.below, id)
	return w.err
}

func (f files) find(id string) (string, Presence) {
	found := ""
	err := f.walk(id, walk{file: func(t Transcript) bool {
		if f.idOf(t.Path, id) == id {
			found = t.Path
		}
		return found == ""
	}})
	expected := filepath.Join(f.store.top, strings.ReplaceAll(f.store.below, idMark, id))
	switch {
	case found != "":
		return found, Present
	case err != nil || !f.store.isProof():
		return cmp.Or(expected, f.store.root), Unknown
	default:
		return expected, Missing
	}
}

// idOf is the id of a transcript, given the one in its name if it has one there.
func (f files) idOf(path, named string) string {
	if strings.Contains(f.store.below, idMark) {
		return named
	}
	for r := range f.rules().first(path) {
		return r.First(f.rules().ID...)
	}
	return ""
}

func (f files) transcripts() (found []Transcript, err error) {
	var adding sync.Mutex
	err = f.walk("", walk{parallel: true, skip: f.except.Folder, file: func(t Transcript) bool {
		if f.except.Known != nil && f.except.Known(t) {
			return true
		}
		if t.ID = f.idOf(t.Path, t.ID); f.store.agent.madeID(t.ID) {
			adding.Lock()
			defer adding.Unlock()
			found = append(found, t)
		}
		return true
	}})
	slices.SortFunc(found, func(a, b Transcript) int { return strings.Compare(a.Path, b.Path) })
	return found, err
}

// opening is what a transcript says up to its first prompt or answer, with its meta file.
type opening struct {
	About
	started time.Time
	// name is the title that the user gave.
	name, prompt string
	prompted     bool
}

func (f files) open(id, path string) (o opening) {
	rules := f.rules()
	note := func(r record.Record) {
		if o.Dir == "" {
			o.Dir, o.Branch = r.First(rules.Cwd...), r.First(rules.Branch...)
			o.Aside, o.started = r.IsAny(rules.Aside), r.Time(slices.Concat(rules.Started, rules.Time)...)
		}
		if o.Parent == "" {
			o.Parent, o.ParentBytes = r.First(rules.Parent...), r.Number(rules.ParentBytes...)
		}
		o.name, o.Title = cmp.Or(r.First(rules.Name...), o.name), cmp.Or(r.First(rules.Title...), o.Title)
	}
	if rules.Meta != "" {
		note(record.Parse(readSmall(f.beside(id, path, rules.Meta))))
	}
	for r := range rules.first(path) {
		note(r)
		o.prompt = rules.typed(r)
		if o.prompted = o.prompt != "" || rules.answers(r); o.prompted {
			break
		}
	}
	return o
}

// parent is the id of the conversation that a transcript continues, if any.
func (f files) parent(path string) string {
	if rules := f.rules(); len(rules.Parent) > 0 {
		for r := range rules.first(path) {
			return whole(r, r.First(rules.Parent...))
		}
	}
	return ""
}

// beside is the path of one of the files that go with a transcript.
func (files) beside(id, transcript, name string) string {
	return filepath.Join(filepath.Dir(transcript), strings.ReplaceAll(name, idMark, id))
}

func (f files) summarize(id, path string) Summary {
	rules, first := f.rules(), f.open(id, path)
	var name, title, prompt string
	for line := range rules.last(path) {
		// Nearly all of a transcript's end is answers and tools' output, which need not be parsed.
		if prompt == "" || name == "" && line.mayHave(rules.Name) || title == "" && line.mayHave(rules.Title) {
			r := record.Parse(line)
			name, title = cmp.Or(name, whole(r, r.First(rules.Name...))), cmp.Or(title, whole(r, r.First(rules.Title...)))
			prompt = cmp.Or(prompt, whole(r, r.First(rules.LastPrompt...)), rules.typed(r))
		}
	}
	if !first.prompted && prompt == "" {
		return Summary{} // a name alone, carried over from the conversation before
	}
	return Summary{Title: cmp.Or(name, first.name, title, first.Title, first.prompt, prompt), LastPrompt: cmp.Or(prompt, first.prompt)}
}

func (f files) list(dir string, since time.Time) (found []Conversation) {
	all, _ := f.transcripts() // what can't be read is left out
	for _, t := range all {
		if c := (Conversation{ID: t.ID, Path: t.Path, Active: t.Modified}); !c.Active.Before(since) && f.begunIn(dir, &c) {
			found = append(found, c)
		}
	}
	return found
}

// begunIn reports whether a conversation is a prompted main session of a directory, and fills in its start and name.
func (f files) begunIn(dir string, c *Conversation) bool {
	rules, first := f.rules(), f.open(c.ID, c.Path)
	if !first.prompted || first.Aside || first.Dir != dir && !sameFolder(first.Dir, dir) {
		return false
	}
	c.Started = first.started
	c.Name = cmp.Or(firstOf(tail(c.Path, shortTail), func(line payload) string {
		if !line.mayHave(rules.Name) {
			return ""
		}
		r := record.Parse(line)
		return whole(r, r.First(rules.Name...))
	}), first.name)
	return true
}

// surroundings watches each folder in which the conversation may yet appear, if it has not.
func (f files) surroundings(at place) (others, folders []string) {
	if known := filepath.Join(f.store.top, strings.ReplaceAll(f.store.below, idMark, at.id)); at.id != "" && f.store.below != "" && !isWild(known) {
		return f.companions(at.id, known), []string{filepath.Dir(known)}
	}
	const mostFolders = 64
	changed := map[string]time.Time{}
	_ = f.walk(at.id, walk{ // what can't be read can't be watched
		file: func(t Transcript) bool {
			if at.id != "" || !t.Modified.Before(at.since) {
				others = append(others, f.companions(t.ID, t.Path)...)
			}
			if at.id == "" && !t.Modified.Before(at.since) {
				others = append(others, t.Path)
			}
			return at.id == ""
		},
		folder: func(path, id string) {
			// Another conversation's own folder matters only if it may be this one's.
			if when := lastModified(path); path == f.store.top || !when.IsZero() && (id == at.id || !when.Before(at.since)) {
				folders, changed[path] = append(folders, path), when
			}
		},
	})
	if len(folders) > mostFolders {
		slices.SortFunc(folders[1:], func(a, b string) int { return changed[b].Compare(changed[a]) })
	}
	return others, folders[:min(len(folders), mostFolders)]
}

// companions are the files that go with a transcript. Those with no wildcard need not exist yet.
func (f files) companions(id, transcript string) (paths []string) {
	rules := f.rules()
	for _, name := range append(strings.Fields(rules.Meta), rules.Files...) {
		fixed, wild := splitWild(strings.ReplaceAll(name, idMark, id))
		if wild == "" {
			paths = append(paths, f.beside(id, transcript, fixed))
			continue
		}
		w := walk{agent: f.store.agent, file: func(t Transcript) bool {
			paths = append(paths, t.Path)
			return true
		}}
		w.from(f.beside(id, transcript, fixed), wild, id)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == transcript })
}

func (f files) remarks(_, path string) iter.Seq[remark] {
	rules := f.rules()
	lines := backwards(path, longestTurn, "")
	if isDocument(path) {
		lines = rules.last(path)
	}
	return func(yield func(remark) bool) {
		for line := range lines {
			if r := rules.remark(record.Parse(line)); r.kind != noise && !yield(r) {
				return
			}
		}
	}
}

// holdsConversation leaves a doubtful file to the agent: one that can't be
// read, is compressed, or may have its prompt on a line too long to look at.
func (f files) holdsConversation(path string) bool {
	file, size, err := openFile(path)
	if err != nil {
		return os.IsPermission(err)
	}
	defer file.Close()
	var first [1]byte
	if _, err := file.Read(first[:]); err != nil || first[0] == 0 {
		return false
	}
	rules := f.rules()
	if filepath.Ext(path) != ".jsonl" || size > longestLine || len(rules.User) == 0 {
		return true
	}
	for r := range rules.first(path) {
		if rules.showsConversation(r) {
			return true
		}
	}
	return false
}
