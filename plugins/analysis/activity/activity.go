// Package activity describes what a subject's units do in trials, without lesions: their traces,
// what each tells of each stimulus, and their joint paths along the principal components. It knows
// brains only by their probe, and worlds only by their trials.
package activity

import (
	"fmt"
	"slices"

	"github.com/biotope/biotope/plugins/analysis/internal/subject"
	"github.com/biotope/biotope/sdk"
)

// Plugin is the analysis activity.
var Plugin = sdk.NewAnalysis(sdk.About{
	Name:       "activity",
	Summary:    "Traces of the units through chosen trials, their mutual information with each stimulus, and trajectories along the principal components.",
	Stateless:  true,
	NeedsProbe: true,
	Values: []sdk.ValueInfo{
		{Name: "left_information", Unit: "bits", Help: "The most that one unit's activity at the first step tells of the first side's quantity."},
		{Name: "right_information", Unit: "bits", Help: "The same for the second side."},
		{Name: "plane_variance", Help: "Share of the variance of activity that lies along the first two principal components."},
		{Name: "dimensions", Help: "Participation ratio of the principal components: how many dimensions the activity in effect fills."},
	},
}, New)

// Params are the settings of activity.
type Params struct {
	subject.Probe
	Trials  []Trial `help:"The trials to trace, such as [{ left = 2, right = 7 }]. If empty, the widest pair and a narrowest, each both ways round."`
	Repeats int     `default:"50" min:"2" max:"1000" source:"ours" help:"Trials of each pair from which information and components are estimated."`
	Bins    int     `default:"8" min:"2" max:"64" source:"ours" help:"Equally filled bins into which a unit's activity is sorted to estimate information."`
	Steps   int     `default:"8" min:"1" max:"100" unit:"steps" source:"ours" help:"How many of each trial's first steps enter the principal components."`
}

// A Trial is a pair of quantities to trace.
type Trial struct {
	Left  float32 `required:"true" help:"The quantity on the first side."`
	Right float32 `required:"true" help:"The quantity on the second side."`
}

// Analysis is an instance of activity.
type Analysis struct{ p Params }

// New builds the analysis.
func New(s sdk.Setup, p Params) (*Analysis, error) { return &Analysis{p}, p.Check(s) }

// Analyze implements sdk.Analysis.
func (a *Analysis) Analyze(lab sdk.Lab) (*sdk.Result, error) { return a.p.Each(lab, a.study) }

func (a *Analysis) study(s *subject.Probed) (*sdk.Result, error) {
	chosen, err := a.chosen(s.Task)
	if err != nil {
		return nil, err
	}
	examples := make([]subject.Trace, len(s.Pairs))
	information, paths := newInformation(s), newPaths(s, a.p.Steps)
	err = s.Record(a.p.Repeats, func(t subject.Trace) {
		information.add(t)
		paths.add(t)
		if examples[t.Condition].Activity.Data == nil {
			t.Activity.Data = slices.Clone(t.Activity.Data)
			examples[t.Condition] = t
		}
	})
	if err != nil {
		return nil, err
	}
	r := new(sdk.Result)
	reportTraces(r, s, examples, chosen)
	information.report(r, a.p.Bins)
	return r, paths.report(r, chosen)
}

// chosen returns the conditions to trace.
func (a *Analysis) chosen(t *subject.Task) ([]int, error) {
	find := func(left, right float64) int {
		return slices.IndexFunc(t.Pairs, func(p subject.Pair) bool { return p.Quantity == [2]float64{left, right} })
	}
	var chosen []int
	for _, trial := range a.p.Trials {
		condition := find(float64(trial.Left), float64(trial.Right))
		if condition < 0 {
			return nil, fmt.Errorf("trials: the apparatus has no trial of %g against %g; take two unequal quantities, from %v and from %v",
				trial.Left, trial.Right, t.Quantities(0), t.Quantities(1))
		}
		chosen = append(chosen, condition)
	}
	if len(chosen) > 0 {
		return chosen, nil
	}
	q := slices.Sorted(slices.Values(slices.Concat(t.Quantities(0), t.Quantities(1))))
	q = slices.Compact(q)
	least, most, middle, below := q[0], q[len(q)-1], q[len(q)/2], q[len(q)/2-1]
	for _, condition := range []int{find(most, least), find(middle, below), find(below, middle), find(least, most)} {
		if condition >= 0 && !slices.Contains(chosen, condition) {
			chosen = append(chosen, condition)
		}
	}
	return chosen, nil
}

func describe(p subject.Pair) string {
	return fmt.Sprintf("%g against %g", p.Quantity[0], p.Quantity[1])
}
