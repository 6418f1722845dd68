package keeper

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
)

// largeNote is the size from which a note's memory is worth giving back at once.
const largeNote = 64 << 10

// heldProcess is a process in the keeper's care. It stays after the process exits,
// with its unread output, until a server hangs it up.
type heldProcess struct {
	record
	// master is a bare descriptor: an os.File would join Go's poller, and wake
	// the keeper for every byte of output.
	master int
	note   []byte
}

// The daemon's methods in this file, but for awaitExit, need d.mu.

func (d *daemon) spawn(m wire.Message) error {
	request, err := wire.Decode[spawn](m)
	if err != nil {
		return err
	}
	process, err := pane.Start(pane.Spec{Argv: request.Argv, Dir: string(request.Dir), Env: request.Env, Cols: request.Cols, Rows: request.Rows,
		CellWidth: request.CellWidth, CellHeight: request.CellHeight})
	if err != nil {
		return err
	}
	defer process.Master().Close()
	h, err := d.hold(record{Pane: request.Pane, ID: process.ID(), TTY: process.TTY()}, process.Master())
	if err != nil {
		process.HangUp()
		return err
	}
	reply := wire.Encode(kindSpawned, h.record)
	reply.File = process.Master()
	d.sendToServer(reply)
	go d.awaitExit(h, func() pane.Exit {
		<-process.Done()
		return process.Exit()
	})
	return nil
}

// adopt takes on a process of a keeper that died. It is not our child, so its status is lost.
func (d *daemon) adopt(m wire.Message) error {
	r, err := wire.Decode[record](m)
	if err != nil {
		return err
	}
	h, err := d.hold(r, m.File)
	if err != nil || r.Exit != nil {
		return err
	}
	go d.awaitExit(h, func() pane.Exit {
		_ = proc.Wait(context.Background(), r.ID)
		return pane.Exit{Unknown: true}
	})
	return nil
}

func (d *daemon) hold(r record, master *os.File) (*heldProcess, error) {
	raw, err := master.SyscallConn()
	if err != nil {
		return nil, err
	}
	h := &heldProcess{record: r}
	var dupErr error
	err = raw.Control(func(fd uintptr) { h.master, dupErr = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	if err := errors.Join(err, dupErr); err != nil {
		return nil, fmt.Errorf("keep the pane's terminal: %w; close some panes", err)
	}
	d.panes = append(d.panes, h)
	return h, nil
}

func (d *daemon) awaitExit(h *heldProcess, wait func() pane.Exit) {
	exit := wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	h.Exit = &exit
	if !d.closed {
		d.sendToServer(wire.Encode(kindExited, h.record))
		d.exitIfIdle()
	}
}

// exitIfIdle ends a keeper whose panes have all exited with no server to come.
func (d *daemon) exitIfIdle() {
	if d.gaveUp && !slices.ContainsFunc(d.panes, func(h *heldProcess) bool { return h.Exit == nil }) {
		d.close()
	}
}

func (d *daemon) handOver(h *heldProcess) {
	fd, err := unix.FcntlInt(uintptr(h.master), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		d.log.Error("cannot hand over a pane", "pane", h.Pane, "error", err)
		return
	}
	m := wire.Encode(kindHeld, h.record)
	m.File, m.Data = os.NewFile(uintptr(fd), h.TTY), h.note
	defer m.File.Close()
	d.sendToServer(m)
}

func (d *daemon) find(id proc.ID) *heldProcess {
	if i := slices.IndexFunc(d.panes, func(h *heldProcess) bool { return h.ID == id }); i >= 0 {
		return d.panes[i]
	}
	return nil
}

func (d *daemon) setNote(m wire.Message) error {
	id, err := wire.Decode[proc.ID](m)
	if h := d.find(id); h != nil {
		shrinks := len(h.note) >= largeNote && len(m.Data) < largeNote
		h.note = m.Data
		// A restart passes whole screens as notes. An idle keeper never collects garbage,
		// so collect here, once the last of them has been replaced.
		if shrinks && !slices.ContainsFunc(d.panes, func(h *heldProcess) bool { return len(h.note) >= largeNote }) {
			debug.FreeOSMemory()
		}
	}
	return err
}

func (d *daemon) hangUp(m wire.Message) error {
	id, err := wire.Decode[proc.ID](m)
	if err == nil {
		d.drop(id)
	}
	return err
}

// drop ends a process's session, even one that we never held: the last keeper may have
// died before it got the hang-up. What an exited shell left running, with nohup say,
// is left alone.
func (d *daemon) drop(id proc.ID) {
	if proc.Alive(id) {
		d.ending.Go(func() { pane.EndSessions(pane.Grace, id) })
	}
	if h := d.find(id); h != nil {
		_ = syscall.Close(h.master)
		d.panes = slices.DeleteFunc(d.panes, func(other *heldProcess) bool { return other == h })
	}
}

// dropReplaced finishes the work of a server that died while replacing a pane's process.
func (d *daemon) dropReplaced() {
	newest := map[string]*heldProcess{}
	for _, h := range slices.Clone(d.panes) {
		if older := newest[h.Pane]; older != nil {
			d.drop(older.ID)
		}
		newest[h.Pane] = h
	}
}

func (d *daemon) shutdown() {
	var leaders []proc.ID
	for _, h := range d.panes {
		leaders = append(leaders, h.ID)
		_ = syscall.Close(h.master)
	}
	d.panes = nil
	pane.EndSessions(pane.Grace, leaders...)
	d.ending.Wait()
	_ = d.listener.Close()
	d.sendToServer(wire.Message{Kind: kindDone})
	d.close()
}

// discardOutput throws away unread output, in case that is what killed the last servers.
func (h *heldProcess) discardOutput() {
	buf := make([]byte, 4096)
	for range 64 { // more than a PTY holds, but a flood never ends
		if n, _ := syscall.Read(h.master, buf); n <= 0 {
			return
		}
	}
}
