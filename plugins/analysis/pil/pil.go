// Package pil finds where a brain keeps quantities, by partial informational lesions: if some
// activity stands for a quantity, then holding it at its mean for another quantity should fool the
// agent. It knows brains only by their probe, and worlds only by their trials.
//
// Throughout, v is the true quantity on the side under study, o the quantity on the other side, and
// p the planted one.
package pil

import (
	"github.com/biotope/biotope/plugins/analysis/internal/subject"
	"github.com/biotope/biotope/sdk"
)

// Plugin is the analysis pil.
var Plugin = sdk.NewAnalysis(sdk.About{
	Name:       "pil",
	Summary:    "Partial informational lesions: finds the units, sets of units and directions of activity that carry each side's quantity.",
	Citations:  []string{"Hope, Stoianov and Zorzi (2006). Searching for Emergent Representations in Evolved Dynamical Systems."},
	Stateless:  true,
	NeedsProbe: true,
	Values: []sdk.ValueInfo{
		{Name: "accuracy", Help: "The subject's accuracy without a lesion."},
		{Name: "filter_passes", Unit: "units", Help: "Units that pass the Filter test, counted once for each side."},
		{Name: "published_passes", Unit: "units", Help: "Those that also pass the Comparison test as published, on accuracy."},
		{Name: "choice_passes", Unit: "units", Help: "Those that pass the Filter test and the Comparison test on choices, uncorrected."},
		{Name: "verdict_passes", Unit: "units", Help: "Those that still pass both after Holm's correction over all units and sides."},
		{Name: "left_passes", Unit: "units", Help: "Units that the verdict names for the first side."},
		{Name: "right_passes", Unit: "units", Help: "Units that the verdict names for the second side."},
		{Name: "rising_passes", Unit: "units", Help: "Named units whose activity rises with the quantity."},
		{Name: "falling_passes", Unit: "units", Help: "Named units whose activity falls with the quantity."},
		{Name: "peaked_passes", Unit: "units", Help: "Named units that are most active at a middling quantity."},
		{Name: "dipped_passes", Unit: "units", Help: "Named units that are least active at a middling quantity."},
		{Name: "unit_fooling_rate", Help: "Fooling rate of the best single unit, on fresh trials."},
		{Name: "set_fooling_rate", Help: "Fooling rate of the best set of units, on fresh trials."},
		{Name: "unlesioned_fooling_rate", Help: "The same rate with no lesion, on that set's side."},
		{Name: "regression_fooling_rate", Help: "Fooling rate of the best regression of activity on quantity, on fresh trials."},
		{Name: "best_fooling_rate", Help: "Fooling rate of the best set or direction, on fresh trials. A fitted direction counts only if the subject is above chance."},
		{Name: "best_unlesioned_fooling_rate", Help: "The same rate with no lesion, on that lesion's side."},
		{Name: "best_blank_fooling_rate", Help: "The same rate with that lesion held at its overall mean, which plants nothing."},
		{Name: "best_agreement", Help: "Under that lesion, the share of all choices that the planted quantity calls for."},
	},
}, New)

// Params are the settings of pil.
type Params struct {
	subject.Probe
	TuningRepeats int     `default:"100" min:"1" max:"10000" source:"paper" help:"Trials of each pair from which mean activities are taken."`
	Repeats       int     `default:"10" min:"2" max:"1000" source:"ours" help:"Repeats of each planted quantity in the Filter and Comparison tests; 10 gives the paper's N of 90."`
	Alpha         float64 `default:"0.05" above:"0" max:"0.5" source:"paper" help:"A test is passed when p is below this."`
	OnsetSteps    int     `default:"1" min:"1" max:"10000" unit:"steps" source:"ours" help:"Length of a trial's onset, whose means are also tried for sets and directions."`
	SetSize       int     `default:"6" min:"1" max:"64" unit:"units" source:"ours" help:"The most units in a set."`
	SearchRounds  int     `default:"24" min:"0" max:"10000" source:"ours" help:"Rounds of the search for a fitted direction; with 0 there is none."`
	FreshRepeats  int     `default:"10" min:"1" max:"1000" source:"ours" help:"Fresh trials of each true, other and planted quantity on which a lesion is scored."`
}

// Analysis is an instance of pil.
type Analysis struct{ p Params }

// New builds the analysis.
func New(s sdk.Setup, p Params) (*Analysis, error) { return &Analysis{p}, p.Check(s) }

// Analyze implements sdk.Analysis.
func (a *Analysis) Analyze(lab sdk.Lab) (*sdk.Result, error) { return a.p.Each(lab, a.study) }

// A side is all that is found about one side's quantity in one subject.
type side struct {
	*subject.Probed
	index      int
	name       string
	quantities []float64
	whole      tuning
	onset      tuning
	tests      []unitTest // by unit
	plants     []plant
}

func (a *Analysis) study(s *subject.Probed) (*sdk.Result, error) {
	var sides [2]*side
	for i := range sides {
		sides[i] = &side{Probed: s, index: i, name: s.Choices[i], quantities: s.Quantities(i)}
	}
	accuracy, err := tune(sides, a.p)
	if err != nil {
		return nil, err
	}
	for _, side := range sides {
		if err := side.testUnits(a.p.Repeats); err != nil {
			return nil, err
		}
		if err := side.findPlants(a.p); err != nil {
			return nil, err
		}
	}
	correct(sides)
	r := report{sides, accuracy, a.p.Alpha}
	return r.result(), nil
}

// calledFor returns the choice that is correct if this side holds one quantity and the other another.
func (s *side) calledFor(own, other float64) int32 {
	if own > other {
		return int32(s.index)
	}
	return int32(1 - s.index)
}

// of returns v and o in a condition.
func (s *side) of(condition int32) (own, other float64) {
	q := s.Pairs[condition].Quantity
	return q[s.index], q[1-s.index]
}

// A share counts how often something held.
type share struct{ yes, of int }

func (s *share) count(held bool) {
	s.of++
	if held {
		s.yes++
	}
}

func (s share) rate() float64 { return float64(s.yes) / float64(max(s.of, 1)) }
