package tui

import (
	"testing"

	"github.com/paneward/paneward/app/action"
)

func TestEveryActionHasAHandler(t *testing.T) {
	handlers := newActions(Parts{}, widgets{}).handlers
	for _, a := range action.All() {
		if handlers[a.Name] == nil {
			t.Errorf("%s has no handler", a.Name)
		}
	}
	if len(handlers) != len(action.All()) {
		t.Errorf("there are %d handlers for %d actions", len(handlers), len(action.All()))
	}
}
