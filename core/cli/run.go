package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
)

// maxWorkers is well above the cores of any machine.
const maxWorkers = 4096

// executeFlags are the flags of every command that runs something.
type executeFlags struct {
	workers      int
	check, quiet bool
	watch        watchFlags
}

func (f *executeFlags) register(c *cobra.Command) {
	c.Flags().IntVar(&f.workers, "workers", runtime.GOMAXPROCS(0), "use `N` cores; results do not depend on it")
	c.Flags().BoolVar(&f.check, "check", false, "exit with status 3 if an [[expect]] is missed")
	c.Flags().BoolVar(&f.quiet, "quiet", false, "show no progress")
	f.watch.register(c)
	c.PreRunE = func(*cobra.Command, []string) error {
		if f.workers < 1 || f.workers > maxWorkers {
			return fmt.Errorf("--workers %d is out of range; give 1 to %d", f.workers, maxWorkers)
		}
		engine.LimitHeap()
		return nil
	}
}

type runFlags struct {
	scenarioFlags
	executeFlags
	experiment experimentFlags
	out        string
}

// folder makes the run folder: that of --out, or the first free runs/NAME-N.
func (f *runFlags) folder(src scenario.Source) (*record.Folder, error) {
	if f.out != "" {
		return record.Create(f.out)
	}
	return record.CreateNumbered(filepath.Join("runs", stem(src.Name)+"-"))
}

func (a *app) runCommand() *cobra.Command {
	var flags runFlags
	c := &cobra.Command{
		Use:     "run SCENARIO",
		Short:   "Run a scenario, given by its path or by the name of a shipped one",
		Example: "  runner run foraging --seed 3 --set agents.foragers.count=50",
		Args:    takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			src, sc, err := a.load(args[0], &flags.scenarioFlags)
			if err != nil {
				return err
			}
			if several(sc) || flags.experiment.shard.Given() {
				return a.runExperiment(c.Context(), src, sc, &flags)
			}
			return a.execute(c.Context(), sc, &flags.executeFlags,
				func(options engine.Options) (*engine.Run, error) { return engine.New(sc, options) },
				func() (*record.Folder, error) { return flags.folder(src) })
		},
	}
	c.Flags().StringVar(&flags.out, "out", "", "write the run folder to `DIR`, which must be new or empty (default runs/NAME-N)")
	flags.scenarioFlags.register(c)
	flags.executeFlags.register(c)
	flags.experiment.register(c)
	return c
}

// execute carries out one run and shows its results. The folder is asked for once all else is in order.
func (a *app) execute(
	ctx context.Context, sc *scenario.Scenario, flags *executeFlags,
	build func(engine.Options) (*engine.Run, error), open func() (*record.Folder, error),
) (err error) {
	watcher, err := a.startWatching(flags.watch, sc, 1)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, failed(watcher.close(ctx))) }()
	bar := a.newProgress(sc.Steps, "steps", flags.quiet)
	run, err := build(engine.Options{Workers: flags.workers, Monitors: append(watcher.monitors(""), bar), Log: bar.say})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, failed(run.Close())) }()
	folder, err := open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, failed(folder.Close())) }()

	findings, err := run.Execute(ctx, folder)
	if errors.Is(err, engine.ErrInterrupted) {
		return failed(fmt.Errorf("interrupted at step %d; continue with: %s", run.World.Now, a.resumeLine(folder.Dir)))
	} else if err != nil {
		return failed(err)
	}
	if err := drawReport(folder.Dir, a.warn); err != nil {
		return failed(err)
	}
	return a.show(findings, folder.Dir, flags.check)
}
