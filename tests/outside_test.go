package tests

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/biotope/biotope/core/audit"
	"github.com/biotope/biotope/core/cli"
	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/host"
	"github.com/biotope/biotope/core/host/hosttest"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/plugins"
	"github.com/biotope/biotope/scenarios"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/plugintest"
	"github.com/biotope/biotope/sdk/serve"
)

const beRunner = "BIOTOPE_TEST_RUNNER"

// TestMain lets the test binary stand for a plugin program, and for the runner.
func TestMain(m *testing.M) {
	switch {
	case hosttest.Serving():
		serve.Main(append(plugins.All(), frailPlugin)...)
	case os.Getenv(beRunner) != "":
		cli.Main(plugins.All()...)
	default:
		m.Run()
	}
}

// outside returns a catalog of some linked plugins and the programs in a folder.
func outside(t testing.TB, linked []sdk.Plugin, folder string) *host.Catalog {
	c := host.NewCatalog(linked, host.Options{Folders: []string{folder}, Log: t.Output()})
	t.Cleanup(c.Close)
	return c
}

// served returns a scenario's twin whose plugins come from another catalog.
func served(t testing.TB, sc *scenario.Scenario, catalog scenario.Catalog) *scenario.Scenario {
	t.Helper()
	twin, err := scenario.Resolve(scenario.Source{Tree: sc.Resolved}, catalog)
	must(t, err)
	return twin
}

// miniature resolves a scenario with few steps, few brains, and the least work in its analyses.
func miniature(t *testing.T, src scenario.Source, catalog scenario.Catalog) *scenario.Scenario {
	t.Helper()
	src = src.Shortened(20)
	sc, err := scenario.Resolve(src, catalog)
	must(t, err)
	for _, g := range sc.Groups {
		if g.Brain != nil {
			src = src.With(param.IntValue(int64(min(g.Count, 4))), "agents", g.Name, "count")
		}
	}
	small := map[string]int64{"neurons": 30, "max_hidden": 4, "min_hidden": 4, "set_size": 2, "search_rounds": 1, "games": 20, "largest": 4}
	for _, u := range sc.Uses() {
		for _, f := range u.Plugin.Params {
			keys := append(strings.Split(u.Path, "."), f.Name)
			if n, ok := small[f.Name]; ok {
				src = src.With(param.IntValue(n), keys...)
			} else if strings.HasSuffix(f.Name, "repeats") || f.Name == "rounds" || f.Name == "starts" {
				src = src.With(param.IntValue(int64(*f.Min)), keys...)
			} else if f.Type == param.TypePlugin {
				src = src.With(u.Params.Get(f.Name).With(param.IntValue(5), "max_steps"), keys...)
			}
		}
	}
	sc, err = scenario.Resolve(src.With(param.IntValue(2), "output", "scenes"), catalog)
	must(t, err)
	return sc
}

// eachMiniature calls f with each shipped scenario, shortened.
func eachMiniature(t *testing.T, f func(t *testing.T, sc *scenario.Scenario)) {
	must(t, fs.WalkDir(scenarios.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		t.Run(name, func(t *testing.T) {
			file, err := scenarios.Files.Open(name)
			must(t, err)
			src, err := scenario.Read(file, name, "")
			must(t, err)
			f(t, miniature(t, src, scenario.Linked(plugins.All())))
		})
		return nil
	}))
}

func TestEveryScenarioIsTheSameOutOfProcess(t *testing.T) {
	t.Parallel()
	catalog := outside(t, nil, hosttest.Self(t, "all"))
	eachMiniature(t, func(t *testing.T, sc *scenario.Scenario) {
		sameResults(t, execute(t, sc, 1).Dir, execute(t, served(t, sc, catalog), 2).Dir)
	})
}

// resumed runs one scenario for some steps, and goes on from there with its twin.
func resumed(t *testing.T, first *scenario.Scenario, steps int64, twin *scenario.Scenario) string {
	t.Helper()
	half := *first
	half.Steps = steps
	dir := execute(t, &half, 1).Dir
	run, err := engine.Resume(twin, dir, engine.Options{})
	must(t, err)
	folder, err := record.Open(dir)
	must(t, err)
	_, err = run.Execute(t.Context(), folder)
	must(t, err)
	must(t, run.Close())
	must(t, folder.Close())
	return dir
}

func TestCheckpointsCrossTheProcessBoundary(t *testing.T) {
	t.Parallel()
	in := resolve(t, "wolf-sheep-evolved", "steps=30", "replicates=1")
	out := served(t, in, outside(t, nil, hosttest.Self(t, "all")))
	want := execute(t, in, 1).Dir
	sameResults(t, want, resumed(t, in, 13, out))
	sameResults(t, want, resumed(t, out, 13, in))
}

func TestEveryBuiltInPluginPassesItsChecks(t *testing.T) {
	t.Parallel()
	unchecked := plugins.All()
	report := func(t *testing.T, p sdk.Plugin, findings []plugintest.Finding) {
		for _, f := range findings {
			if f.Err != nil {
				t.Errorf("%s: %s: %v", p.Name, f.Check, f.Err)
			}
		}
	}
	eachMiniature(t, func(t *testing.T, sc *scenario.Scenario) {
		if strings.Contains(t.Name(), "benchmarks/") {
			return // its plugins have smaller scenarios
		}
		unchecked = slices.DeleteFunc(unchecked, func(p sdk.Plugin) bool {
			_, used := audit.UseOf(p, sc)
			if used {
				findings, err := audit.Check(t.Context(), p, scenario.Source{Tree: sc.Resolved}, sc.Catalog)
				must(t, err)
				report(t, p, findings)
			}
			return used
		})
	})
	for _, p := range unchecked {
		report(t, p, plugintest.Check(p, plugintest.Case{}))
	}
}

// BenchmarkOutside steps two worlds by turns, one with its brain in another process, and reports the
// median times and their ratio. The targets are 2.5 for foraging and 1.2 for the vocal study.
func BenchmarkOutside(b *testing.B) {
	for _, study := range []struct {
		name  string
		steps int // in a turn
	}{{"foraging", 300}, {"vocal", 30}} {
		b.Run(study.name, func(b *testing.B) {
			linked := slices.DeleteFunc(plugins.All(), func(p sdk.Plugin) bool { return p.Role == sdk.RoleBrain })
			sc := resolve(b, "benchmarks/"+study.name)
			worlds := []*world.World{found(b, sc), found(b, served(b, sc, outside(b, linked, hosttest.Self(b, "all"))))}
			var times [2][]time.Duration
			for b.Loop() {
				for i, w := range worlds {
					for range study.steps {
						start := time.Now()
						err := w.Step()
						times[i] = append(times[i], time.Since(start))
						must(b, err)
					}
				}
			}
			median := func(i int) float64 {
				slices.Sort(times[i])
				return times[i][len(times[i])/2].Seconds() * 1e6
			}
			b.ReportMetric(median(0), "in-µs/step")
			b.ReportMetric(median(1), "out-µs/step")
			b.ReportMetric(median(1)/median(0), "out/in")
			b.ReportMetric(0, "ns/op")
		})
	}
}
