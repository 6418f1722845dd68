package cli

import (
	"os"
	"runtime/debug"
	"time"

	"github.com/paneward/paneward/app/config"
	"github.com/paneward/paneward/app/internal/search"
	"github.com/paneward/paneward/app/internal/standby"
)

// search asks the standby or, failing that, does the work and leaves a standby for the next time.
func (e *env) search(typed string, r search.Request, noWait bool) ([]foundSession, error) {
	debug.SetGCPercent(800) // the command is over in a moment, of which collecting would take a fifth
	setup, shareable := e.searchSetup()
	if shareable {
		question := standby.Question{Query: typed, Agent: r.Agent, Dir: r.Dir, Limit: r.Limit, Setup: setup}
		if answer, ok := standby.Ask[foundSession](e.searchPlace(), question); ok {
			printNotices(answer.Problems)
			return answer.Rows, nil
		}
	}
	own := ownSearch{env: e, request: r, noWait: noWait}
	found, err := own.run()
	if shareable && standby.Worthwhile(own.size) && e.dir.Create() == nil { // its log goes there
		_ = e.dir.Detach(e.dir.Self(), standby.Command, nil) // without it the next search only takes longer
	}
	return found, err
}

func (e *env) searchSetup() (standby.Setup, bool) {
	return standby.SetupOf(e.bareHost(), e.build(), config.AgentsFolder(config.Path(os.Getenv)))
}

func runStandby(e *env, _ []string) error {
	setup, _ := e.searchSetup()
	return standby.Standby[foundSession]{Place: e.searchPlace(), Setup: setup, Stay: 10 * time.Minute, Rows: withStates}.Serve()
}
