package statedir

import (
	"errors"
	"os"
	"testing"
)

// holdings is what a server has in its folder.
type holdings struct {
	claim  *Claim
	write  *Lock
	socket *Listener
}

func hold(t *testing.T, d Dir) (h holdings) {
	t.Helper()
	errs := []error{d.Create(), nil, nil, nil}
	h.claim, errs[1] = d.Claim()
	h.write, errs[2] = d.TryLockWrite()
	h.socket, errs[3] = d.Listen(ServerSocket)
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.release)
	return h
}

func (h holdings) release() {
	_ = h.socket.Close() // a test may have done so
	h.write.Release()
	h.claim.Release()
}

func (h holdings) renew() []error {
	_, err := h.socket.Renew()
	return []error{err, h.claim.Renew(), h.write.Renew()}
}

func TestAServerTakesBackARemovedFolderButNeverFromAnother(t *testing.T) {
	d := Dir{Path: t.TempDir() + "/state"}
	first := hold(t, d)
	if err := os.RemoveAll(d.Path); err != nil {
		t.Fatal(err)
	}
	second := hold(t, d) // in one process, the roster hides the first as a private /tmp would
	for _, err := range first.renew() {
		if !errors.Is(err, ErrLocked) {
			t.Errorf("with another server there: %v", err)
		}
	}

	second.release()
	if d.LocksHeld() {
		t.Error("the locks count as held")
	}
	if err := errors.Join(first.renew()...); err != nil || !d.LocksHeld() {
		t.Errorf("after the other has gone: %v, and the locks are held: %v", err, d.LocksHeld())
	}
	conn, err := d.Dial(ServerSocket)
	if err != nil {
		t.Fatal(err)
	}
	_ = conn.Close()
}
