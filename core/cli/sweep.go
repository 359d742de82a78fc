package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/scenario"
)

// experimentFlags are the flags of `run` that only concern several runs.
type experimentFlags struct{}

func (*experimentFlags) register(*cobra.Command) {}

var errOneRun = errors.New("this runner makes one run at a time")

// runExperiment is `run` for a scenario with replicates or a sweep.
func (a *app) runExperiment(context.Context, scenario.Source, *scenario.Scenario, *runFlags) error {
	return errOneRun
}

// validateExperiment is `validate` for a scenario with replicates or a sweep.
func (a *app) validateExperiment(scenario.Source, *scenario.Scenario) error { return errOneRun }

func (a *app) addExperimentCommands(*cobra.Command) {}
