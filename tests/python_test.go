package tests

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/biotope/biotope/core/audit"
	"github.com/biotope/biotope/core/host/hosttest"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/plugins"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/plugintest"
	"github.com/biotope/biotope/sdk/table"
)

// These plugins are the twins of those in testdata/python/twins.py.

// nthUniform is a member's nth number from Batch.uniform in Python.
func nthUniform(b sdk.Batch, s agent.Slot, n uint64) float64 {
	return float64(b.Key.With(uint64(b.Roster.ID(s))).With(n)>>11) * 0x1p-53
}

var twinStage = sdk.Stage{
	Name:         "live",
	Observations: sdk.Ports{{Name: "score", Shape: []int{2}, Min: -sdk.Unbounded, Max: sdk.Unbounded}},
	Actions:      sdk.Ports{{Name: "push", Max: 1}},
}

type twinHerdParams struct {
	Odds struct {
		Birth float64 `default:"0.2" live:"true"`
		Death float64 `default:"0.15"`
	}
	Bonus []int  `default:"1,2" live:"true"`
	Kind  string `default:"plain"`
}

type twinHerd struct {
	twinHerdParams
	roster *agent.Roster
	score  *agent.Column[float64]
	buried float64
}

func (*twinHerd) Stages() []sdk.Stage {
	live := twinStage
	live.Places, live.Reads, live.Writes = 3, 1, 2
	return []sdk.Stage{live, {Name: "bless", Picked: true}}
}

func (h *twinHerd) Enter(b sdk.Batch) error {
	for _, s := range b.All() {
		*h.score.At(s) = nthUniform(b, s, 0)
	}
	return nil
}

func (*twinHerd) Footprints(b sdk.Batch, reads, writes []int32) error {
	for i, s := range b.All() {
		reads[i], writes[2*i], writes[2*i+1] = int32(s%3), 0, int32(s%3)
	}
	return nil
}

func (h *twinHerd) Observe(b sdk.Batch, out sdk.Rows) error {
	for i, s := range b.All() {
		copy(out.Row(i), []float32{float32(*h.score.At(s)), float32(s)})
	}
	return nil
}

func (h *twinHerd) Pick(t sdk.Tick, _ int) ([]agent.Slot, error) {
	return slices.DeleteFunc(slices.Collect(h.roster.Living(agent.All)), func(s agent.Slot) bool { return int64(h.roster.ID(s)) != t.Step || t.Step >= 9 }), nil
}

func (h *twinHerd) Act(b sdk.Batch, actions sdk.Rows) error {
	for i, s := range b.All() {
		if b.Stage == 1 {
			*h.score.At(s) += float64(h.Bonus[0] + h.Bonus[1])
			continue
		}
		*h.score.At(s) += float64(actions.Data[i])
		if nthUniform(b, s, 0) < h.Odds.Birth {
			*h.score.At(h.roster.Spawn(s)) = 0.5
		}
		if nthUniform(b, s, 1) < h.Odds.Death {
			h.roster.Kill(s)
		}
	}
	return nil
}

func (h *twinHerd) Reconfigure(_ sdk.Tick, p twinHerdParams) error {
	h.twinHerdParams = p
	return nil
}

func (*twinHerd) Export(_ string, _ agent.Slot, in sdk.Rows) (sdk.Rows, error) {
	return sdk.Rows{Data: []float32{2 * in.Data[0], 2 * in.Data[1], 2 * in.Data[2]}, Width: 3}, nil
}

type twinScales struct{ trials *agent.Column[[3]float32] } // two loads, and the pushes so far

func (twinScales) Stages() []sdk.Stage   { return []sdk.Stage{twinStage, {Name: "bless"}} }
func (twinScales) Enter(sdk.Batch) error { return nil }

func (twinScales) Design() sdk.Design {
	return sdk.Design{Factors: []sdk.Factor{{Name: "left", Levels: []float32{1, 2}}, {Name: "right", Levels: []float32{3}}}, Choices: []string{"left", "right"}, MaxSteps: 9}
}

func (w twinScales) Begin(b sdk.Batch, conditions sdk.Rows) error {
	for i, s := range b.All() {
		for side, level := range conditions.Row(i) {
			w.trials.At(s)[side] = level * float32(nthUniform(b, s, uint64(side)))
		}
	}
	return nil
}

func (w twinScales) Observe(b sdk.Batch, out sdk.Rows) error {
	for i, s := range b.All() {
		copy(out.Row(i), w.trials.At(s)[:2])
	}
	return nil
}

func (w twinScales) Act(b sdk.Batch, actions sdk.Rows) error {
	for i, push := range actions.Data {
		w.trials.At(b.Slots[i])[2] += push
	}
	return nil
}

func (w twinScales) Choices(b sdk.Batch, choices []int32) error {
	for i, s := range b.All() {
		if t := w.trials.At(s); t[2] <= 2 {
			choices[i] = sdk.Undecided
		} else if choices[i] = 0; t[1] > t[0] {
			choices[i] = 1
		}
	}
	return nil
}

type twinCensus struct{}

// anyway ignores an error: whatever it spoils will differ from the twin's.
func anyway[T any](v T, _ error) T { return v }

