package experiment

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
)

type knobs struct {
	Rate  float64 `live:"true"`
	Size  int
	On    bool
	Label string
	File  param.Path
	Bytes float64
}

func (k knobs) Memory(int) float64 { return k.Bytes }

type idle struct{}

func (idle) Stages() []sdk.Stage               { return nil }
func (idle) Enter(sdk.Batch) error             { return nil }
func (idle) Act(sdk.Batch, sdk.Rows) error     { return nil }
func (idle) Reconfigure(sdk.Tick, knobs) error { return nil }

var catalog = scenario.Linked{
	sdk.NewEnvironment(sdk.About{Name: "idle"}, func(sdk.Setup, knobs) (idle, error) { return idle{}, nil }),
	sdk.NewEnvironment(sdk.About{Name: "other"}, func(sdk.Setup, knobs) (idle, error) { return idle{}, nil }),
}

const preamble = "seed = 7\nsteps = 5\nenvironment = \"idle\"\n"

func read(text, dir string) (*Plan, error) {
	src, err := scenario.Read(strings.NewReader(text), "test.toml", dir)
	if err != nil {
		return nil, err
	}
	sc, err := scenario.Resolve(src, catalog)
	if err != nil {
		return nil, err
	}
	return New(src, sc)
}

func planOf(t *testing.T, text string) *Plan {
	t.Helper()
	p, err := read(preamble+text, "")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// column returns what each condition's resolved scenario has at a path.
func column(t *testing.T, p *Plan, keys ...string) (values []param.Value, words string) {
	t.Helper()
	for c := range p.Conditions {
		sc, err := p.Condition(c)
		if err != nil {
			t.Fatal(err)
		}
		values, words = append(values, sc.Resolved.Get(keys...)), words+" "+Word(sc.Resolved.Get(keys...))
	}
	return values, strings.TrimSpace(words)
}

func TestSweepsGiveTheirConditions(t *testing.T) {
	for sweep, want := range map[string]string{
		`"environment.rate" = { from = 0.1, to = 0.3, step = 0.1 }`:                            "0.1 0.2 0.3",
		`environment.rate = { from = 1, to = 0.25, step = -0.35 }`:                             "1 0.65 0.3",
		`environment.rate = { from = 1e-9, to = 3e-9, step = 1e-9 }`:                           "1e-09 2e-09 3e-09",
		"environment.rate = [1, 2]\nenvironment.size = [3, 4]":                                 "1 1 2 2",
		"environment.on = [true, false]\nzip = { environment.rate = [1, 2], steps = [3, 4] }":  "1 2 1 2",
		"zip = [{ environment.rate = [1, 2], steps = [3, 4] }, { environment.size = [5, 6] }]": "1 1 2 2",
		"environment.rate = [3]\nenvironment.plugin = [\"other\", \"idle\"]":                   "3 3",
		`environment = [{ plugin = "other", rate = 8 }, "idle"]`:                               "8 0",
	} {
		if _, got := column(t, planOf(t, "[sweep]\n"+sweep), "environment", "rate"); got != want {
			t.Errorf("%s gives %s, not %s", sweep, got, want)
		}
	}
}

func TestAChangeCanBeSwept(t *testing.T) {
	p := planOf(t, `change = [{ at = 2, set = { environment.rate = 1 } }]
sweep.zip = { "change[1].at" = [3, 4], "change[1].set.environment.rate" = [0.5, 0.25] }`)
	for step, want := range map[int64]float64{3: 0, 4: 0.25} {
		sc, err := p.Condition(1)
		if err != nil {
			t.Fatal(err)
		}
		if got := sc.ParamsAt(*sc.Environment, step).Get("rate").Float; got != want {
			t.Errorf("the rate is %g at step %d, not %g", got, step, want)
		}
	}
}

func seedsOf(p *Plan) map[string]int64 {
	seeds := map[string]int64{}
	for run := range p.Runs() {
		seeds[p.Name(run)] = p.Seed(run)
	}
	return seeds
}

// The expected seeds are from Python's hashlib, by the rule in docs/experiments.md.
func TestSeedsFollowTheDocumentedRule(t *testing.T) {
	alone, swept := planOf(t, "replicates = 2"), planOf(t, "sweep.environment.rate = [0.5]")
	paired := planOf(t, "replicates = 2\npaired = true\nsweep.environment.rate = [1, 2]")
	got := []int64{alone.Seed(0), alone.Seed(1), swept.Seed(0), paired.Seed(2), paired.Seed(3)}
	if want := []int64{7, 5605646256886202930, 7281745007193428727, 7, 5605646256886202930}; !slices.Equal(got, want) {
		t.Errorf("the seeds are %v, not %v", got, want)
	}
}

func TestAddingToASweepKeepsItsRuns(t *testing.T) {
	small := seedsOf(planOf(t, "replicates = 2\n[sweep]\nenvironment.rate = [2.0, 0.3]\nenvironment.label = [\"A b\"]"))
	large := seedsOf(planOf(t, `replicates = 50
[sweep]
environment.rate = { from = 0, to = 3, step = 0.1 }
[sweep.zip]
environment.label = ["a/b", "A b", "../..", "é"]`))
	for name, seed := range small {
		if large[name] != seed {
			t.Errorf("%s has the seed %d, and had %d", name, large[name], seed)
		}
	}
	distinct := map[int64]bool{}
	for name, seed := range large {
		if distinct[seed] = true; !param.IsName(strings.ReplaceAll(name, ".", "")) || name != strings.ToLower(name) {
			t.Errorf("%q is no safe name for a folder", name)
		}
	}
	if len(distinct) != 31*4*50 {
		t.Errorf("%d runs have %d names and %d seeds", 31*4*50, len(large), len(distinct))
	}
}

func TestAHypercubeUsesEveryStratumOnce(t *testing.T) {
	const n = 40
	p := planOf(t, `[sweep.hypercube]
samples = 40
environment.rate = { from = 1000, to = 1000.4 }
environment.bytes = { from = 1e-3, to = 10, log = true }
environment.size = { from = 3, to = 42 }
environment.on = [true, false]`)
	orders := map[string][]int{}
	for key, stratum := range map[string]func(float64) float64{
		"rate":  func(x float64) float64 { return (x - 1000) / 0.01 },
		"bytes": func(x float64) float64 { return (math.Log10(x) + 3) * 10 },
		"size":  func(x float64) float64 { return x - 3 },
	} {
		values, _ := column(t, p, "environment", key)
		for _, v := range values {
			x, _ := v.Number()
			orders[key] = append(orders[key], int(stratum(x)+1e-9))
		}
		if used := slices.Compact(slices.Sorted(slices.Values(orders[key]))); len(used) != n || used[0] != 0 || used[n-1] != n-1 {
			t.Errorf("%s falls in the strata %v", key, used)
		}
	}
	if slices.Equal(orders["rate"], orders["size"]) || slices.IsSorted(orders["rate"]) {
		t.Error("the strata are not shuffled apart")
	}
	if _, words := column(t, p, "environment", "on"); strings.Count(words, "true") != n/2 {
		t.Errorf("the list is used unevenly: %s", words)
	}
}

// again returns the plan of the scenario that an experiment's folder stores.
func again(t *testing.T, p *Plan) *Plan {
	t.Helper()
	dir := ""
	if p.designs.name != "" {
		dir = t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, p.designs.name), p.designs.text, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	stored, err := read(string(scenario.Format(p.Tree)), dir)
	if err != nil {
		t.Fatalf("%v\nin\n%s", err, scenario.Format(p.Tree))
	}
	if stored.Runs() != p.Runs() {
		t.Fatalf("the stored scenario has %d runs, not %d", stored.Runs(), p.Runs())
	}
	for run := range min(p.Runs(), 50) {
		if stored.Name(run) != p.Name(run) || stored.Seed(run) != p.Seed(run) {
			t.Fatalf("the stored scenario has the run %s, not %s", stored.Name(run), p.Name(run))
		}
	}
	return stored
}

func TestDesignsKeepTheirTypesAndFiles(t *testing.T) {
	dir := t.TempDir()
	text := "\ufeffTrial 3;;;\r\n\r\nEnvironment.Rate;environment.on;environment.label;environment.file\r\n0,125;TRUE;007;designs.csv\r\n;;;\r\n1,5E-03;false;\"a;b\";designs.csv\r\n"
	if err := os.WriteFile(filepath.Join(dir, "designs.csv"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	p, err := read(preamble+`sweep.designs = "designs.csv"`, dir)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(dir, "designs.csv")
	for key, want := range map[string]string{"rate": "0.125 0.0015", "on": "true false", "label": "007 a;b", "file": file + " " + file} {
		if _, got := column(t, again(t, p), "environment", key); got != want {
			t.Errorf("%s is %s, not %s", key, got, want)
		}
	}
}

func TestWorkersFollowRunsAndMemory(t *testing.T) {
	quarter := param.FloatValue(engine.AvailableMemory() / 4).String()
	for text, want := range map[string][]int{
		"replicates = 9": {1, 1, 1, 1, 1, 1, 1},
		"replicates = 3": {2, 2, 3},
		"replicates = 9\nsweep.environment.bytes = [1, " + quarter + "]": {3, 4},
	} {
		b, err := planOf(t, text).Batch("", Shard{}, 7)
		if err != nil {
			t.Fatal(err)
		}
		var got []int
		for i := range b.lanes {
			got = append(got, b.lanes[i].workers)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: the runs get %v workers, not %v", text, got, want)
		}
	}
}

// Any sweep is refused, or is within the limits and gives the same runs once stored.
func FuzzSweep(f *testing.F) {
	for _, seed := range []string{
		"environment.rate = { from = 0.1, to = 0.5, step = 0.2 }\nenvironment.on = [true, false]",
		"zip = [{ steps = [1, 2], \"environment.label\" = [\"a\", \"b\"] }]\nenvironment.size = [1]",
		"hypercube = { samples = 4, environment.size = { from = 1, to = 2 }, environment.rate = { from = 1, to = 9, log = true } }",
		"hypercube = { samples = 3, environment.rate = { from = 5e-324, to = 1e308, log = true } }",
		"environment.rate = { from = -1e308, to = 1e308, step = 5e-324 }",
		"environment.rate = [nan, inf]",
		"\"change[1].set.environment.rate\" = [1, 2]\nchange = [[], [{ at = 2 }]]",
		"environment = [{ plugin = \"other\" }, { plugin = \"idle\", size = 2 }]\nsteps = [1]",
		"\"\" = [1]\n\".\" = {}\nzip = []\nhypercube = 3\ndesigns = 4",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sweep string) {
		// It reads no file but those of its own folder.
		if strings.ContainsAny(sweep, `/\`) {
			return
		}
		p, err := read(preamble+"change = [{ at = 1, set = { environment.rate = 1 } }]\n[sweep]\n"+sweep, t.TempDir())
		if err != nil {
			return
		} else if p.Conditions < 1 || p.Conditions > MaxConditions || p.Runs() > MaxRuns {
			t.Fatalf("it has %d conditions", p.Conditions)
		}
		if p.Conditions <= 50 {
			if _, err := p.Check(context.Background()); err == nil {
				again(t, p)
			}
		}
	})
}
