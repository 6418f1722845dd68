// Package importer reads other tools' layouts. It runs nothing that they hold
// and changes nothing of theirs; what it returns is safe to store and to show.
package importer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/snapshot"
)

// source is one tool's format. A new one is a file, and a line in sources.
type source interface {
	// name is the word on the command line.
	name() string
	// usual is where the tool keeps its state.
	usual(host hooks.Host) string
	// read gives what is at path to b. It fails only if nothing there can be used.
	read(b *builder, path string) error
}

func sources() []source { return []source{tmux{}, resurrect{}, superset{}, cmux{}} }

// Sources lists the names that Read takes.
func Sources() []string {
	var names []string
	for _, s := range sources() {
		names = append(names, s.name())
	}
	return names
}

// Detect lists the sources that have a pane to import in their usual place. Read tells why another has none.
func Detect(host hooks.Host) []string {
	var found []string
	for _, name := range Sources() {
		if result, err := Read(host, name, ""); err == nil && len(result.Layout.Panes) > 0 {
			found = append(found, name)
		}
	}
	return found
}

// Result is what an import would bring over.
type Result struct {
	// Origin is the file, folder or socket that was read.
	Origin string
	// Layout's ids are placeholders for the caller to replace. Every pane has Import
	// set, and Imported lists their foreign ids. It may have no panes.
	Layout snapshot.Layout
	// Skipped says what was left out and why; Notes, what came over imperfectly.
	Skipped, Notes []string
	// Carried counts the panes left out because an earlier import brought them.
	Carried int
}

// Conversations counts the panes whose source names a resumable conversation.
func (r Result) Conversations() int {
	count := 0
	for _, pane := range r.Layout.Panes {
		if pane.Import.Record.Resumable() {
			count++
		}
	}
	return count
}

func (r Result) unidentified() int {
	count := 0
	for _, pane := range r.Layout.Panes {
		if record := pane.Import.Record; record.Agent != "" && record.ID == "" && !record.Ended && !record.Unprompted {
			count++
		}
	}
	return count
}

// Summary says what comes over, and on further lines what does not, and why.
func (r Result) Summary() string {
	count := func(n int, noun string) string {
		if n != 1 {
			noun += "s"
		}
		return strconv.Itoa(n) + " " + noun
	}
	lines := []string{fmt.Sprintf("%s, %s and %s from %s.", count(len(r.Layout.Workspaces), "workspace"),
		count(len(r.Layout.Panes), "pane"), count(r.Conversations(), "resumable conversation"), r.Origin)}
	if lost := r.unidentified(); lost > 0 {
		lines = append(lines, "The id is unknown for "+count(lost, "agent")+"; a pane's first visit looks for its conversation.")
	}
	if r.Carried > 0 {
		lines = append(lines, "Skipped "+count(r.Carried, "pane")+" that an earlier import brought over.")
	}
	for _, skipped := range r.Skipped {
		lines = append(lines, "Skipped: "+skipped)
	}
	for _, note := range r.Notes {
		lines = append(lines, "Note: "+note)
	}
	return strings.Join(lines, "\n")
}

// Without leaves out the panes that were imported before, given their foreign ids.
func (r Result) Without(imported []string) Result {
	carried := make(map[string]bool)
	r.Layout.Imported = nil
	for _, pane := range r.Layout.Panes {
		if slices.Contains(imported, pane.Import.ForeignID) {
			carried[pane.ID] = true
		} else {
			r.Layout.Imported = append(r.Layout.Imported, pane.Import.ForeignID)
		}
	}
	r.Layout = r.Layout.Without(func(pane string) bool { return carried[pane] })
	r.Carried += len(carried)
	if r.Carried > 0 && len(r.Layout.Panes) == 0 {
		r.Notes = nil // they are about panes that do not come over
	}
	return r
}

// Read reads the named source at path, or in its usual place if path is empty.
// For tmux, path is a socket: see TmuxSocket.
func Read(host hooks.Host, name, path string) (Result, error) {
	b, err := read(host, name, path)
	if err != nil {
		return Result{}, err
	}
	return b.finish(), nil
}

// ErrGone means that the source was read, or is not there, and no longer has the pane.
var ErrGone = errors.New("the pane is no longer in its source")

// Reread returns the source's latest record of a queued pane. After ErrGone, the
// record in the queue is final; after any other error, try again later.
func Reread(host hooks.Host, queued snapshot.Import) (snapshot.Record, error) {
	b, err := read(host, queued.Source, queued.Origin)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errNoServer) {
		return snapshot.Record{}, fmt.Errorf("%w: %w", ErrGone, err)
	}
	if err != nil {
		return snapshot.Record{}, err
	}
	for _, pane := range b.result.Layout.Panes {
		if pane.Import.ForeignID != queued.ForeignID {
			continue
		}
		if pane.Import.Record.ID == "" && b.unread != nil {
			return snapshot.Record{}, b.unread
		}
		return pane.Import.Record, nil
	}
	if record, ok := b.closed[queued.ForeignID]; ok {
		return record, nil
	}
	return snapshot.Record{}, ErrGone
}

func read(host hooks.Host, name, path string) (*builder, error) {
	i := slices.Index(Sources(), name)
	if i < 0 {
		return nil, fmt.Errorf("there is no importer for %q; choose one of %s", name, strings.Join(Sources(), ", "))
	}
	source := sources()[i]
	b := &builder{host: host, source: name, named: path != "", closed: make(map[string]snapshot.Record)}
	if !b.named {
		path = source.usual(host)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	b.result.Origin = path
	err = source.read(b, path)
	if err == nil {
		err = b.overflow
	}
	if errors.Is(err, fs.ErrNotExist) && !b.named {
		return nil, fmt.Errorf("found nothing from %s in its usual place (%w); name the file to import", name, err)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("import from %s: %w; check the path, or give none to look in the usual place", name, err)
	}
	if err != nil {
		return nil, fmt.Errorf("import from %s: %w", name, err)
	}
	return b, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
