package hooks

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"
)

// How much of a transcript is ever read, whatever its size.
const (
	headLimit   = 8 << 20 // leaves room for a pasted image in the first prompt
	longestLine = 1 << 20
	tailLimit   = longestLine
	shortTail   = 64 << 10 // for going through a whole store
	chunk       = 8 << 10
)

// buffers are shared, since a launch reads from hundreds of transcripts.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func borrow(size int64) (buffer []byte, release func()) {
	held := buffers.Get().(*[]byte)
	*held = slices.Grow((*held)[:0], int(size))
	return (*held)[:size:size], func() { buffers.Put(held) }
}

// openFile opens a regular file. A stray pipe of the right name must not hang the reader.
func openFile(path string) (*os.File, int64, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		_ = f.Close()
		return nil, 0, errors.Join(err, &os.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")})
	}
	return f, info.Size(), nil
}

// smallReads keeps a big buffer from being filled when the first lines will do.
type smallReads struct{ io.Reader }

func (s smallReads) Read(p []byte) (int, error) { return s.Reader.Read(p[:min(len(p), chunk)]) }

// head yields a file's first lines, skipping overlong ones. Each is valid until the next.
func head(path string) iter.Seq[payload] {
	return func(yield func(payload) bool) {
		f, _, err := openFile(path)
		if err != nil {
			return
		}
		defer f.Close()
		buffer, release := borrow(shortTail)
		defer release()

		lines := bufio.NewScanner(smallReads{io.LimitReader(f, headLimit)})
		lines.Buffer(buffer, longestLine)
		lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
			n, line, err := bufio.ScanLines(data, atEOF)
			if n == 0 && len(data) == longestLine {
				return len(data), nil, nil // the rest of the line will be no JSON, and be passed over
			}
			return n, line, err
		})
		for lines.Scan() {
			if !yield(lines.Bytes()) {
				return
			}
		}
	}
}

// tail yields the lines in a file's last limit bytes, last first. The earliest may be cut.
func tail(path string, limit int64) iter.Seq[payload] {
	return func(yield func(payload) bool) {
		f, size, err := openFile(path)
		if err != nil {
			return
		}
		defer f.Close()
		buffer, release := borrow(min(size, limit))
		defer release()

		n, _ := f.ReadAt(buffer, max(0, size-limit))
		// Splitting forwards is many times quicker than searching backwards.
		for _, line := range slices.Backward(bytes.Split(buffer[:n], []byte("\n"))) {
			if !yield(line) {
				return
			}
		}
	}
}

// mentions is a cheap test that spares decoding most lines.
func (p payload) mentions(text string) bool { return bytes.Contains(p, []byte(text)) }

// opens is the cheaper test for a line that starts with a known small field.
func (p payload) opens(text string) bool { return p[:min(len(p), 128)].mentions(text) }

// decodeIf decodes a line that has passed its cheap test. Otherwise, and if it
// is no JSON, the result is zero.
func decodeIf[T any](wanted bool, line payload) (zero T) {
	if !wanted {
		return zero
	}
	var v T
	line.into(&v)
	return v
}

// stamp is a time that is zero, and no error, if it is malformed.
type stamp struct{ time.Time }

func (s *stamp) UnmarshalJSON(data []byte) error {
	_ = s.Time.UnmarshalJSON(data)
	return nil
}

// firstOf returns the first text that pick finds among lines.
func firstOf(lines iter.Seq[payload], pick func(payload) string) string {
	for line := range lines {
		if text := pick(line); text != "" {
			return text
		}
	}
	return ""
}

// backwards yields the lines in a file's last limit bytes that have one of marks
// near their start, or all if there are none, last first.
// Unlike tail it goes on past one buffer; it skips lines longer than that.
func backwards(path string, limit int64, marks words) iter.Seq[payload] {
	return func(yield func(payload) bool) {
		f, end, err := openFile(path)
		if err != nil {
			return
		}
		defer f.Close()
		buffer, release := borrow(min(end, limit, longestLine))
		defer release()

		for floor := max(0, end-limit); end > floor; {
			start := max(floor, end-longestLine)
			n, _ := f.ReadAt(buffer[:end-start], start)
			lines := bytes.Split(buffer[:n], []byte("\n"))
			end = start
			if start > floor && len(lines[0]) < n-1 {
				end, lines = start+int64(len(lines[0])), lines[1:] // the next read has that line whole
			}
			for _, line := range slices.Backward(lines) {
				if (marks == "" || marks.some(payload(line).opens)) && !yield(line) {
					return
				}
			}
		}
	}
}
