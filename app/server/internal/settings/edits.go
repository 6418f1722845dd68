package settings

import (
	"context"
	"log/slog"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/app/server/internal/loop"
)

// Edits holds a value while the config or a manifest has changed and has not been read since.
type Edits chan struct{}

// Watch must come before the first reading of either, or a file saved while the server launches would go unnoticed.
func Watch(ctx context.Context, log *slog.Logger, path string) Edits {
	edits := make(Edits, 1)
	if err := config.Watch(ctx, path, edits.note); err != nil {
		log.Warn("cannot watch the config; reload it from the palette", "error", err)
	}
	return edits
}

func (e Edits) note() {
	select {
	case e <- struct{}{}:
	default: // the reading that is due covers this edit too
	}
}

// Follow reloads the config after each edit, until the server ends.
func (s *Settings) Follow(edits Edits) {
	s.loop.Do(func() loop.Step {
		for {
			select {
			case <-edits:
				s.loop.Post(s.read())
			case <-s.loop.Context().Done():
				return nil
			}
		}
	})
}
