package monitor

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/table"
)

// A Snapshot is a run after one of its steps. It never changes.
type Snapshot struct {
	Status
	Scenario *scenario.Scenario
	Measures []scenario.Measure
	Values   []float64 // by measure; table.Missing where there is none, or none yet
	Spreads  []Spread
}

// Percentiles are those that a Spread holds.
var Percentiles = [...]float64{0, 10, 25, 50, 75, 90, 100}

// A Spread is the distribution of a per-agent measure over one group.
type Spread struct {
	Column scenario.Measure
	Group  string
	Values [len(Percentiles)]float64
}

// spreadSample is how many agents of a larger group, evenly spaced, stand for it in a Spread.
const spreadSample = 2000

// Measures lists all that a run can report: first the world's measures and the values of periodic
// analyses, which are that many, and then the values that come only at the end.
func Measures(sc *scenario.Scenario) (all []scenario.Measure, duringRun int) {
	all = slices.Clone(sc.Measures)
	var last []scenario.Measure
	for _, a := range sc.Analyses {
		if a.Periodic() {
			all = append(all, a.Values()...)
		} else {
			last = append(last, a.Values()...)
		}
	}
	return append(all, last...), len(all)
}

func (r *Run) values(run *engine.Run) []float64 {
	values := slices.Repeat([]float64{table.Missing}, len(r.measures))
	for i, m := range r.measures {
		if i >= len(run.Scenario.Measures) {
			if at := slices.IndexFunc(run.Latest, func(n sdk.NamedResult) bool { return m.Owner == "analysis."+n.Name }); at >= 0 {
				values[i] = run.Latest[at].Result.Value(m.Info.Name)
			}
		} else if x, err := run.World.Read(m); err != nil {
			r.blame(err)
		} else {
			values[i] = x
		}
	}
	return values
}

func (r *Run) spreads(w *world.World) (spreads []Spread) {
	if len(w.Scenario.Columns) == 0 {
		return nil
	}
	for g, group := range w.Groups {
		slots := sample(w.Roster, agent.Group(g))
		values := make([]float64, len(slots))
		for _, column := range w.Scenario.Columns {
			if column.Group != agent.All && column.Group != agent.Group(g) {
				continue
			}
			if err := w.Column(column, slots, values); err != nil {
				r.blame(err)
			} else if known := slices.DeleteFunc(values, math.IsNaN); len(known) > 0 {
				slices.Sort(known)
				s := Spread{Column: column, Group: group.Name}
				for i, percent := range Percentiles {
					s.Values[i] = stat.Quantile(percent/100, stat.Empirical, known, nil)
				}
				spreads = append(spreads, s)
			}
		}
	}
	return spreads
}

func sample(roster *agent.Roster, g agent.Group) []agent.Slot {
	count, seen := roster.Count(g), 0
	slots := make([]agent.Slot, 0, min(count, spreadSample))
	for s := range roster.Living(g) {
		if seen++; len(slots)*count < seen*spreadSample {
			slots = append(slots, s)
		}
	}
	return slots
}
