package statedir

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// TestMain lets the test binary stand in for paneward.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "server":
		serve()
	case "claude":
		fmt.Print(os.Args[1:], os.Getenv(EnvVar))
	default:
		os.Exit(m.Run())
	}
}

// serve tells two callers its pid, unless a file tells it to fail.
func serve() {
	time.AfterFunc(time.Minute, func() { os.Exit(1) })
	d, _ := Resolve(os.Getenv)
	claim, _ := d.Claim()
	defer claim.Release()
	if cause, err := os.ReadFile(filepath.Join(d.Path, "fail")); err == nil {
		claim.Ready(errors.New(string(cause)))
		return
	}
	l, err := d.Listen(ServerSocket)
	claim.Ready(err)
	for range 2 {
		conn, _ := l.Accept()
		fmt.Fprint(conn, os.Getpid())
		_ = conn.Close()
	}
}

func newDir(t *testing.T, name string) Dir {
	d := Dir{Path: filepath.Join(t.TempDir(), name)}
	t.Cleanup(func() { _ = os.RemoveAll(d.sparePath()) })
	if err := d.Create(); err != nil {
		t.Fatal(err)
	}
	return d
}

func TestTheFolderComesFromTheEnvironment(t *testing.T) {
	cwd, _ := os.Getwd()
	for want, env := range map[string]map[string]string{
		"/s":                       {EnvVar: "/s", "XDG_STATE_HOME": "/x", "HOME": "/h"},
		cwd + "/s":                 {EnvVar: "s"},
		"/x/paneward":              {"XDG_STATE_HOME": "/x", "HOME": "/h"},
		"/h/.local/state/paneward": {"XDG_STATE_HOME": "relative", "HOME": "/h"},
		"":                         {},
	} {
		if d, err := Resolve(func(name string) string { return env[name] }); d.Path != want || (err != nil) != (want == "") {
			t.Errorf("%v: got %q, %v", env, d.Path, err)
		}
	}
}

func TestTwoLaunchesShareOneServerDespiteAStaleSocketAndALongPath(t *testing.T) {
	d := newDir(t, strings.Repeat("long", 50))
	stale, err := d.Listen(ServerSocket)
	if err != nil {
		t.Fatal(err)
	}
	_ = stale.bound.Close()
	if _, err := d.Dial(ServerSocket); !errors.Is(err, ErrNotRunning) {
		t.Fatalf("dialling a stale socket: %v", err)
	}
	var pids [2][]byte
	var launches sync.WaitGroup
	for i := range pids {
		launches.Go(func() {
			conn, err := d.Connect(t.Context())
			if err != nil {
				t.Error(err)
				return
			}
			defer conn.Close()
			pids[i], _ = io.ReadAll(conn)
		})
	}
	launches.Wait()
	if len(pids[0]) == 0 || string(pids[0]) != string(pids[1]) {
		t.Errorf("servers = %s", pids)
	}
	for name, want := range map[string]os.FileMode{".": 0o700, string(ServerSocket): 0o600, logName: 0o600} {
		if info, err := os.Stat(filepath.Join(d.Path, name)); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}

func TestAStartUpFailureReachesTheLauncher(t *testing.T) {
	for cause, want := range map[string]string{"the database is newer": "the database is newer", "": "died while starting"} {
		d := newDir(t, "state")
		_ = os.WriteFile(filepath.Join(d.Path, "fail"), []byte(cause), 0o600)
		if _, err := d.Connect(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLocksExcludeUntilReleased(t *testing.T) {
	d := newDir(t, "state")
	claim, _ := d.Claim()
	lock, _ := d.LockWrite()
	_, claimErr := d.Claim()
	_, writeErr := d.TryLockWrite()
	if !errors.Is(claimErr, ErrLocked) || !errors.Is(writeErr, ErrLocked) {
		t.Errorf("while held: %v, %v", claimErr, writeErr)
	}
	claim.Release()
	lock.Release()
	_, claimErr = d.Claim()
	_, writeErr = d.TryLockWrite()
	if claimErr != nil || writeErr != nil {
		t.Errorf("when released: %v, %v", claimErr, writeErr)
	}
}

func TestAFolderThatTakesNoWritesStillHasLocksSocketsAndALog(t *testing.T) {
	// Folders in the files' places stop root too, as permissions would not.
	d := newDir(t, "state")
	for _, name := range []string{"write.lock", string(ServerSocket), logName} {
		_ = os.MkdirAll(filepath.Join(d.Path, name, "occupied"), 0o700)
	}
	if _, err := d.TryLockWrite(); err != nil {
		t.Error(err)
	}
	for range 2 {
		conn, err := d.Connect(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		_ = conn.Close()
	}
	d.Logger().Info("still here")
	if log, _ := os.ReadFile(d.LogPath()); !strings.Contains(string(log), "still here") {
		t.Errorf("log = %q", log)
	}
	_ = os.Chmod(d.sparePath(), 0o777)
	if _, err := d.TryLockWrite(); err == nil {
		t.Error("a spare folder open to all was trusted")
	}
}

func TestTheLogIsBounded(t *testing.T) {
	d := newDir(t, "state")
	log := d.Logger()
	for range 50 {
		log.Info(strings.Repeat("x", logLimit/10))
	}
	for _, path := range []string{d.LogPath(), d.LogPath() + ".1"} {
		if info, err := os.Stat(path); err != nil || info.Size() > logLimit*12/10 {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
}

func TestTheHookScriptOutlivesTheBinary(t *testing.T) {
	d := newDir(t, "it's a $folder")
	if err := errors.Join(d.Install(), d.Keep(), d.Install(), d.Keep()); err != nil {
		t.Fatal(err)
	}
	expect := func(when, want string) {
		t.Helper()
		cmd := exec.Command(d.HookScript(), "claude")
		cmd.Env, cmd.Stdin = []string{"PATH=" + filepath.Dir(d.HookScript())}, strings.NewReader("{}")
		if out, err := cmd.CombinedOutput(); err != nil || string(out) != want {
			t.Errorf("%s: %q, %v", when, out, err)
		}
	}
	expect("installed", "[hook claude]"+d.Path)
	if err := d.install("/moved/paneward"); err != nil {
		t.Fatal(err)
	}
	expect("moved", "[hook claude]"+d.Path)
	_ = os.Remove(d.kept())
	expect("no binary at all", "")
}
