package server

import (
	"bytes"
	"net"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
	"github.com/paneward/paneward/hooks"
	"github.com/paneward/paneward/pane/posix"
	"github.com/paneward/paneward/pane/proc"
)

func (l *listener) serveSandboxed(socket *net.UnixConn, conn *wire.Conn, request wire.Message) {
	examined, err := examine(l.dir, socket, request)
	if err != nil { // with no answer, the hook makes do with what it can see
		l.log.Warn("cannot look at a sandboxed hook's agent", "error", err)
		return
	}
	_ = conn.Send(wire.Encode(wire.KindExamine, examined)) // the hook may have given up
}

// examine makes the report that the sandboxed hook at the other end of a socket would have made. It needs nothing of the server's state.
func examine(dir statedir.Dir, socket *net.UnixConn, request wire.Message) (wire.Examined, error) {
	call, err := wire.Decode[wire.HookCall](request)
	if err != nil {
		return wire.Examined{}, err
	}
	agent, err := hooks.Lookup(call.Agent)
	if err != nil {
		return wire.Examined{}, err
	}
	hook, err := proc.Peer(socket)
	if err != nil {
		return wire.Examined{}, err
	}
	getenv := func(name string) string { return posix.Getenv(call.Env, name) }
	launchers := config.Launchers(config.Path(getenv), dir.Path)
	host := hooks.Host{Home: getenv("HOME"), StateDir: dir.Path, Script: dir.HookScript(), Env: call.Env, Launchers: launchers}
	report, heard := host.Capture(agent, hooks.Call{Stdin: bytes.NewReader(request.Data), Parent: hook.Parent, At: call.At})
	return wire.Examined{Report: report, Heard: heard}, nil
}
