package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/scenario"
)

// watchFlags are the flags with which runs are watched.
type watchFlags struct{}

func (*watchFlags) register(*cobra.Command) {}

// A watcher serves one command's runs to Prometheus and the browser.
type watcher struct{}

// startWatching is called before anything is written. runs is how many the command will make.
func (a *app) startWatching(_ watchFlags, _ *scenario.Scenario, _ int) (*watcher, error) {
	return &watcher{}, nil
}

// monitors returns the monitors of one run. It may be called from several goroutines.
func (*watcher) monitors(_ string) []engine.Monitor { return nil }

// close lingers, if asked to, and stops serving.
func (*watcher) close(context.Context) error { return nil }

func (a *app) addWatchCommands(root *cobra.Command) { root.AddCommand(a.reportCommand()) }
