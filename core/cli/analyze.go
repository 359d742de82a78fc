package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/experiment"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk/param"
)

func (a *app) analyzeCommand() *cobra.Command {
	var flags runFlags
	c := &cobra.Command{
		Use:   "analyze DIR [SCENARIO]",
		Short: "Run analyses on a finished run, without running it again",
		Long: "Analyze runs the [analysis] and [[expect]] of SCENARIO, or else those of the run itself, on the run's last\n" +
			"checkpoint. The results go to a new folder, DIR/analyses/N, and nothing else in DIR changes.\n" +
			"If DIR holds an experiment, each of its runs is analysed, and the results are pooled.",
		Example: "  runner analyze runs/foraging-1 lesions\n  runner analyze runs/foraging-1 --set analysis.pil.top=3",
		Args:    takes(1, 2),
		RunE: func(c *cobra.Command, args []string) error {
			m, err := readManifest(args[0])
			if err != nil {
				return err
			}
			src, err := analysisSource(args[0], m, args[1:])
			if err != nil {
				return err
			}
			steps := src.Tree.Get("steps").String()
			if src, err = flags.apply(src); err != nil {
				return err
			} else if src.Tree.Get("steps").String() != steps {
				return fmt.Errorf("analyze takes no further step; extend the run first, with: %s --steps N", a.resumeLine(args[0]))
			}
			sc, err := scenario.Resolve(src, a.catalog())
			if err != nil {
				return err
			} else if len(sc.Analyses) == 0 {
				return errors.New("there is no analysis to run; name a scenario that has an [analysis.NAME]")
			}
			create := func() (*record.Folder, error) {
				if flags.out != "" {
					return record.Create(flags.out)
				}
				return record.CreateNumbered(filepath.Join(args[0], record.AnalysesDir) + string(filepath.Separator))
			}
			if m.Experiment == nil {
				return a.execute(c.Context(), sc, &flags.executeFlags,
					func(options engine.Options) (*engine.Run, error) { return engine.New(sc, options) }, create)
			}
			plan, err := experiment.New(src, sc)
			if err != nil {
				return err
			}
			plan.AnalysisOnly = true
			return a.start(c.Context(), plan, &flags, create)
		},
	}
	c.Flags().StringVar(&flags.out, "out", "", "write the results to `DIR`, which must be new or empty")
	c.Flags().StringArrayVar(&flags.sets, "set", nil, "change a setting, as `KEY=VALUE` with a dotted key; may be repeated")
	flags.executeFlags.register(c)
	return c
}

// analysisSource returns the scenario of a branch from a run that takes no further step, with the
// analyses of another scenario if one is named.
func analysisSource(dir string, m *record.Manifest, other []string) (src scenario.Source, err error) {
	flags := scenarioFlags{from: dir, sets: []string{"output.final_checkpoint=false", "output.scenes=0"}}
	if m.Experiment == nil {
		checkpoint, err := engine.LastCheckpoint(dir, m, func(string) {}) // the branch gives the warnings
		if err != nil {
			return src, err
		}
		flags.sets = append(flags.sets, "steps="+strconv.FormatInt(checkpoint.World.Step, 10))
	}
	if src, err = scenario.Open(filepath.Join(dir, record.ScenarioFile)); err != nil {
		return src, err
	}
	src.Begun = true
	if designs := src.Tree.Get("sweep", "designs"); designs.Text != "" {
		designs.Text = src.Absolute(designs)
		src = src.With(designs, "sweep", "designs")
	}
	for _, name := range other {
		analyses, err := openSource(name)
		if err != nil {
			return src, err
		}
		for _, key := range analyses.Tree.Keys {
			if _, known := scenario.Keys.Document.Find(key); !known {
				src = src.With(analyses.Tree.Get(key), key) // for Resolve to complain of
			}
		}
		// The run's own paths are absolute.
		src.Dir = analyses.Dir
		src = src.With(analyses.Tree.Get("analysis"), "analysis").With(analyses.Tree.Get("expect"), "expect")
	}
	return flags.apply(src.With(param.Value{Kind: param.Table}, "record"))
}
