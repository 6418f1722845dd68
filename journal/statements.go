package journal

import (
	"database/sql"
	"sync"
)

// statements are those that every hook waits for. Each is compiled once
// for an open database, since that takes longer than running it.
type statements struct {
	mu     sync.Mutex
	byText map[string]*sql.Stmt
}

// get must not be called inside a transaction, as it needs a connection of its own.
func (s *statements) get(db *sql.DB, text string) (*sql.Stmt, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if statement := s.byText[text]; statement != nil {
		return statement, nil
	}
	statement, err := db.Prepare(text)
	if err != nil {
		return nil, classify(asDamage(err))
	}
	s.byText[text] = statement
	return statement, nil
}
