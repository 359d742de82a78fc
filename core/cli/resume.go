package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	flags := scenarioFlags{steps: e.steps, replicates: e.replicates}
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

// resumeLine returns the command that continues a folder, with the plugins that this one has.
func (a *app) resumeLine(dir string) string {
	words := []string{"runner", "resume", dir}
	for _, folder := range a.pluginDirs {
		words = append(words, "--plugin-dir", folder)
	}
	for i, word := range words {
		if strings.ContainsAny(word, " '()&;") {
			words[i] = `"` + word + `"` // as every shell reads it
		}
	}
	return strings.Join(words, " ")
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
			err = drawReport(dir, a.warn) // a kill may have come just before it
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
