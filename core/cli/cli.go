// Package cli is the runner's commands. A program of one's own gets them all from Main:
//
//	func main() { cli.Main(append(plugins.All(), myBrain)...) }
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/vec"
)

// The exit statuses.
const (
	exitFailed = 1 // the run failed, or was interrupted
	exitUsage  = 2 // bad usage or scenario; nothing has run
	exitMissed = 3 // an expectation failed under --check
)

// An exitError is an error with a status other than exitUsage.
type exitError struct {
	error
	status int
}

func (e exitError) Unwrap() error { return e.error }

// failed marks an error as coming from work that had begun.
func failed(err error) error {
	if err == nil {
		return nil
	}
	return exitError{err, exitFailed}
}

// An app is what the commands share.
type app struct {
	linked []sdk.Plugin
	out    io.Writer // results
	log    io.Writer // progress and warnings
	catalogState
}

// warn prints a line that is no result.
func (a *app) warn(line string) { fmt.Fprintln(a.log, line) }

// Main runs the command line with some linked plugins, and exits.
func Main(plugins ...sdk.Plugin) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal stops the run in order. A second kills it.
	context.AfterFunc(ctx, stop)
	os.Exit(Run(ctx, os.Args[1:], os.Stdout, os.Stderr, plugins...))
}

// Run runs one command line, and returns its exit status.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer, plugins ...sdk.Plugin) int {
	a := &app{linked: plugins, out: stdout, log: stderr}
	root := &cobra.Command{
		Use:               "runner",
		Short:             "Run agent simulations from TOML scenarios",
		Example:           "  runner scenarios\n  runner run foraging",
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return vec.Check() },
	}
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.AddCommand(a.runCommand(), a.validateCommand(), a.analyzeCommand(), a.scenariosCommand(), a.pluginsCommand(), a.schemaCommand(), a.versionCommand())
	a.addPluginCommands(root)
	a.addWatchCommands(root)
	a.addExperimentCommands(root)
	err := root.ExecuteContext(ctx)
	a.closeCatalog()
	if err == nil {
		return 0
	}
	fmt.Fprintln(stderr, err)
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.status
	}
	return exitUsage
}

// takes checks the number of a command's arguments, and shows its usage if that is wrong.
func takes(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s\nsee %s --help", c.UseLine(), c.CommandPath())
		}
		return nil
	}
}
