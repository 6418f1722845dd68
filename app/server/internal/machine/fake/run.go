package fake

import (
	"context"
	"errors"
	"slices"

	"github.com/paneward/paneward/app/server/internal/machine"
	"github.com/paneward/paneward/hooks"
)

// Run implements machine.Machine. The command "sleep" never ends, and all others succeed at once.
func (m *Machine) Run(ctx context.Context, _ hooks.Host, argv []string) error {
	m.slow()
	m.ran = append(m.ran, argv)
	m.mu.Unlock()
	if argv[0] == "sleep" {
		<-ctx.Done()
	}
	return ctx.Err()
}

// RunDetached implements machine.Machine. The command "false" fails, and all others succeed at once.
func (m *Machine) RunDetached(spec machine.Spec) error {
	m.slow()
	defer m.mu.Unlock()
	m.ran = append(m.ran, spec.Command)
	if spec.Command[0] == "false" {
		return errors.New("exit status 1")
	}
	return nil
}

// Ran lists the commands that were given to Run or RunDetached.
func (m *Machine) Ran() [][]string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.ran)
}
