// Command runfailure judges the agent runs in trace files, replays them to a collector, and asks one about a run.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/runfailure/runfailure/internal/show/render"
)

// version is set by the Makefile.
var version = "dev"

// Exit codes besides 0.
const (
	exitFailed   = 1
	exitBadInput = 2
	// exitNoAnswer is gate's for any error, since a coding agent takes 2 from a hook for an order to go on.
	exitNoAnswer = 3
)

// errRunsFailed needs no message: the verdicts have been printed.
var errRunsFailed = errors.New("a run matches --fail-on")

// deliveryError blames the endpoint, not the input.
type deliveryError struct{ error }

func main() {
	root := &cobra.Command{
		Use:           "runfailure",
		Short:         "Say what failed in each AI agent run, and whether it was redone",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	root.AddCommand(newCheckCommand(), newServeCommand(), newReplayCommand(), newGateCommand())
	os.Exit(exitCode(root.ExecuteC()))
}

func exitCode(command *cobra.Command, err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errRunsFailed):
		return exitFailed
	}
	warnOf(err)
	if command.Name() == gateCommand {
		return exitNoAnswer
	}
	if _, ok := errors.AsType[deliveryError](err); ok {
		return exitFailed
	}
	return exitBadInput
}

func warnOf(err error) {
	for line := range strings.Lines(err.Error()) {
		if line = strings.TrimSpace(line); line != "" {
			warn(line)
		}
	}
}

// warn is the only way to standard error, since a message may quote a file or a server.
func warn(message string) { fmt.Fprintln(os.Stderr, "runfailure: "+render.Escape(message)) }
