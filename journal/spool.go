package journal

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"time"

	"github.com/paneward/paneward/pane/posix"
)

const spoolName = "spool"

// Spool durably leaves an event in the state folder dir for the next writer.
// It needs neither the database nor a lock.
func Spool(dir string, e Event) error {
	body, err := json.Marshal(e)
	if err != nil {
		return err
	}
	spool := filepath.Join(dir, spoolName)
	if sizeOf(spool) < 0 {
		err = os.MkdirAll(spool, 0o700)
		if err == nil {
			err = posix.Sync(dir)
		}
	}
	if err == nil {
		name := fmt.Sprintf("%020d-%s.json", e.At.UnixNano(), rand.Text()[:8])
		err = replace(filepath.Join(spool, name), func(draft string) error { return os.WriteFile(draft, body, 0o600) })
	}
	if err != nil {
		return fmt.Errorf("spool an event: %w", classify(err))
	}
	return nil
}

// Spooled is what the spool held at one moment. The caller commits the events,
// and only then calls Remove.
type Spooled struct {
	// Events are in time order.
	Events []Event
	files  []string
}

// ReadSpool reads the spool in the state folder dir. Torn files are skipped.
func ReadSpool(dir string) (Spooled, error) {
	spool := filepath.Join(dir, spoolName)
	entries, err := os.ReadDir(spool)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Spooled{}, fmt.Errorf("read the spool: %w", err)
	}
	var spooled Spooled
	for _, entry := range entries {
		file := filepath.Join(spool, entry.Name())
		if isAbandoned(entry) {
			spooled.files = append(spooled.files, file)
		}
		if !entry.Type().IsRegular() || filepath.Ext(file) != ".json" {
			continue
		}
		body, err := os.ReadFile(file)
		if err != nil {
			continue // taken by a writer meanwhile, or else left for the next try
		}
		spooled.files = append(spooled.files, file)
		var e Event
		if json.Unmarshal(body, &e) == nil && e.Kind != "" {
			spooled.Events = append(spooled.Events, e)
		}
	}
	return spooled, nil
}

// isAbandoned tells the draft of a killed hook from one that is still being written.
func isAbandoned(entry fs.DirEntry) bool {
	if filepath.Ext(entry.Name()) != draftSuffix {
		return false
	}
	info, err := entry.Info()
	return err == nil && time.Since(info.ModTime()) > time.Minute
}

// Remove deletes the files that were read, durably, lest a power cut bring old
// events back after newer ones.
func (s Spooled) Remove() error {
	if len(s.files) == 0 {
		return nil
	}
	for _, file := range s.files {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return classify(err)
		}
	}
	return classify(posix.Sync(filepath.Dir(s.files[0])))
}

// Drain commits the spooled events, and then any more, for a short-lived writer
// with no State of its own. The caller holds the write lock.
func (s *Store) Drain(alive func(Process) bool, more ...Event) error {
	spooled, err := ReadSpool(s.dir)
	if err != nil {
		return err
	}
	changes, err := s.replay(append(spooled.Events, more...), alive)
	if err != nil {
		return err
	}
	if err := s.Commit(changes...); err != nil {
		return err
	}
	return spooled.Remove()
}

// Overlay is Sessions as it would be after Drain. It writes nothing.
func (s *Store) Overlay(alive func(Process) bool) ([]Session, error) {
	return s.overlay(s.Sessions, alive)
}

// OverlayLatest is Overlay for the most recently active sessions and those in the spool. Its cost does not grow with the rest.
func (s *Store) OverlayLatest(count int, alive func(Process) bool) ([]Session, error) {
	return s.overlay(func() ([]Session, error) { return s.latestSessions(count) }, alive)
}

func (s *Store) overlay(list func() ([]Session, error), alive func(Process) bool) ([]Session, error) {
	changes, err := s.spooledChanges(alive)
	if err != nil {
		return nil, err
	}
	stored, err := list()
	if err != nil || len(changes) == 0 {
		return stored, err
	}
	all := slices.Collect(maps.Values(overlaid(stored, changes)))
	sort.Slice(all, func(i, j int) bool { return byActivity(&all[i], &all[j]) < 0 })
	return all, nil
}

// replay works out what events would do to the stored state.
func (s *Store) replay(events []Event, alive func(Process) bool) ([]Change, error) {
	if len(events) == 0 {
		return nil, nil
	}
	state, err := s.Load()
	if err != nil {
		return nil, err
	}
	// Recalling later could bring back a session that an earlier event dropped.
	for _, e := range events {
		if err := s.Recall(state, e); err != nil {
			return nil, err
		}
	}
	var changes []Change
	for _, e := range events {
		changes = append(changes, state.Record(e, alive)...)
	}
	return changes, nil
}

// OverlayOf is Overlay for a few sessions, whose cost does not grow with the rest. It leaves out those that are unknown.
func (s *Store) OverlayOf(keys []Key, alive func(Process) bool) (map[Key]Session, error) {
	changes, err := s.spooledChanges(alive)
	if err != nil {
		return nil, err
	}
	stored, err := s.SessionsOf(keys)
	return overlaid(stored, changes), err
}

// spooledChanges has to be asked before the stored sessions: an event that a writer moves meanwhile is then seen twice, not missed.
func (s *Store) spooledChanges(alive func(Process) bool) ([]Change, error) {
	spooled, err := ReadSpool(s.dir)
	if err != nil {
		return nil, err
	}
	return s.replay(spooled.Events, alive)
}

func overlaid(stored []Session, changes []Change) map[Key]Session {
	sessions := make(map[Key]Session, len(stored))
	for _, session := range stored {
		sessions[session.Key] = session
	}
	for _, change := range changes {
		for _, session := range change.Put {
			sessions[session.Key] = session
		}
		for _, key := range change.Drop {
			delete(sessions, key)
		}
	}
	return sessions
}
