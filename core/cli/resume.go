package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/experiment"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
)

// extension is the ways in which a folder's scenario may grow without spoiling what is done.
type extension struct {
	steps, replicates string
	sweep             []string
}

func (e *extension) register(c *cobra.Command) {
	c.Flags().StringVar(&e.steps, "steps", "", "go on until step `N`, counted from the very start")
	c.Flags().StringVar(&e.replicates, "replicates", "", "make `N` runs of each condition in all")
	c.Flags().StringArrayVar(&e.sweep, "sweep", nil, "give a key of [sweep] more values, as `KEY=VALUES`; may be repeated")
}

func (e *extension) given() bool { return e.steps != "" || e.replicates != "" || len(e.sweep) > 0 }

func (e *extension) apply(src scenario.Source) (_ scenario.Source, err error) {
	flags := scenarioFlags{replicates: e.replicates}
	if e.steps != "" {
		flags.sets = []string{"steps=" + e.steps}
	}
	src, err = flags.apply(src)
	for i := 0; i < len(e.sweep) && err == nil; i++ {
		src, err = experiment.WithValues(src, e.sweep[i])
	}
	return src, err
}

func (a *app) resumeCommand() *cobra.Command {
	var flags runFlags
	var more extension
	c := &cobra.Command{
		Use:   "resume DIR",
		Short: "Continue a run or an experiment, or extend a finished one",
		Long: "Resume continues from the last checkpoints, and ends with the tables of an unbroken run.\n" +
			"In an experiment it leaves the runs that are done, and tries those that failed again.",
		Example: "  runner resume runs/foraging-1\n  runner resume runs/foraging-1 --steps 3e6 --replicates 20\n" +
			"  runner resume runs/food-1 --sweep 'environment.density=[0.1, 0.4, 0.7, 0.9]'",
		Args: takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			if !flags.experiment.shard.Given() {
				return a.resume(c.Context(), args[0], &more, &flags)
			} else if more.given() {
				return errors.New("a shard cannot extend an experiment; do that first, with: runner resume DIR --prepare")
			}
			plan, err := a.storedPlan(args[0])
			if err != nil {
				return err
			}
			return a.conduct(c.Context(), plan, args[0], &flags, func() (*record.Folder, error) { return plan.Join(c.Context(), args[0], flags.workers) })
		},
	}
	more.register(c)
	c.Flags().BoolVar(&flags.experiment.prepare, "prepare", false, "only record an experiment's extension, for shards or runner submit to carry out")
	flags.executeFlags.register(c)
	flags.experiment.register(c)
	return c
}

// stored is what a folder says of itself.
type stored struct {
	manifest *record.Manifest
	src      scenario.Source
	sc       *scenario.Scenario
	plan     *experiment.Plan // nil for one run
}

func readManifest(dir string) (*record.Manifest, error) {
	m, err := record.ReadManifest(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not the folder of a run: it has no %s", dir, record.ManifestFile)
	}
	return m, err
}

func (a *app) readStored(dir string) (s stored, err error) {
	if s.manifest, err = readManifest(dir); err != nil {
		return s, err
	}
	if s.src, err = s.manifest.Source(dir); err != nil {
		return s, err
	}
	if s.sc, err = scenario.Resolve(s.src, a.catalog()); err != nil || s.manifest.Experiment == nil {
		return s, err
	}
	if s.plan, err = experiment.New(s.src, s.sc); err != nil {
		return s, err
	}
	s.plan.AnalysisOnly = s.manifest.Experiment.AnalysisOnly
	if edits := record.Edits(s.manifest.Scenario.Get("sweep"), s.plan.Tree.Get("sweep")); len(edits) > 0 {
		return s, fmt.Errorf("%s of %s was edited after the experiment began; undo that, and add designs with --sweep designs=FILE",
			s.manifest.Scenario.Get("sweep", "designs").Text, dir)
	}
	return s, nil
}

func (a *app) storedPlan(dir string) (*experiment.Plan, error) {
	s, err := a.readStored(dir)
	if err == nil && s.plan == nil {
		err = fmt.Errorf("%s holds one run, not an experiment", dir)
	}
	return s.plan, err
}

// hold takes a folder before reading it, so that what is read stays true.
func (a *app) hold(dir string, work func(*record.Folder, stored) error) (err error) {
	if _, err := readManifest(dir); err != nil {
		return err
	}
	folder, err := record.Open(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, failed(folder.Close())) }()
	s, err := a.readStored(dir)
	if err != nil {
		return err
	}
	folder.Parquet = s.sc.Output.Format == "parquet"
	return work(folder, s)
}

func (a *app) resume(ctx context.Context, dir string, more *extension, flags *runFlags) error {
	return a.hold(dir, func(folder *record.Folder, s stored) error {
		src, err := more.apply(s.src)
		if err != nil {
			return err
		}
		sc, err := scenario.Resolve(src, a.catalog())
		switch {
		case err != nil:
			return err
		case sc.Steps < s.sc.Steps:
			return fmt.Errorf("--steps %d is fewer than the %d that %s has; steps counts from the very start", sc.Steps, s.sc.Steps, dir)
		case s.plan != nil || several(sc) || flags.experiment.prepare:
			return a.resumeExperiment(ctx, folder, s, src, sc, flags)
		case s.manifest.Status != record.Done || sc.Steps > s.sc.Steps:
			return a.execute(ctx, sc, &flags.executeFlags,
				func(options engine.Options) (*engine.Run, error) {
					run, err := engine.Resume(sc, dir, options)
					if err == nil && run.World.Now == 0 && s.manifest.Step > 0 {
						options.Log(dir + " has no checkpoint, so it starts over")
					}
					return run, err
				},
				func() (*record.Folder, error) { return folder, nil })
		}
		fmt.Fprintf(a.log, "%s is already done; --steps or --replicates extends it\n", dir)
		findings, err := record.ReadFindings(dir)
		if err == nil {
			err = writeReport(dir) // a kill may have come just before it
		}
		if err != nil {
			return failed(err)
		}
		return a.show(findings, dir, flags.check)
	})
}

func (a *app) resumeExperiment(ctx context.Context, folder *record.Folder, s stored, src scenario.Source, sc *scenario.Scenario, flags *runFlags) error {
	plan, err := experiment.New(src, sc)
	if err != nil {
		return err
	}
	if s.plan != nil {
		plan.AnalysisOnly = s.plan.AnalysisOnly
		if err := plan.Covers(s.plan); err != nil {
			return err
		} else if sc.Steps != s.sc.Steps && slices.ContainsFunc(plan.Factors, func(f experiment.Factor) bool { return f.Path == "steps" }) {
			return errors.New("steps is swept, so --steps would do nothing; add values with --sweep 'steps=[…]'")
		}
	}
	if s.plan == nil || len(record.Edits(s.plan.Tree, plan.Tree)) > 0 {
		if _, err := plan.Check(ctx); err != nil {
			return err
		}
	}
	begin := func() (*record.Folder, error) {
		if s.plan == nil { // the one run becomes replicate 1
			if err := folder.Nest(experiment.RunsDir + "/" + plan.Name(0)); err != nil {
				return nil, failed(err)
			}
		}
		return folder, failed(plan.Begin(folder, s.manifest, flags.workers))
	}
	if flags.experiment.prepare {
		_, err := begin()
		return err
	}
	return a.conduct(ctx, plan, folder.Dir, flags, begin)
}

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
