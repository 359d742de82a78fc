package cli

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/scenario"
)

func (a *app) validateCommand() *cobra.Command {
	var flags scenarioFlags
	var resolved bool
	c := &cobra.Command{
		Use:   "validate SCENARIO",
		Short: "Check a scenario without running it",
		Args:  takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			src, sc, err := a.load(args[0], &flags)
			switch {
			case err != nil:
				return err
			case resolved:
				_, err := a.out.Write(scenario.Format(sc.Resolved))
				return failed(err)
			case several(sc):
				return a.validateExperiment(c.Context(), src, sc)
			}
			run, err := engine.New(sc, engine.Options{})
			if err != nil {
				return err
			}
			fmt.Fprintf(a.out, "%s is valid: 1 run of %s steps, in about %s of memory\n", src.Name, humanize.Comma(sc.Steps), engine.Bytes(run.World.Memory()))
			return failed(run.Close())
		},
	}
	c.Flags().BoolVar(&resolved, "resolved", false, "print the scenario with every default written out")
	flags.register(c)
	return c
}
