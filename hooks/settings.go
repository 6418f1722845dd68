package hooks

import (
	"bytes"
	"fmt"
	"io"

	"github.com/tailscale/hujson"

	"github.com/paneward/paneward/hooks/jsonshape"
)

// Past these an agent's settings are not read. Real ones stay below a tenth of each.
const (
	largestSettings = 4 << 20
	mostSettings    = 100_000 // values
)

var errLargeSettings = fmt.Errorf("it is larger than %d MiB, which is the limit", largestSettings>>20)

// readSettings reads a settings or state file.
func readSettings(path string) ([]byte, error) {
	f, size, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if size > largestSettings {
		return nil, errLargeSettings
	}
	return io.ReadAll(io.LimitReader(f, largestSettings))
}

// readSmall is readSettings for a caller that can do without the file.
func readSmall(path string) []byte { return orZero(readSettings(path)) }

// readJSON fills v from a small file, which may have comments.
func readJSON(path string, v any) bool {
	return payload(plainJSON(bytes.TrimPrefix(readSmall(path), []byte(bom)))).into(v)
}

// plainJSON takes the comments out of settings. It returns nothing if they are not valid, or are past a limit.
func plainJSON(text []byte) []byte {
	if jsonshape.Check(text, mostSettings) != nil {
		return nil
	}
	return orZero(hujson.Standardize(append(text, '\n'))) // which ends a last comment
}
