// Package experiments tests sweeps, resumption and stored data through the command line, in one process.
package experiments

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/biotope/biotope/core/cli"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/plugins"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/state"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A walk drifts by a known amount a step, with standard normal noise.
type walk struct {
	walkParams
	position float64
	onStep   func(step int64)
}

type walkParams struct {
	Drift float64
	Decoy float64
	Label string
	Panic bool
}

func (*walk) Stages() []sdk.Stage           { return nil }
func (*walk) Enter(sdk.Batch) error         { return nil }
func (*walk) Act(sdk.Batch, sdk.Rows) error { return nil }
func (w *walk) State(a *state.Archive)      { state.Value(a, &w.position) }

func (w *walk) Advance(t sdk.Tick) error {
	if w.Panic && t.Step == 3 {
		panic(errors.New("planted"))
	}
	noise := t.Key.Stream()
	if w.position += w.Drift + noise.Normal(); w.onStep != nil {
		w.onStep(t.Step)
	}
	return nil
}

func walkPlugin(version int, onStep func(int64)) sdk.Plugin {
	return sdk.NewEnvironment(sdk.About{Name: "walk", StateVersion: version},
		func(_ sdk.Setup, p walkParams) (*walk, error) { return &walk{walkParams: p, onStep: onStep}, nil },
		sdk.Gauge("position", "", "Where it is.", func(w *walk) float64 { return w.position }))
}

// A runner is the program with some plugins more.
type runner struct {
	t     testing.TB
	ctx   context.Context
	extra []sdk.Plugin
}

func newRunner(t testing.TB) runner { return runner{t, t.Context(), []sdk.Plugin{walkPlugin(1, nil)}} }

// exits runs a command, checks its status, and returns what it printed.
func (r runner) exits(want int, args ...string) string {
	r.t.Helper()
	var out, log bytes.Buffer
	if got := cli.Run(r.ctx, args, &out, &log, append(plugins.All(), r.extra...)...); got != want {
		r.t.Fatalf("%v exits with %d, not %d:\n%s", args, got, want, &log)
	}
	return out.String() + log.String()
}

// run runs a walk with some more TOML, and returns its folder.
func (r runner) run(want int, text string, flags ...string) string {
	r.t.Helper()
	dir := r.t.TempDir()
	path, out := filepath.Join(dir, "walk.toml"), filepath.Join(dir, "out")
	must(r.t, os.WriteFile(path, []byte("environment = \"walk\"\n"+text), 0o666))
	r.exits(want, append([]string{"run", path, "--out", out}, flags...)...)
	return out
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is not in:\n%s", part, text)
	}
}

func contents(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

type row map[string]string

func (r row) number(name string) float64 {
	x, err := strconv.ParseFloat(r[name], 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

func rowsOf(t *testing.T, dir, name string) (rows []row) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(contents(t, dir, record.TableFile(name)))).ReadAll()
	must(t, err)
	for _, line := range lines[1:] {
		rows = append(rows, row{})
		for i, cell := range line {
			rows[len(rows)-1][lines[0][i]] = cell
		}
	}
	return rows
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %g, not %g ± %g", what, got, want, within)
	}
}

// After n steps a walk is at n·drift, with a standard deviation of √n.
func TestPoolingFindsAPlantedEffect(t *testing.T) {
	const sweep = "steps = 16\nreplicates = 100\noutput.final_checkpoint = false\nsweep.environment.drift = [0, 0.5]\n"
	dir := newRunner(t).run(0, sweep)
	for _, r := range rowsOf(t, dir, "measures") {
		step, what := r.number("step"), "at step "+r["step"]+" the "
		near(t, what+"mean", r.number("mean"), step*r.number("environment.drift"), 0.4*math.Sqrt(step))
		near(t, what+"deviation", r.number("sd"), math.Sqrt(step), 0.3*math.Sqrt(step))
		near(t, what+"interval", r.number("high")-r.number("mean"), 1.984217*r.number("sd")/10, 1e-6)
	}
	sum := 0.0
	for _, r := range rowsOf(t, dir, "runs") {
		sum += r.number("environment.position")
	}
	summary, err := record.ReadSummary(dir)
	must(t, err)
	near(t, "the headline", *summary["environment.position"], sum/200, 1e-12)
	effect := rowsOf(t, dir, "runs.effects")[0]
	near(t, "the difference", effect.number("difference"), 8, 2)
	near(t, "Hedges's g", effect.number("hedges_g"), 2, 0.6)

	// With the same noise in both conditions, only the drift is left.
	effect = rowsOf(t, newRunner(t).run(0, sweep+"paired = true", "--replicates", "11"), "runs.effects")[0]
	near(t, "the paired interval's low end", effect.number("low"), 8, 1e-9)
}

