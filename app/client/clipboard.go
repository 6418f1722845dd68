package client

import (
	"os"

	"github.com/paneward/paneward/app/internal/login"
	"github.com/paneward/paneward/app/statedir"
)

// clipboard puts what the user copies on the desktop's clipboard, in order and without holding up resizes.
type clipboard struct {
	next chan []byte // holds the latest that has not been copied
	done chan struct{}
}

func openClipboard(dir statedir.Dir) *clipboard {
	c := &clipboard{next: make(chan []byte, 1), done: make(chan struct{})}
	go func() {
		defer close(c.done)
		for text := range c.next {
			if err := login.Copy(os.Environ(), text); err != nil {
				dir.Logger().Warn("only the terminal was given the copied text", "error", err)
			}
		}
	}()
	return c
}

func (c *clipboard) copy(text []byte) {
	select {
	case <-c.next:
	default:
	}
	c.next <- text
}

// close waits for the last text, which the user may have copied just before detaching.
func (c *clipboard) close() {
	close(c.next)
	<-c.done
}
