package search

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/paneward/paneward/app/internal/transcript"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/journal"
)

// record is a row of the table conversations.
type record struct {
	number int64 // 0 until it has been stored
	journal.Key
	store                          int64
	path                           string
	stamp, size, next, fingerprint int64
	aside, prompted                bool
	title, dir, branch             string
	active                         int64
}

const selectRecords = `SELECT number, agent, id, store, path, stamp, size, next, fingerprint, aside, prompted, title, dir, branch, active FROM conversations `

func scanRecord(row scanner) (r record, err error) {
	err = scan(row, &r.number, &r.Agent, &r.ID, &r.store, &r.path, &r.stamp, &r.size, &r.next, &r.fingerprint,
		&r.aside, &r.prompted, &r.title, &r.dir, &r.branch, &r.active)
	return r, err
}

// recordOf returns a blank record for a conversation that the index lacks.
func recordOf(tx *sql.Tx, key journal.Key) (record, error) {
	r, err := scanRecord(tx.QueryRow(selectRecords+`WHERE agent = ? AND id = ?`, key.Agent, key.ID))
	if errors.Is(err, sql.ErrNoRows) {
		return record{Key: key}, nil
	}
	return r, err
}

func (r *record) save(tx *sql.Tx) error {
	result, err := tx.Exec(`REPLACE INTO conversations VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.number, r.Agent, r.ID, r.store, r.path, r.stamp, r.size, r.next, r.fingerprint, r.aside, r.prompted, r.title, r.dir, r.branch, r.active)
	if err == nil {
		r.number, err = result.LastInsertId()
	}
	return err
}

func (r record) drop(tx *sql.Tx) error {
	_, err := tx.Exec(`DELETE FROM passages WHERE conversation = ?1; DELETE FROM conversations WHERE number = ?1; UPDATE state SET remnants = 1`, r.number)
	return err
}

// knownStores returns, by number, the stores that the index has met. It remembers them because
// a variable such as an agent's config folder may be set in one shell and not in the next.
func knownStores(from querier, home string) (map[int64]transcript.Store, error) {
	stores := map[int64]transcript.Store{}
	return stores, eachRow(from, func(row scanner) error {
		var number int64
		var name, text string
		var env map[string]string
		if err := scan(row, &number, &name, &text); err != nil {
			return err
		}
		if err := json.Unmarshal([]byte(text), &env); err != nil {
			return fmt.Errorf("%w: %w", errDamaged, err)
		}
		if agent, err := hooks.Lookup(name); err == nil { // the user may have removed an agent of their own
			stores[number] = transcript.StoreOf(home, agent, env)
		}
		return nil
	}, `SELECT number, agent, env FROM stores`)
}

func storeNumber(tx *sql.Tx, store transcript.Store) (number int64, err error) {
	env, err := json.Marshal(store.Env)
	if err != nil {
		return 0, err
	}
	row := tx.QueryRow(`INSERT INTO stores (agent, env) VALUES (?, ?) ON CONFLICT DO UPDATE SET env = env RETURNING number`, store.Agent.Name, string(env))
	return number, scan(row, &number)
}