func (twinCensus) Analyze(lab sdk.Lab) (*sdk.Result, error) {
	scales, subjects := param.Plugin{Name: "scales"}, anyway(lab.Subjects(lab.Agents()[:2]))
	units, key := anyway(lab.Units(scales, subjects[0])), lab.Tick().Key
	direction := append([]float32{0.6, 0.8}, make([]float32, len(units)-2)...)
	got, err := lab.Run(sdk.Block{
		Apparatus: scales, Subjects: subjects, Conditions: sdk.Rows{Data: []float32{1, 3, 2, 3}, Width: 2}, Record: sdk.RecordTrace,
		Lesions: []sdk.Lesion{{{Unit: 1, Value: 0.5}}, {{Direction: direction, Value: 0.25}, {Unit: 2, Value: 1}}},
		Trials: []sdk.Trial{
			{Lesion: sdk.Intact, Key: key.With(0).With(0)}, {Condition: 1, Lesion: 1, Key: key.With(1).With(4)}, {Subject: 1, Condition: 1, Key: key.With(1).With(5)},
		},
	})
	if err != nil {
		return nil, err
	}
	twice := anyway(lab.Export("double", agent.None, sdk.Rows{Data: []float32{1, 2, float32(anyway(lab.Column("fitness", lab.Agents()))[0])}, Width: 3}))
	type row struct {
		Choice int32
		Slow   bool
		Last   float32
		Unit   string
		Twice  float32
	}
	var rows []row
	for i, a := range got.Activity {
		rows = append(rows, row{got.Choices[i], got.Steps[i] > 4, a[len(a)-2], units[i], twice.Data[i]})
	}
	known := float64(anyway(lab.History()).Len())
	for _, e := range lab.Earlier() {
		known += e.Result.Value("known")
	}
	return &sdk.Result{Values: []sdk.Value{{Name: "known", Value: known}}, Tables: []table.Table{table.Of("trials", "", rows)}, Ranking: []agent.ID{subjects[1].ID}}, nil
}

var goTwins = []sdk.Plugin{
	sdk.NewEnvironment(sdk.About{Name: "herd"}, func(s sdk.Setup, p twinHerdParams) (*twinHerd, error) {
		h := &twinHerd{p, s.Roster, agent.NewColumn[float64](s.Roster), 0}
		s.Roster.OnDeath(func(slot agent.Slot) { h.buried += float64(s.Roster.ID(slot)) })
		return h, nil
	},
		sdk.Counter("graves", "", "", func(h *twinHerd) float64 { return table.Ratio(h.buried, min(h.buried, 1)) }),
		sdk.PerGroup("heads", "", "", func(h *twinHerd, g agent.Group) float64 { return float64(h.roster.Count(g)) }),
		sdk.PerAgent("fitness", "", "", func(h *twinHerd, s agent.Slot) float64 { return *h.score.At(s) }),
	),
	sdk.NewEnvironment(sdk.About{Name: "scales"}, func(s sdk.Setup, _ struct{}) (twinScales, error) {
		return twinScales{agent.NewColumn[[3]float32](s.Roster)}, nil
	}),
	sdk.NewAnalysis(sdk.About{Name: "census", Values: []sdk.ValueInfo{{Name: "known"}}}, func(sdk.Setup, struct{}) (twinCensus, error) { return twinCensus{}, nil }),
}

const twinScenario = `
steps = 16
environment = { plugin = "herd", odds = { death = 0.1 } }
agents.a = { count = 6, brain = { plugin = "rnn", min_hidden = 3, max_hidden = 3 }, evolution = { plugin = "steady-state" } }
agents.b = { count = 4, brain = { plugin = "rnn", min_hidden = 3, max_hidden = 3 } }
analysis.census = { group = "a", every = 4 }
analysis.again = { plugin = "census", group = "a" }
record.measures = { every = 1 }
record.bodies = { every = 1, columns = ["environment.fitness"] }
change = [{ at = 5, set = { "environment.odds.birth" = 0.1, "environment.bonus" = [3, 4] } }]
`

func TestPythonPluginsEqualTheirGoTwins(t *testing.T) {
	t.Parallel()
	catalog := outside(t, plugins.All(), hosttest.PythonFile(t, "twins", "tests/testdata/python/twins.py"))
	inGo := resolveWith(t, goTwins, twinScenario)
	inPython := served(t, inGo, catalog)
	want := execute(t, inGo, 1).Dir
	sameResults(t, want, execute(t, inPython, 1).Dir)
	sameResults(t, want, resumed(t, inPython, 7, inPython))

	census, err := inPython.Analyses[0].Plugin.Build(sdk.Setup{Roster: agent.NewRoster(0)}, param.Value{})
	must(t, err)
	pooled, err := census.Summarizer.Summarize(3, func(run int) (*sdk.Result, error) {
		return &sdk.Result{Tables: []table.Table{table.Of("trials", "", make([]struct{ Slow bool }, 1+run))}}, nil
	})
	if must(t, err); pooled.Value("runs") != 1+2+3 {
		t.Errorf("the summary is %+v", pooled)
	}
	must(t, census.Closer.Close())
}

func TestPythonExamples(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{"python-brain/leaky": "pil.accuracy", "python-analysis/weber": "weber.fraction"} {
		folder, name := filepath.Split(name)
		catalog := outside(t, plugins.All(), hosttest.PythonFile(t, name, "examples/"+folder+name+".py"))
		src, err := scenario.Open(filepath.Join(hosttest.Root, "examples", folder, "scenario.toml"))
		must(t, err)
		sc := miniature(t, src, catalog)
		run := execute(t, sc, 1)
		run.value(t, want)
		if tables, _ := os.ReadDir(filepath.Join(run.Dir, "tables")); !slices.ContainsFunc(tables, func(e os.DirEntry) bool {
			return strings.HasPrefix(e.Name(), strings.Split(want, ".")[0]+".")
		}) {
			t.Errorf("%s left no table, among %v", name, tables)
		}
		findings, err := audit.Check(t.Context(), anyway(catalog.Find(name)), scenario.Source{Tree: sc.Resolved}, catalog)
		if must(t, err); slices.ContainsFunc(findings, plugintest.Finding.Failed) {
			t.Errorf("%s: %v", name, findings)
		}
	}
}
