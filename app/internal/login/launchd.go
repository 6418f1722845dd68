package login

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/paneward/paneward/app/wire"
)

// A job of launchd's inherits nothing, and what its file says is on disk. So the job
// is only a relay: it fetches an environment and a descriptor over a socket, starts
// the keeper with them, and ends.

// RelayCommand is the hidden command that the job runs, with the socket as its argument.
const RelayCommand = "relay"

const (
	kindStart   wire.Kind = "start"   // to the relay: the environment, with the descriptor as File
	kindStarted wire.Kind = "started" // from it: why the keeper did not start, or an empty string
)

const jobFormat = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>%s</string>
<key>ProgramArguments</key><array><string>%s</string><string>` + RelayCommand + `</string><string>%s</string></array>
<key>LimitLoadToSessionType</key><array><string>Aqua</string><string>Background</string></array>
<key>ProcessType</key><string>Interactive</string>
<key>AbandonProcessGroup</key><true/>
<key>RunAtLoad</key><true/>
</dict></plist>
`

// Passing reports whether a keeper had better not stay in this session: one
// over ssh ends with its connection. The desktop's is the best that there is.
func (s Session) Passing() bool { return s != "" && s != Desktop }

// StartInUserDomain has launchd run binary as a Relay: on the user's desktop if they are
// logged in there, and else in the domain that all their logins share. If it
// reports that nothing was started, file is still the caller's to use.
func StartInUserDomain(binary string, env []string, file *os.File) (started bool, err error) {
	folder, err := os.MkdirTemp("/tmp", "paneward-") // TMPDIR is too long for a socket there
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(folder)
	label, socket, job := "paneward.keeper."+rand.Text(), filepath.Join(folder, "relay.sock"), filepath.Join(folder, "job.plist")
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: socket})
	if err != nil {
		return false, err
	}
	defer listener.Close()
	err = os.WriteFile(job, fmt.Appendf(nil, jobFormat, label, xmlText(binary), xmlText(socket)), 0o600)
	if err != nil {
		return false, err
	}
	domain, err := bootstrap(env, job)
	if err != nil {
		return false, err
	}
	started, err = handOver(listener, env, file)
	_, removeErr := ask(env, "launchctl", "bootout", domain+"/"+label)
	return started, errors.Join(err, removeErr)
}

func bootstrap(env []string, job string) (domain string, err error) {
	for _, kind := range []string{"gui/", "user/"} {
		domain = kind + strconv.Itoa(os.Getuid())
		_, refusal := ask(env, "launchctl", "bootstrap", domain, job)
		if refusal == nil {
			return domain, nil
		}
		err = errors.Join(err, refusal)
	}
	return "", err
}

func handOver(listener *net.UnixListener, env []string, file *os.File) (started bool, err error) {
	_ = listener.SetDeadline(time.Now().Add(patience))
	socket, err := listener.AcceptUnix()
	if err != nil {
		return false, fmt.Errorf("launchd did not run the job: %w", err)
	}
	conn := wire.NewConn(socket)
	defer conn.Close()
	request := wire.Encode(kindStart, wire.Verbatim(env))
	request.File = file
	if err := conn.Send(request); err != nil {
		return false, err
	}
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	reply, err := conn.Receive()
	if err != nil { // it may have started one, and two must not share the descriptor
		return true, fmt.Errorf("launchd's job did not answer: %w", err)
	}
	if why, _ := wire.Decode[string](reply); why != "" {
		return false, errors.New(why)
	}
	return true, nil
}

// Relay is the job's side. It takes on the environment that it is sent, and calls start with the descriptor.
func Relay(socket string, start func(*os.File) error) error {
	unix, err := net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: socket})
	if err != nil {
		return fmt.Errorf("only launchd runs the relay; run paneward without arguments (%w)", err)
	}
	conn := wire.NewConn(unix)
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	request, err := conn.Receive()
	if err != nil {
		return err
	}
	env, err := wire.Decode[wire.Verbatim](request)
	if err == nil {
		os.Clearenv()
		for _, entry := range env {
			name, value, _ := strings.Cut(entry, "=")
			_ = os.Setenv(name, value) // an entry with no name is of no use to anyone
		}
		err = start(request.File)
	}
	why := ""
	if err != nil {
		why = err.Error()
	}
	return errors.Join(err, conn.Send(wire.Encode(kindStarted, why)))
}

func xmlText(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;").Replace(text)
}
