package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/dashboard"
)

func (a *app) dashboardCommand() *cobra.Command {
	var flags scenarioFlags
	c := &cobra.Command{
		Use:     "dashboard SCENARIO",
		Short:   "Print a Grafana dashboard with a panel for each of a scenario's measures",
		Example: "  runner dashboard foraging > foraging.json",
		Args:    takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			src, sc, err := a.load(args[0], &flags)
			if err != nil {
				return err
			}
			text, err := dashboard.JSON(stem(src.Name), sc)
			if err == nil {
				_, err = fmt.Fprintf(a.out, "%s\n", text)
			}
			return failed(err)
		},
	}
	flags.register(c)
	return c
}
