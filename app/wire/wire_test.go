package wire

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"syscall"
	"testing"
	"time"
)

func pair(t *testing.T) (a, b *Conn) {
	t.Helper()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	wrap := func(fd int) *Conn {
		file := os.NewFile(uintptr(fd), "socket")
		defer file.Close()
		conn, err := net.FileConn(file)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		return NewConn(conn.(*net.UnixConn))
	}
	return wrap(fds[0]), wrap(fds[1])
}

func TestEachDescriptorArrivesWithItsOwnMessage(t *testing.T) {
	a, b := pair(t)
	bulk := bytes.Repeat([]byte("screen"), 1<<18)
	r, w, _ := os.Pipe()
	defer r.Close()
	go func() {
		for _, m := range []Message{{Kind: "bare"}, {Kind: "file", File: w, Data: bulk}, {Kind: "bare"}, {Kind: "file", File: w}} {
			_ = a.Send(m)
		}
		_ = w.Close()
		_ = a.CloseWrite()
	}()
	for i, kind := range []Kind{"bare", "file", "bare", "file"} {
		m, err := b.Receive()
		if err != nil || m.Kind != kind || (m.File != nil) != (kind == "file") || bytes.Equal(m.Data, bulk) != (i == 1) {
			t.Fatalf("message %d: %q with file %v and %d bytes, %v", i, m.Kind, m.File, len(m.Data), err)
		}
		_, _ = m.File.WriteString("x")
		_ = m.File.Close()
	}
	if _, err := b.Receive(); !errors.Is(err, io.EOF) {
		t.Errorf("at the end: %v", err)
	}
	if got, _ := io.ReadAll(r); string(got) != "xx" {
		t.Errorf("written through the descriptors: %q", got)
	}
}

func TestAnEnvironmentNeedNotBeUTF8(t *testing.T) {
	env := Verbatim{"NAME=caf\xe9", ""}
	if got, err := Decode[Hello](Encode(KindHello, Hello{Env: env})); err != nil || !slices.Equal(got.Env, env) {
		t.Errorf("got %q, %v", got.Env, err)
	}
}

func TestBadFramesAreErrors(t *testing.T) {
	for input, want := range map[string]error{
		"GET / HTTP/1.1\r\n":                     ErrTooLarge,
		"\x01\x00":                               io.ErrUnexpectedEOF,
		"\x01\x00\x00\x00\x09\x00\x00\x00\x00k{": io.ErrUnexpectedEOF,
	} {
		a, b := pair(t)
		_, _ = a.socket.Write([]byte(input))
		_ = a.CloseWrite()
		if _, err := b.Receive(); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", input, err, want)
		}
	}
}

func TestAnOversizedMessageLeavesTheConnectionUsable(t *testing.T) {
	a, b := pair(t)
	if err := a.Send(Message{Data: make([]byte, maxSize+1)}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	_ = a.Send(Message{Kind: "next"})
	if m, err := b.Receive(); m.Kind != "next" {
		t.Errorf("got %q, %v", m.Kind, err)
	}
}

func TestALaterFileIsANewerBuild(t *testing.T) {
	old := Build{Time: time.Unix(1, 0)}
	ours := BuildAt(os.Args[0], "dev")
	if !ours.NewerThan(old) || old.NewerThan(ours) || ours.NewerThan(ours) || ours.NewerThan(BuildAt("/gone", "dev")) {
		t.Errorf("%+v is misplaced beside %+v", ours, old)
	}
}
