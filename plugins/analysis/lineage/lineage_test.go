package lineage

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"testing"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/state"
)

const (
	population = 12
	every      = 50
)

// A drift is a population in which a random agent is replaced at each step, and the lab that studies
// it. It remembers every birth, as the slow twin of the tree.
type drift struct {
	sdk.Lab
	roster   *agent.Roster
	analysis *Analysis
	step     int64
	final    bool
	parents  map[agent.ID][2]agent.ID
	gifted   agent.ID // this agent and all born later compare perfectly; the others always go right
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newDrift(t *testing.T, samples, births int) *drift {
	t.Helper()
	d, p := &drift{roster: agent.NewRoster(1), parents: map[agent.ID][2]agent.ID{}}, param.Defaults[Params]()
	p.Samples, p.Births = samples, births
	var err error
	d.analysis, err = New(sdk.Setup{Roster: d.roster}, p)
	must(t, err)
	return d
}

func (d *drift) run(t *testing.T, until int64) {
	t.Helper()
	for d.roster.Count(agent.All) < population {
		d.roster.Add(0, agent.Orphan)
	}
	for ; d.step < until; d.step++ {
		if d.step%every == 0 {
			_, err := d.analysis.Analyze(d)
			must(t, err)
		}
		living, random := d.Agents(), rng.Key(d.step).Stream()
		draw := func() agent.Slot { return living[random.IntN(population)] }
		parents := agent.Parents{draw(), draw()}
		d.parents[d.roster.NextID()] = [2]agent.ID{d.roster.ID(parents[0]), d.roster.ID(parents[1])}
		d.roster.Kill(draw()) // at times a parent
		d.roster.Add(0, parents)
		d.roster.Settle()
	}
}

func (d *drift) finish(t *testing.T) *sdk.Result {
	t.Helper()
	d.final = true
	r, err := d.analysis.Analyze(d)
	must(t, err)
	return r
}

func (d *drift) line(id agent.ID) (line []agent.ID) {
	for ; id != 0; id = d.parents[id][0] {
		line = append(line, id)
	}
	return line
}

func (d *drift) State(a *state.Archive)     { a.Keep(d.roster, d.analysis) }
func (d *drift) Tick() sdk.Tick             { return sdk.Tick{Step: d.step} }
func (d *drift) Final() bool                { return d.final }
func (d *drift) Earlier() []sdk.NamedResult { return nil }

func (d *drift) Agents() []agent.Slot {
	return slices.SortedFunc(d.roster.Living(agent.All), func(a, b agent.Slot) int { return cmp.Compare(d.roster.ID(a), d.roster.ID(b)) })
}

// Column makes everyone equally fit, so that the best is the oldest.
func (d *drift) Column(_ string, slots []agent.Slot) ([]float64, error) {
	return make([]float64, len(slots)), nil
}

func (d *drift) Subjects(slots []agent.Slot) (subjects []sdk.Subject, _ error) {
	for _, s := range slots {
		subjects = append(subjects, sdk.Subject{ID: d.roster.ID(s), Genome: make(sdk.Genome, 100)})
	}
	return subjects, nil
}

func (d *drift) Design(param.Plugin, sdk.Subject) (sdk.Design, error) {
	factor := sdk.Factor{Levels: []float32{1, 2}}
	return sdk.Design{Factors: []sdk.Factor{factor, factor}, Choices: []string{"left", "right"}}, nil
}

func (d *drift) Run(b sdk.Block) (out sdk.Outcomes, _ error) {
	for _, trial := range b.Trials {
		choice := int32(1)
		if pair := b.Conditions.Row(int(trial.Condition)); b.Subjects[trial.Subject].ID >= d.gifted && pair[0] > pair[1] {
			choice = 0
		}
		out.Choices, out.Steps = append(out.Choices, choice), append(out.Steps, 1)
	}
	return out, nil
}

func column(r *sdk.Result, tableName, name string) []float64 {
	t, _ := r.Table(tableName)
	c, _ := t.Column(name)
	return c.Numbers
}

func TestTheLineMatchesAFullRecordOfBirths(t *testing.T) {
	const steps = 6000
	for name, c := range map[string]struct{ samples, births, stride int }{"all kept": {200, 100000, 1}, "thinned and shortened": {20, 100, 8}} {
		d := newDrift(t, c.samples, c.births)
		d.run(t, steps)
		d.gifted = 3000
		r := d.finish(t)
		line := d.line(d.roster.ID(d.Agents()[0]))

		// Agent population+n is born in step n, so the carrier is the latest with an id no greater.
		var wantSteps, wantAgents []float64
		arose := -1.0
		for step := 0; step <= steps; step += every * c.stride {
			carrier := line[slices.IndexFunc(line, func(id agent.ID) bool { return int(id) <= population+step })]
			wantSteps, wantAgents = append(wantSteps, float64(step)), append(wantAgents, float64(carrier))
			if arose < 0 && carrier >= d.gifted {
				arose = float64(step)
			}
		}
		if got := column(r, "ancestors", "agent"); !slices.Equal(got, wantAgents) || !slices.Equal(column(r, "ancestors", "step"), wantSteps) {
			t.Errorf("%s: the ancestors are %v, want %v", name, got, wantAgents)
		}
		shared, generations := slices.Clone(line), 0
		for _, s := range d.Agents() {
			other := d.line(d.roster.ID(s))
			generations += len(other) - 1
			shared = slices.DeleteFunc(shared, func(id agent.ID) bool { return !slices.Contains(other, id) })
		}
		for value, want := range map[string]float64{
			"generation": float64(len(line) - 1), "common_ancestor_generation": float64(len(shared) - 1), "discrimination_step": arose, "discriminating_share": 1,
			"mean_generation": float64(generations) / population,
		} {
			if got := r.Value(value); got != want {
				t.Errorf("%s: %s is %g, want %g", name, value, got, want)
			}
		}
		births := column(r, "births", "agent")
		if whole := len(births) == len(line); whole != (c.stride == 1) {
			t.Errorf("%s: %d of the line's %d births are kept", name, len(births), len(line))
		}
		for i, id := range births {
			got := [2]agent.ID{agent.ID(column(r, "births", "first_parent")[i]), agent.ID(column(r, "births", "second_parent")[i])}
			if want := d.parents[agent.ID(id)]; got != want {
				t.Errorf("%s: agent %g has the parents %v, want %v", name, id, got, want)
			}
		}
	}
}

func saved(t *testing.T, d *drift) []byte {
	t.Helper()
	var data bytes.Buffer
	must(t, state.Save(&data, d))
	return data.Bytes()
}

func TestMemoryIsFlat(t *testing.T) {
	d := newDrift(t, 16, 200)
	d.run(t, 6400)
	short := len(saved(t, d))
	d.run(t, 16*6400)
	if long := len(saved(t, d)); long > short*5/4 {
		t.Errorf("the state takes %d bytes, and %d after sixteen times the steps", short, long)
	}
}

func TestARestoredAnalysisEndsTheSame(t *testing.T) {
	whole, resumed := newDrift(t, 8, 100), newDrift(t, 8, 100)
	whole.run(t, 1234)
	data := saved(t, whole)
	must(t, state.Restore(data, resumed))
	resumed.step = whole.step
	whole.run(t, 3000)
	resumed.run(t, 3000)
	if a, b := whole.finish(t), resumed.finish(t); !reflect.DeepEqual(a, b) {
		t.Errorf("the whole run gives %v, and the resumed one %v", a.Findings, b.Findings)
	}

	whole.analysis.tree.births[1].Up = 1
	if err := state.Restore(saved(t, whole), newDrift(t, 8, 100)); err == nil {
		t.Error("a tree with a loop was restored")
	}
}
