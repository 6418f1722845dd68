package snapshot

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/paneward/paneward/journal"
)

const (
	keptEntries = 10 // besides the richest, and the named ones
	maxName     = 100
)

// Entry describes a snapshot in history.
type Entry struct {
	ID string // "s7"; never reused
	// Name is empty for an automatic entry.
	Name    string
	Created time.Time
	Richness
}

const (
	entryColumns = `'s' || id, name, created, panes, workspaces, agents`
	nextTurn     = `(SELECT coalesce(max(turn), 0) + 1 FROM snapshots)`
)

// List returns the history, newest first, without reading any layout.
func (s *Store) List() ([]Entry, error) {
	var entries []Entry
	err := s.db.Read(func(tx *sql.Tx) error {
		rows, err := tx.Query(`SELECT ` + entryColumns + ` FROM snapshots ORDER BY turn DESC`)
		if err != nil {
			return err
		}
		defer func() { _ = rows.Close() }()
		for rows.Next() {
			var e Entry
			var created int64
			if err := rows.Scan(&e.ID, &e.Name, &created, &e.Panes, &e.Workspaces, &e.Agents); err != nil {
				return err
			}
			e.Created = time.UnixMilli(created)
			entries = append(entries, e)
		}
		return rows.Err()
	})
	if err != nil {
		return nil, fmt.Errorf("list snapshots: %w", err)
	}
	return entries, nil
}

// NamedSessions lists the sessions that the panes of named snapshots carry.
func (s *Store) NamedSessions() (map[journal.Key]bool, error) {
	entries, err := s.List()
	if err != nil {
		return nil, err
	}
	keys := map[journal.Key]bool{}
	for _, e := range entries {
		if e.Name == "" {
			continue
		}
		_, body, err := s.find(e.ID)
		if err != nil {
			return nil, err
		}
		layout, _ := decode(body) // an unusable layout brings no session back
		for _, p := range layout.Panes {
			if p.Session.ID != "" {
				keys[p.Session] = true
			}
		}
	}
	return keys, nil
}

// Get returns the snapshot with that id or name, or ErrNotFound.
func (s *Store) Get(ref string) (Entry, Layout, error) {
	entry, body, err := s.find(ref)
	if err != nil {
		return Entry{}, Layout{}, err
	}
	layout, err := decode(body)
	if err != nil {
		return Entry{}, Layout{}, fmt.Errorf("snapshot %s is unusable (%w); choose another from `paneward snapshots`", entry.ID, err)
	}
	return entry, layout, nil
}

// Delete removes the snapshot with that id or name, or returns ErrNotFound.
func (s *Store) Delete(ref string) error {
	entry, _, err := s.find(ref)
	if err != nil {
		return err
	}
	return s.db.Write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM snapshots WHERE 's' || id = ?`, entry.ID)
		return err
	})
}

func (s *Store) find(ref string) (e Entry, body []byte, err error) {
	var created int64
	err = s.db.Read(func(tx *sql.Tx) error {
		return tx.QueryRow(`SELECT `+entryColumns+`, body FROM snapshots WHERE 's' || id = ?1 OR name = ?1 AND name <> ''`, ref).
			Scan(&e.ID, &e.Name, &created, &e.Panes, &e.Workspaces, &e.Agents, &body)
	})
	if errors.Is(err, sql.ErrNoRows) {
		err = fmt.Errorf("%w: %q; `paneward snapshots` lists them", ErrNotFound, ref)
	}
	e.Created = time.UnixMilli(created)
	return e, body, err
}

// Archive adds a layout to history and rotates it. A layout that is there already
// only becomes the newest, and one with no panes is not kept.
func (s *Store) Archive(l Layout, now time.Time) error {
	if len(l.Panes) == 0 {
		return nil
	}
	body, err := l.withoutUnread().encode()
	if err != nil {
		return err
	}
	digest := sha256.Sum256(body)
	if s.isNewest(digest[:]) {
		return nil // spares most launches a write
	}
	err = s.db.Write(func(tx *sql.Tx) error {
		err := tx.QueryRow(`UPDATE snapshots SET turn = `+nextTurn+`, created = ? WHERE name = '' AND digest = ? RETURNING id`,
			now.UnixMilli(), digest[:]).Scan(new(int64))
		if errors.Is(err, sql.ErrNoRows) {
			_, err = insert(tx, Entry{Created: now, Richness: l.Richness()}, body)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("archive the layout: %w", err)
	}
	return nil
}

func (s *Store) isNewest(digest []byte) bool {
	var name string
	var newest []byte
	err := s.db.Read(func(tx *sql.Tx) error {
		return tx.QueryRow(`SELECT name, digest FROM snapshots ORDER BY turn DESC LIMIT 1`).Scan(&name, &newest)
	})
	return err == nil && name == "" && bytes.Equal(newest, digest)
}

// SaveNamed keeps a layout until it is deleted. A snapshot that had the name
// before becomes an automatic entry, so reusing a name by mistake loses nothing.
func (s *Store) SaveNamed(name string, l Layout, now time.Time) (Entry, error) {
	if err := checkName(name); err != nil {
		return Entry{}, err
	}
	if len(l.Panes) == 0 {
		return Entry{}, errors.New("there are no panes to save")
	}
	body, err := l.withoutUnread().encode()
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{Name: name, Created: now, Richness: l.Richness()}
	err = s.db.Write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`
			DELETE FROM snapshots WHERE name = ?1 AND digest IN (SELECT digest FROM snapshots WHERE name = '');
			UPDATE snapshots SET name = '', turn = `+nextTurn+` WHERE name = ?1`, name)
		if err == nil {
			entry.ID, err = insert(tx, entry, body)
		}
		return err
	})
	if err != nil {
		return Entry{}, fmt.Errorf("save snapshot %q: %w", name, err)
	}
	return entry, nil
}

func checkName(name string) error {
	switch digits, isID := strings.CutPrefix(name, "s"); {
	case strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > maxName:
		return fmt.Errorf("a snapshot's name needs 1 to %d characters", maxName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("the name %q has control characters; use plain text", name)
	case isID && digits != "" && strings.Trim(digits, "0123456789") == "":
		return fmt.Errorf("the name %q looks like a snapshot's id; choose another", name)
	}
	return nil
}

// insert adds an entry, and rotates the automatic ones.
func insert(tx *sql.Tx, e Entry, body []byte) (id string, err error) {
	digest := sha256.Sum256(body)
	err = tx.QueryRow(`INSERT INTO snapshots (turn, name, created, panes, workspaces, agents, digest, body)
		VALUES (`+nextTurn+`, ?, ?, ?, ?, ?, ?, ?) RETURNING 's' || id`,
		e.Name, e.Created.UnixMilli(), e.Panes, e.Workspaces, e.Agents, digest[:], string(body)).Scan(&id)
	if err != nil {
		return "", err
	}
	_, err = tx.Exec(`WITH automatic AS (SELECT id, turn, panes, workspaces, agents FROM snapshots WHERE name = '')
		DELETE FROM snapshots WHERE name = ''
		AND id NOT IN (SELECT id FROM automatic ORDER BY turn DESC LIMIT ?)
		AND id NOT IN (SELECT id FROM automatic ORDER BY panes DESC, workspaces DESC, agents DESC, turn DESC LIMIT 1)`, keptEntries)
	return id, err
}
