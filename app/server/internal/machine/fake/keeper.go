package fake

import "github.com/paneward/paneward/app/keeper"

// PID is the keeper's, which has none.
func (*Machine) PID() int { return 0 }

// Retire is the keeper's, and has nothing to prepare.
func (*Machine) Retire() error { return nil }

// Restart keeps the idle screens for the next Handover. Launching the next server is left to the test.
func (m *Machine) Restart(_ string, idleScreens []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.idle = idleScreens
	return nil
}

// Shutdown ends every pane, unreported.
func (m *Machine) Shutdown() { m.PowerCut() }

// Handover is what a server that launches now finds.
func (m *Machine) Handover() keeper.Handover {
	leaders := m.leaders()
	for _, p := range leaders {
		p.tty.detach()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	left := keeper.Handover{Parcel: m.idle}
	m.idle = nil
	for _, p := range leaders {
		left.Held = append(left.Held, keeper.Held{Pane: p.KeeperName(), Process: p, Note: p.tty.note, Cols: p.Cols, Rows: p.Rows})
	}
	return left
}
