package cli

import (
	"strings"
	"testing"

	"github.com/paneward/paneward/app/internal/remote"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
)

func TestAReplyKeepsItsLinesAndTabsButNoOtherControl(t *testing.T) {
	dir := statedir.Dir{Path: t.TempDir()}
	listener, err := dir.Listen(statedir.ServerSocket)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		socket, err := listener.Accept()
		if err != nil {
			return
		}
		conn := wire.NewConn(socket)
		defer conn.Close()
		_, _ = conn.Receive()
		_ = conn.Send(wire.Encode(wire.KindReply, wire.Reply{Outcome: wire.Outcome{Reply: "all:\r\n\tmake\n\x1b[2J\u202edone"}}))
	}()

	var out strings.Builder
	e := env{server: remote.At(dir), out: &out}
	const want = "all:\n\tmake\n\ufffd[2Jdone\n"
	if err := e.ask(wire.Ask{Pane: "p1", Text: "go"}, 0); err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", &out, err, want)
	}
}
