package keeper

import (
	"context"
	"os"
	"sync"

	"github.com/paneward/paneward/pane"
	"github.com/paneward/paneward/pane/proc"
)

// process is a pane.Process whose parent is the keeper.
type process struct {
	keeper   *Keeper
	master   *os.File
	done     chan struct{}
	watching sync.Once

	// Guarded by keeper.mu, except the record's Pane, ID and TTY, which never change.
	record record
	note   []byte
}

func (p *process) Master() *os.File      { return p.master }
func (p *process) ID() proc.ID           { return p.record.ID }
func (p *process) TTY() string           { return p.record.TTY }
func (p *process) Done() <-chan struct{} { return p.done }

func (p *process) Exit() pane.Exit {
	p.keeper.mu.Lock()
	defer p.keeper.mu.Unlock()
	if p.record.Exit == nil {
		return pane.Exit{Unknown: true}
	}
	return *p.record.Exit
}

func (p *process) HangUp() {
	k := p.keeper
	k.mu.Lock()
	if k.processes[p.ID()] == p {
		delete(k.processes, p.ID())
		delete(k.unsentNotes, p)
		if k.newest[p.record.Pane] == p {
			delete(k.newest, p.record.Pane)
		}
		k.unsentHangUps = append(k.unsentHangUps, p.ID())
		k.flushSoon()
		p.watch()
	}
	k.mu.Unlock()
	_ = p.master.Close()
}

// finish needs keeper.mu. After a shutdown nothing is reported, so that the
// server cannot mistake it for panes being closed one by one.
func (p *process) finish(exit *pane.Exit) {
	if exit != nil && p.record.Exit == nil && !p.keeper.closed {
		p.record.Exit = exit
		close(p.done)
	}
}

// watch notices the exit without the keeper's help.
func (p *process) watch() {
	p.watching.Do(func() {
		go func() {
			_ = proc.Wait(context.Background(), p.ID())
			p.keeper.mu.Lock()
			defer p.keeper.mu.Unlock()
			p.finish(&pane.Exit{Unknown: true})
		}()
	})
}
