package rcfiles

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// After a crash several panes resume at once, and one whose ticket has gone gets a plain shell.
func TestNoInstallTakesTheTicketOfAnother(t *testing.T) {
	for range 10 {
		folder := t.TempDir()
		var panes sync.WaitGroup
		tickets, failures := make([]string, 16), make([]error, 16)
		for i := range tickets {
			panes.Go(func() { tickets[i], failures[i] = install(folder) })
		}
		panes.Wait()
		for i, ticket := range tickets {
			if _, err := os.Stat(ticket); err != nil || failures[i] != nil {
				t.Fatalf("install gave the error %v, and its ticket %v", failures[i], err)
			}
		}
	}
}

func TestATicketIsDroppedOnlyWellAfterItsDate(t *testing.T) {
	for age, kept := range map[time.Duration]bool{-ticketLife: true, time.Second: true, 24 * time.Hour: false} {
		folder, date := t.TempDir(), time.Now().Add(-age)
		ticket := filepath.Join(folder, "ticket-other")
		if err := errors.Join(os.WriteFile(ticket, nil, 0o600), os.Chtimes(ticket, date, date)); err != nil {
			t.Fatal(err)
		}
		if _, err := install(folder); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(ticket); (err == nil) != kept {
			t.Errorf("a ticket dated %v ago: got %v, want it kept: %v", age, err, kept)
		}
	}
}
