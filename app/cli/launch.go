package cli

import (
	"errors"

	"github.com/paneward/paneward/app/client"
	"github.com/paneward/paneward/app/keeper"
	"github.com/paneward/paneward/app/server"
)

// launchStep recognises the three processes of a launch. The user waits for them all, so they are spared the tree of commands.
func launchStep(args []string) func(*env, []string) error {
	switch {
	case len(args) == 0:
		return attach
	case len(args) == 1 && args[0] == "server":
		return runServer
	case len(args) == 1 && args[0] == "keeper":
		return runKeeper
	}
	return nil
}

func attach(e *env, _ []string) error {
	err := client.Run(client.Options{Dir: e.dir.WithKeeper(), Build: e.build()})
	if goodbye := (*client.ExitError)(nil); errors.As(err, &goodbye) {
		return exit{goodbye.Code, err}
	}
	return err
}

func runServer(e *env, _ []string) error {
	if err := e.dir.Create(); err != nil {
		return err
	}
	return server.Run(e.dir, e.bareHost(), e.build())
}

func runKeeper(e *env, _ []string) error { return keeper.Run(e.dir) }
