package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/app/internal/remote"
	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/statedir"
	"github.com/paneward/paneward/journal"
	"github.com/paneward/paneward/snapshot"
	"github.com/paneward/paneward/ui/theme"
)

// verdict is how one check went. Only a failure makes doctor exit 1.
type verdict string

const (
	fine    verdict = "ok"
	warning verdict = "warning"
	failure verdict = "failed"
)

type check struct {
	Name   string  `json:"name"`
	Status verdict `json:"status"`
	Detail string  `json:"detail"`
	Remedy string  `json:"remedy,omitempty"`
}

func (c check) failed() bool { return c.Status == failure }

// diagnosis is what `doctor --json` prints. The pids are 0 when no server runs.
type diagnosis struct {
	ServerPID int     `json:"server_pid"`
	KeeperPID int     `json:"keeper_pid"`
	StateDir  string  `json:"state_dir"`
	Log       string  `json:"log"`
	Checks    []check `json:"checks"`
}

func (d *diagnosis) add(name string, status verdict, detail, remedy string) {
	d.Checks = append(d.Checks, check{name, status, detail, remedy})
}

func doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := command("doctor [PANE] [--json]", "Check the store, the server, the config, the kept transcripts and each agent's protection", cobra.MaximumNArgs(1), func(e *env, args []string) error {
		d := &diagnosis{StateDir: e.dir.Path, Log: e.dir.LogPath()}
		if len(args) == 0 {
			e.checkAll(d)
		} else if err := e.checkPane(d, args[0]); err != nil {
			return err
		}
		err := e.printDiagnosis(d, asJSON)
		if err == nil && slices.ContainsFunc(d.Checks, check.failed) {
			return exit{code: 1}
		}
		return err
	})
	cmd.Long = cmd.Short + ".\nWith a PANE, it says of each program there why that is or is not taken for an agent."
	return jsonFlag(completing(cmd, anyPane), &asJSON)
}

func (e *env) checkAll(d *diagnosis) {
	e.checkStore(d)
	e.checkFolder(d)
	e.checkServer(d)
	if d.ServerPID != 0 {
		e.checkRunning(d)
	}
	e.checkLogin(d)
	settings, err := config.Load(config.Path(os.Getenv))
	if err != nil {
		d.add("config", failure, err.Error(), "mend the file; until then a new server uses the defaults")
	}
	e.checkTranscripts(d, !settings.NoKeptTranscripts)
	e.checkAgents(d)
}

func (e *env) printDiagnosis(d *diagnosis, asJSON bool) error {
	if asJSON {
		return printJSON(e, d)
	}
	var rows [][]string
	for _, c := range d.Checks {
		rows = append(rows, []string{c.Name, string(c.Status), c.Detail})
		if c.Remedy != "" {
			rows = append(rows, []string{"", "", "remedy: " + c.Remedy})
		}
	}
	return e.printTable("CHECK STATUS DETAIL", rows)
}

func (e *env) checkStore(d *diagnosis) {
	path := theme.ShortPath(e.dir.Database(), e.home)
	store, err := journal.OpenReadOnly(e.dir.Path)
	if err == nil {
		defer store.Close()
		err = store.Check()
	}
	switch {
	case errors.Is(err, journal.ErrDamaged):
		d.add("store", failure, err.Error(), "run `paneward`, or `paneward restart` if it runs: it sets the file aside and continues from the backup")
		return
	case errors.Is(err, journal.ErrNewer):
		d.add("store", failure, err.Error(), "install the newer paneward again")
		return
	case err != nil:
		d.add("store", failure, err.Error(), "check the permissions of "+path+" and the free space on its disk")
		return
	}
	switch saved, at, err := snapshot.NewStore(store).Current(); {
	case errors.Is(err, snapshot.ErrNotFound):
		d.add("store", fine, path+" holds no layout yet", "")
		d.add("last save", fine, "none yet", "")
	case err != nil:
		d.add("store", fine, path+" passes its integrity check", "")
		d.add("last save", failure, err.Error(), "run `paneward`: it falls back to the newest usable snapshot")
	default:
		d.add("store", fine, path+" passes its integrity check", "")
		d.add("last save", fine, theme.Age(time.Now(), at)+", "+theme.Count(len(saved.Panes), "pane"), "")
		if at := store.BackupTime(); at.IsZero() {
			d.add("backup", warning, "none yet", "leave paneward running for a few seconds")
		} else {
			d.add("backup", fine, theme.Age(time.Now(), at), "")
		}
	}
}

const makeRoom = "free some space or make the state folder writable; saving resumes by itself"

func (e *env) checkFolder(d *diagnosis) {
	if err := e.dir.TryWriting(); err != nil {
		d.add("disk", failure, "nothing can be saved: "+err.Error(), makeRoom)
	}
	if names := journal.SetAside(e.dir.Path); len(names) > 0 {
		d.add("damage", warning, "set aside earlier: "+strings.Join(names, ", "),
			"once you miss nothing, remove them from "+theme.ShortPath(e.dir.Path, e.home))
	}
}

func (e *env) checkServer(d *diagnosis) {
	server, err := e.server.Status(5 * time.Second)
	d.ServerPID, d.KeeperPID = server.PID, server.KeeperPID
	running := fmt.Sprintf("pid %d, started %s", server.PID, theme.Age(time.Now(), server.Started))
	switch {
	case errors.Is(err, keeper.ErrGaveUp):
		d.add("server", failure, "keeps crashing, and is no longer restarted; the panes still run", "read "+d.Log+", then run `paneward` to try again")
	case errors.Is(err, statedir.ErrNotRunning):
		d.add("server", fine, "not running", "")
	case errors.Is(err, remote.ErrSilent), errors.Is(err, statedir.ErrNoSocket):
		d.add("server", failure, err.Error(), "see "+d.Log)
	case err != nil:
		d.add("server", failure, "does not answer: "+err.Error(), "see "+d.Log)
	case server.Trouble != "":
		d.add("server", failure, running+", cannot save: "+server.Trouble, makeRoom)
	case e.build().NewerThan(server.Build):
		d.add("server", warning, running+", older than this binary", "run `paneward restart`; the panes keep running")
	default:
		d.add("server", fine, running, "")
	}
}
