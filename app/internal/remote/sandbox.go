package remote

import (
	"errors"
	"io"
	"time"

	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/app/wire"
)

// Examine has the server make the report of a hook that cannot look at processes itself.
func (s Server) Examine(call wire.HookCall, payload []byte) (wire.Examined, error) {
	socket, err := s.dir.Dial(statedir.ServerSocket)
	if err != nil {
		return wire.Examined{}, err
	}
	defer time.AfterFunc(time.Until(call.At.Add(hookPatience)), func() { _ = socket.Close() }).Stop()
	request := wire.Encode(wire.KindExamine, call)
	request.Data = payload
	reply, err := roundTrip(socket, request, io.Discard)
	if err != nil || reply.Kind != wire.KindExamine { // an older server refuses it
		return wire.Examined{}, errors.Join(err, errNotTaken)
	}
	return wire.Decode[wire.Examined](reply)
}
