package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/experiment"
	"github.com/biotope/biotope/core/experiment/pool"
	"github.com/biotope/biotope/core/record"
)

func (a *app) poolCommand() *cobra.Command {
	var check bool
	c := &cobra.Command{
		Use:   "pool DIR",
		Short: "Pool those of an experiment's runs that are done, and make no others",
		Args:  takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			return a.hold(args[0], func(folder *record.Folder, s stored) error {
				if s.plan == nil {
					return fmt.Errorf("%s holds one run, so there is nothing to pool", args[0])
				}
				return begun(a.pool(c.Context(), s.plan, folder, check))
			})
		},
	}
	c.Flags().BoolVar(&check, "check", false, "exit with status 3 if an [[expect]] is missed")
	return c
}

// pool joins the runs of a folder that this process alone holds, and shows the results. It is an
// error if any run is not done.
func (a *app) pool(ctx context.Context, plan *experiment.Plan, folder *record.Folder, check bool) error {
	findings, tally, err := pool.Write(ctx, plan, folder)
	if err == nil {
		err = drawReport(folder.Dir, a.warn)
	}
	if err != nil {
		return err
	}
	if tally[record.Done] == plan.Runs() {
		if err := end(folder, record.Done, nil); err != nil {
			return err
		}
		return a.showPooled(findings, plan, folder.Dir, check)
	}
	short := fmt.Errorf("not all runs are done: %s", tally)
	return failed(errors.Join(end(folder, record.Failed, short), a.showPooled(findings, plan, folder.Dir, false),
		fmt.Errorf("%w; see: runner status %s", short, folder.Dir)))
}

// end records in an experiment's manifest how it ended.
func end(folder *record.Folder, status record.Status, cause error) error {
	m, err := record.ReadManifest(folder.Dir)
	if err != nil {
		return err
	}
	return folder.End(m, status, cause)
}
