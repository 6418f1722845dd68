package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/paneward/paneward/hooks/jsonshape"
)

// Past these a file is refused before it is decoded.
const (
	maxFileSize = 64 << 20
	maxValues   = 1_000_000
)

// readText returns a file as UTF-8, whatever byte order mark an editor gave it.
func readText(path string) ([]byte, error) {
	// Opening a pipe could block for ever, so look first.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is larger than %d MiB, which is the limit", path, maxFileSize>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(file, maxFileSize), unicode.BOMOverride(transform.Nop)))
	if err == nil && len(bytes.TrimSpace(text)) == 0 {
		err = fmt.Errorf("%s is empty", path)
	}
	return text, err
}

// readJSON decodes a whole file that should be what is described.
func readJSON[T any](path, what string) (root T, err error) {
	text, err := readText(path)
	if err != nil {
		return root, err
	}
	if err := jsonshape.Check(text, maxValues); err != nil {
		return root, fmt.Errorf("%s: %w", path, err)
	}
	err = json.Unmarshal(text, &root)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:min(syntax.Offset, int64(len(text)))], []byte("\n"))
		return root, fmt.Errorf("%s is not %s: line %d is not JSON: %w", path, what, line, err)
	}
	if err != nil {
		return root, fmt.Errorf("%s is not %s: %s", path, what, explain(err))
	}
	return root, nil
}

// lenient is a record that can be bad without spoiling the file around it.
// Whatever could be read of it is in value.
type lenient[T any] struct {
	value T
	// fault is empty if the record is sound.
	fault string
}

func (l *lenient[T]) UnmarshalJSON(text []byte) error {
	if bytes.Equal(text, []byte("null")) {
		l.fault = "it is null"
	} else if err := json.Unmarshal(text, &l.value); err != nil {
		l.fault = explain(err)
	}
	return nil
}

// number is a figure that is not worth losing a record for: it may be quoted,
// and anything else reads as zero.
type number float64

func (n *number) UnmarshalJSON(text []byte) error {
	var value float64
	if json.Unmarshal(bytes.Trim(text, `"`), &value) == nil {
		*n = number(value)
	}
	return nil
}

// explain words a decoding error without Go's type names.
func explain(err error) string {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return err.Error()
	case mismatch.Field == "":
		return "it is an unexpected " + mismatch.Value
	}
	field := mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:]
	return fmt.Sprintf("its %s is an unexpected %s", strings.ToLower(field), mismatch.Value)
}
