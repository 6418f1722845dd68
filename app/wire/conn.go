// Package wire carries messages between paneward's processes over a unix
// socket. The kind of a connection's first message says what it is for.
package wire

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"
)

// A frame is a header, then the kind, the body and the data. The header gives
// their lengths in 1, 4 and 4 bytes, big-endian; a descriptor travels with it.
// Old and new versions of paneward talk to each other, so this never changes.
const headerSize = 9

// maxSize limits the body and data of one message together.
const maxSize = 128 << 20

// partSize is how much of more than that travels at a time.
const partSize = 1 << 20

// sendPatience is how long a peer may leave a message unread.
const sendPatience = 10 * time.Second

// ErrTooLarge means that a message is over maxSize.
var ErrTooLarge = errors.New("the message is larger than 128 MiB")

// Kind says what a message is, and so which type its body has.
type Kind string

// Message is one frame.
type Message struct {
	Kind Kind
	Body []byte   // JSON
	Data []byte   // bulk that need not pass through JSON
	File *os.File // a descriptor, or nil; sender and receiver each close their own
}

// Encode makes a message. It panics if body is of a type that JSON cannot hold.
func Encode[T any](kind Kind, body T) Message {
	encoded, err := json.Marshal(body)
	if err != nil {
		panic(fmt.Sprintf("encode a %s message: %v", kind, err))
	}
	return Message{Kind: kind, Body: encoded}
}

// Decode reads a message's body. Fields that it does not know are ignored.
func Decode[T any](m Message) (T, error) {
	var body T
	if err := json.Unmarshal(m.Body, &body); err != nil {
		return body, fmt.Errorf("read a %q message: %w", m.Kind, err)
	}
	return body, nil
}

// Conn sends and receives whole messages. Any goroutine may send; one at a time
// may receive. After an error from Receive the caller must close it.
type Conn struct {
	socket  *net.UnixConn
	sending sync.Mutex
}

// NewConn takes over a socket.
func NewConn(socket *net.UnixConn) *Conn { return &Conn{socket: socket} }

// Close closes the socket, which ends a Send or Receive in progress.
func (c *Conn) Close() error { return c.socket.Close() }

// CloseWrite gives the peer io.EOF, while its messages can still be received.
func (c *Conn) CloseWrite() error { return c.socket.CloseWrite() }

// SetReadDeadline bounds Receive, which otherwise waits for ever.
func (c *Conn) SetReadDeadline(t time.Time) error { return c.socket.SetReadDeadline(t) }

// Fits reports whether Send takes a message.
func Fits(m Message) bool { return len(m.Kind) <= math.MaxUint8 && len(m.Body)+len(m.Data) <= maxSize }

// Send writes a message. It gives up on a peer that reads nothing for ten seconds.
func (c *Conn) Send(m Message) error { return c.send(m, time.Now().Add(sendPatience)) }

// SendInParts writes a message's Data as KindPart messages, and then the rest of it. It waits for a slow peer.
func (c *Conn) SendInParts(m Message) error {
	for part := range slices.Chunk(m.Data, partSize) {
		if err := c.send(Message{Kind: KindPart, Data: part}, time.Time{}); err != nil {
			return err
		}
	}
	m.Data = nil
	return c.send(m, time.Time{})
}

func (c *Conn) send(m Message, deadline time.Time) error {
	if !Fits(m) {
		return ErrTooLarge
	}
	head := make([]byte, 0, headerSize+len(m.Kind)+len(m.Body))
	head = append(head, byte(len(m.Kind)))
	head = binary.BigEndian.AppendUint32(head, uint32(len(m.Body)))
	head = binary.BigEndian.AppendUint32(head, uint32(len(m.Data)))
	head = append(append(head, m.Kind...), m.Body...)

	c.sending.Lock()
	defer c.sending.Unlock()
	// Left set, it would wake an idle process ten seconds after its last message.
	defer func() { _ = c.socket.SetWriteDeadline(time.Time{}) }()
	if err := c.socket.SetWriteDeadline(deadline); err != nil {
		return err
	}
	if m.File != nil {
		n, err := c.writeWithFile(head, m.File, deadline)
		if err != nil {
			return err
		}
		head = head[n:]
	}
	for _, part := range [][]byte{head, m.Data} {
		if len(part) == 0 {
			continue
		}
		if _, err := c.socket.Write(part); err != nil {
			_ = c.CloseWrite() // nothing could follow half a frame
			return err
		}
	}
	return nil
}

// writeWithFile avoids File.Fd, which may switch the descriptor to blocking for all who share it.
func (c *Conn) writeWithFile(head []byte, file *os.File, deadline time.Time) (n int, err error) {
	raw, err := file.SyscallConn()
	if err != nil {
		return 0, err
	}
	for {
		if closed := raw.Control(func(fd uintptr) {
			n, _, err = c.socket.WriteMsgUnix(head, syscall.UnixRights(int(fd)), nil)
		}); closed != nil {
			return 0, os.ErrClosed
		}
		// macOS refuses, rather than waits, when the buffer has no room for a descriptor.
		if !errors.Is(err, syscall.EMSGSIZE) || time.Now().After(deadline) {
			return n, err
		}
		time.Sleep(time.Millisecond)
	}
}

// Receive waits for a message. It returns io.EOF when the peer has closed between two.
func (c *Conn) Receive() (Message, error) {
	var header [headerSize]byte
	control := make([]byte, syscall.CmsgSpace(4))
	n, controlLen, _, _, err := c.socket.ReadMsgUnix(header[:], control)
	if errors.Is(err, io.EOF) || err == nil && n == 0 {
		return Message{}, io.EOF
	}
	if err != nil {
		return Message{}, err
	}
	file := receivedFile(control[:controlLen])
	m, err := c.readFrame(header[:], n)
	if err != nil {
		_ = file.Close()
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		return Message{}, err
	}
	m.File = file
	return m, nil
}

// readFrame never reads ahead, or it would drop the next frame's descriptor.
func (c *Conn) readFrame(header []byte, have int) (Message, error) {
	if _, err := io.ReadFull(c.socket, header[have:]); err != nil {
		return Message{}, err
	}
	kind, body, data := int(header[0]), int(binary.BigEndian.Uint32(header[1:])), int(binary.BigEndian.Uint32(header[5:]))
	if body+data > maxSize {
		return Message{}, ErrTooLarge
	}
	frame := make([]byte, kind+body+data)
	if _, err := io.ReadFull(c.socket, frame); err != nil {
		return Message{}, err
	}
	return Message{Kind: Kind(frame[:kind]), Body: frame[kind : kind+body : kind+body], Data: frame[kind+body:]}, nil
}

func receivedFile(control []byte) *os.File {
	var file *os.File
	messages, _ := syscall.ParseSocketControlMessage(control)
	for _, message := range messages {
		fds, _ := syscall.ParseUnixRights(&message)
		for _, fd := range fds {
			if file == nil {
				file = os.NewFile(uintptr(fd), "passed descriptor")
			} else {
				_ = syscall.Close(fd)
			}
		}
	}
	return file
}