func TestRankCorrelationsTellACauseFromADecoy(t *testing.T) {
	dir := newRunner(t).run(0, `steps = 9
[sweep.hypercube]
samples = 120
environment.drift = { from = -5, to = 5 }
environment.decoy = { from = 0, to = 1 }`)
	rows := rowsOf(t, dir, "runs.correlations")
	near(t, "ρ of "+rows[0]["parameter"], rows[0].number("rho"), 1, 0.02)
	near(t, "ρ of "+rows[1]["parameter"], rows[1].number("rho"), 0, 0.3)
	contains(t, contents(t, dir, "report.html"), "figures/runs.correlations.svg")
}

func TestAPanicFailsOneRunAlone(t *testing.T) {
	r := newRunner(t)
	dir := r.run(1, "steps = 5\nreplicates = 2\nsweep.environment.panic = [true, false]", "--workers", "1")
	var got []string
	for _, r := range rowsOf(t, dir, "runs") {
		got = append(got, r["status"]+" "+r["error"])
	}
	failure := "failed walk (environment) failed at step 3: panic: planted"
	if want := []string{failure, failure, "done ", "done "}; !slices.Equal(got, want) {
		t.Errorf("the runs are %q", got)
	}
	contains(t, r.exits(0, "status", dir), "4 runs: 2 done, 2 failed")
	contains(t, contents(t, dir, "report.html"), "Only the runs that are done are pooled")
}

func TestAnInterruptedSweepGoesOnFromItsCheckpoint(t *testing.T) {
	const sweep = "steps = 10\nreplicates = 3"
	r, steps := newRunner(t), 0
	want := r.run(0, sweep)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r.extra = []sdk.Plugin{walkPlugin(1, func(int64) {
		if steps++; steps == 14 {
			cancel()
		}
	})}
	dir := runner{t, ctx, r.extra}.run(1, sweep, "--workers", "1")
	contains(t, r.exits(0, "status", dir), "1 done, 1 interrupted, 1 waiting")
	if r.exits(0, "resume", dir, "--workers", "1"); steps != 30 {
		t.Errorf("three runs of 10 steps took %d", steps)
	}
	if contents(t, dir, "tables/measures.csv") != contents(t, want, "tables/measures.csv") {
		t.Error("the pooled tables differ")
	}
}

func TestANewerRunnerResumesUnlessAPluginsStateHasChanged(t *testing.T) {
	r := newRunner(t)
	dir := r.run(0, "steps = 5")
	before := contents(t, dir, record.ManifestFile)
	r.extra = []sdk.Plugin{walkPlugin(2, nil)}
	contains(t, r.exits(2, "resume", dir, "--steps", "9"), "environment: walk: the checkpoint holds its state in version 1, and it reads version 2")
	if contents(t, dir, record.ManifestFile) != before {
		t.Error("the refusal changed the manifest")
	}

	// The newer plugin has gained a parameter.
	type newerParams struct {
		walkParams
		Spare int `default:"3"`
	}
	r.extra = []sdk.Plugin{sdk.NewEnvironment(sdk.About{Name: "walk", Version: "2.0", StateVersion: 1},
		func(_ sdk.Setup, p newerParams) (*walk, error) { return &walk{walkParams: p.walkParams}, nil },
		sdk.Gauge("position", "", "Where it is.", func(w *walk) float64 { return w.position }))}
	r.exits(0, "resume", dir, "--steps", "9")
	m, err := record.ReadManifest(dir)
	must(t, err)
	if last := m.Launches[len(m.Launches)-1]; last.FromStep != 5 || last.Plugins[0].Version != "2.0" || m.Launches[0].Plugins[0].Version != "" || last.Runner.BuildID == "" {
		t.Errorf("the launches are %+v", m.Launches)
	}
	if contents(t, dir, "tables/measures.csv") != contents(t, newRunner(t).run(0, "steps = 9"), "tables/measures.csv") {
		t.Error("the tables differ from an unbroken run's")
	}
}
