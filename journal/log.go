package journal

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"os"
)

// The layout of SQLite's write-ahead log: https://sqlite.org/fileformat2.html#walformat
const (
	logHeaderSize   = 32
	frameHeaderSize = 24
	largestPage     = 64 << 10
)

// hasHole reports whether a log is damaged in the middle. SQLite stops at the first
// bad frame and says nothing, since a power cut leaves one in the last transaction.
// But a sound frame of a later transaction shows that this one had been committed.
func hasHole(log string) bool {
	file, err := os.Open(log)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	in := bufio.NewReader(file)
	header := make([]byte, logHeaderSize)
	_, err = io.ReadFull(in, header)
	pageSize := binary.BigEndian.Uint32(header[8:])
	if err != nil || pageSize%smallestPage != 0 || pageSize > largestPage {
		return false
	}
	var order binary.ByteOrder = binary.LittleEndian
	if header[3]&1 == 1 {
		order = binary.BigEndian
	}

	salt, sum := header[16:24], storedSum(header[24:])
	bad, over := checksum{}.add(order, header[:24]) != sum, false
	for frame := make([]byte, frameHeaderSize+pageSize); ; sum = storedSum(frame[16:]) {
		if _, err := io.ReadFull(in, frame); err != nil {
			return false
		}
		// Frames with another salt are left from before the log was last started over.
		ours := bytes.Equal(frame[8:16], salt)
		sound := ours && sum.add(order, frame[:8]).add(order, frame[frameHeaderSize:]) == storedSum(frame[16:])
		if sound && over {
			return true
		}
		bad = bad || !sound
		over = over || bad && ours && binary.BigEndian.Uint32(frame[4:]) != 0 // the frame that commits
	}
}

// checksum runs on from one frame to the next.
type checksum struct{ a, b uint32 }

func storedSum(b []byte) checksum {
	return checksum{binary.BigEndian.Uint32(b), binary.BigEndian.Uint32(b[4:])}
}

func (c checksum) add(order binary.ByteOrder, data []byte) checksum {
	for ; len(data) > 0; data = data[8:] {
		c.a += order.Uint32(data) + c.b
		c.b += order.Uint32(data[4:]) + c.a
	}
	return c
}
