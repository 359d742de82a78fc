package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/experiment"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
)

// Among more than fewRuns, a run gets a report of its own only if it took much longer than drawing one.
const (
	fewRuns       = 10
	worthAPicture = 5 * time.Second
)

// experimentFlags are the flags that only concern several runs.
type experimentFlags struct {
	shard               experiment.Shard
	allReports, prepare bool
}

func (f *experimentFlags) register(c *cobra.Command) {
	c.Flags().Var(&f.shard, "shard", "make only every Nth run, from the Ith, in a folder shared with the other shards")
	c.Flags().BoolVar(&f.allReports, "all-reports", false, "draw a report for each run of an experiment, however short")
}

func (a *app) addExperimentCommands(root *cobra.Command) {
	root.AddCommand(a.resumeCommand(), a.poolCommand(), a.statusCommand(), a.submitCommand())
}

// checkedPlan reads a scenario's sweep and checks every condition.
func checkedPlan(ctx context.Context, src scenario.Source, sc *scenario.Scenario) (*experiment.Plan, experiment.Size, error) {
	plan, err := experiment.New(src, sc)
	if err != nil {
		return nil, experiment.Size{}, err
	}
	size, err := plan.Check(ctx)
	return plan, size, err
}

// validateExperiment is `validate` for a scenario with replicates or a sweep.
func (a *app) validateExperiment(ctx context.Context, src scenario.Source, sc *scenario.Scenario) error {
	plan, size, err := checkedPlan(ctx, src, sc)
	if err != nil {
		return err
	}
	runs := count(plan.Runs(), "run")
	if len(plan.Factors) > 0 {
		runs += fmt.Sprintf(" (%s × %s)", count(plan.Conditions, "condition"), count(sc.Replicates, "replicate"))
	}
	atOnce := min(plan.Runs(), experiment.AtOnce(runtime.GOMAXPROCS(0), size.Memory))
	fmt.Fprintf(a.out, "%s is valid: %s of %s steps in all, in about %s of memory a run, %d at a time here\n",
		src.Name, runs, humanize.Commaf(size.Steps), engine.Bytes(size.Memory), atOnce)
	return nil
}

func count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

// runExperiment is `run` for a scenario with replicates or a sweep.
func (a *app) runExperiment(ctx context.Context, src scenario.Source, sc *scenario.Scenario, flags *runFlags) error {
	plan, err := experiment.New(src, sc)
	if err != nil {
		return err
	}
	if !flags.experiment.shard.Given() {
		return a.start(ctx, plan, flags, func() (*record.Folder, error) { return flags.folder(src) })
	} else if flags.out == "" {
		return errors.New("--shard needs --out, with the same folder for every shard")
	}
	// Of many shards, only those that find no folder need to check the conditions.
	if _, err := record.ReadManifest(flags.out); errors.Is(err, fs.ErrNotExist) {
		if _, err := plan.Check(ctx); err != nil {
			return err
		}
	}
	return a.conduct(ctx, plan, flags.out, flags, func() (*record.Folder, error) { return plan.Join(ctx, flags.out, flags.workers) })
}

// start checks a plan, and carries it out in a new folder.
func (a *app) start(ctx context.Context, plan *experiment.Plan, flags *runFlags, create func() (*record.Folder, error)) error {
	if _, err := plan.Check(ctx); err != nil {
		return err
	}
	return a.conduct(ctx, plan, "", flags, func() (*record.Folder, error) {
		folder, err := create()
		if err != nil {
			return nil, err
		}
		if err := plan.Begin(folder, &record.Manifest{}, flags.workers); err != nil {
			return nil, failed(errors.Join(err, folder.Close()))
		}
		return folder, nil
	})
}

// conduct makes the runs that an experiment's folder lacks, and pools them. A shard pools only if it
// is the last to end. dir is empty if open is to make a new folder.
func (a *app) conduct(
	ctx context.Context, plan *experiment.Plan, dir string, flags *runFlags, open func() (*record.Folder, error),
) (err error) {
	shard := flags.experiment.shard
	batch, err := plan.Batch(dir, shard, flags.workers)
	if err != nil {
		return err
	}
	watcher, err := a.startWatching(flags.watch, plan.Base, len(batch.Pending))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, failed(watcher.close(ctx))) }()
	folder, err := open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, failed(folder.Close())) }()
	bar, stop := a.follow(batch, flags.quiet)
	failures, err := batch.Execute(ctx, folder.Dir, experiment.Options{
		Monitors: watcher.monitors, Unstarted: watcher.failedToStart, Log: bar.say,
		Finished: func(dir string, took time.Duration) error {
			if flags.experiment.allReports || plan.Runs() <= fewRuns || took >= worthAPicture {
				return drawReport(dir, bar.say)
			}
			return nil
		},
	})
	stop()
	switch {
	case err != nil:
	case !shard.Given():
		err = a.pool(ctx, plan, folder, flags.check)
	default:
		err = a.leave(ctx, plan, folder, flags.check)
	}
	if _, judged := errors.AsType[exitError](err); err != nil && !judged && ctx.Err() != nil {
		_, ended := batch.Progress()
		err = fmt.Errorf("interrupted after %d of %d runs; continue with: %s", ended, batch.Runs, a.resumeLine(folder.Dir))
		if !shard.Given() {
			err = errors.Join(err, end(folder, record.Interrupted, nil))
		}
	} else if err == nil && failures > 0 {
		err = fmt.Errorf("%d of this shard's %d runs failed; see: runner status %s", failures, batch.Runs, folder.Dir)
	}
	return begun(err)
}

// begun is failed, for an error that may already have a status.
func begun(err error) error {
	if _, judged := errors.AsType[exitError](err); judged {
		return err
	}
	return failed(err)
}

// leave ends a shard, and pools if all the others have ended.
func (a *app) leave(ctx context.Context, plan *experiment.Plan, folder *record.Folder, check bool) error {
	pooled := false
	err := folder.Leave(ctx, func() (err error) {
		if pooled, err = plan.Ended(folder.Dir); !pooled {
			return err
		}
		return a.pool(ctx, plan, folder, check)
	})
	if err == nil && !pooled {
		fmt.Fprintf(a.out, "This shard has ended. The last to end pools the runs in %s.\n", folder.Dir)
	}
	return err
}
