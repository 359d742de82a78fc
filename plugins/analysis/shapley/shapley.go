// Package shapley shares a subject's accuracy out among its units, by the multi-perturbation
// analysis of Keinan and others (2004). It knows brains only by their probe, and worlds only by
// their trials.
package shapley

import (
	"fmt"

	"github.com/biotope/biotope/plugins/analysis/internal/subject"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/rng"
)

// Plugin is the analysis shapley.
var Plugin = sdk.NewAnalysis(sdk.About{
	Name:       "shapley",
	Summary:    "Each unit's contribution to accuracy over many lesions at once, with standard errors and the interaction of every pair.",
	Citations:  []string{"Keinan, Sandbank, Hilgetag, Meilijson and Ruppin (2004). Fair Attribution of Functional Contribution in Artificial and Biological Networks."},
	Stateless:  true,
	NeedsProbe: true,
	Values: []sdk.ValueInfo{
		{Name: "intact_accuracy", Help: "Accuracy with no lesion."},
		{Name: "lesioned_accuracy", Help: "Accuracy with every unit held at its overall mean."},
		{Name: "top_contribution", Help: "The greatest contribution of one unit to accuracy."},
		{Name: "units_for_half", Unit: "units", Help: "The fewest units whose contributions make up half of the total."},
		{Name: "interactions", Unit: "pairs", Help: "Pairs of units whose interaction differs from 0 at p < 0.05, after Holm's correction."},
	},
}, New)

// Params are the settings of shapley.
type Params struct {
	subject.Probe
	Rounds        int     `default:"10" min:"5" max:"1000" source:"ours" help:"Rounds of as many random orders as there are units. Standard errors come from the spread between rounds."`
	Repeats       int     `default:"1" min:"1" max:"100" source:"ours" help:"Trials of each pair for each lesion of an order."`
	TuningRepeats int     `default:"20" min:"1" max:"10000" source:"ours" help:"Trials of each pair from which the units' overall means are taken."`
	Undecided     float64 `default:"0" min:"0" max:"1" source:"ours" help:"What a trial without a choice scores. With 0.5 it counts as a guess, and a unit that only makes the agent move earns less."`
}

// mostUnits bounds the work, which grows with the fourth power of a fully connected brain's size.
const mostUnits = 256

// Analysis is an instance of shapley.
type Analysis struct{ p Params }

// New builds the analysis.
func New(s sdk.Setup, p Params) (*Analysis, error) { return &Analysis{p}, p.Check(s) }

// Analyze implements sdk.Analysis.
func (a *Analysis) Analyze(lab sdk.Lab) (*sdk.Result, error) { return a.p.Each(lab, a.study) }

func (a *Analysis) study(s *subject.Probed) (*sdk.Result, error) {
	if len(s.Units) > mostUnits {
		return nil, fmt.Errorf("it has %d units, and shapley takes at most %d", len(s.Units), mostUnits)
	}
	means, steps := make([]float64, len(s.Units)), 0.0
	err := s.Record(a.p.TuningRepeats, func(t subject.Trace) {
		steps += float64(t.Activity.Len())
		for i, u := range t.Activity.Data {
			means[i%len(means)] += float64(u)
		}
	})
	if err != nil {
		return nil, err
	}
	holds := make([]sdk.Hold, len(means))
	for unit, sum := range means {
		holds[unit] = sdk.Hold{Unit: unit, Value: float32(sum / steps)}
	}
	found, err := solve(len(s.Units), a.p.Rounds, a.accuracy(s, holds), s.Key.Named("orders"))
	if err != nil {
		return nil, err
	}
	return report(s, found), nil
}

// accuracy is the game in which the units outside a coalition are held.
func (a *Analysis) accuracy(s *subject.Probed, holds []sdk.Hold) game {
	var trials []sdk.Trial
	return func(coalitions [][]bool, key rng.Key) ([]float64, error) {
		lesions := make([]sdk.Lesion, len(coalitions))
		trials = trials[:0]
		for i, coalition := range coalitions {
			for unit, free := range coalition {
				if !free {
					lesions[i] = append(lesions[i], holds[unit])
				}
			}
			trials = s.Repeat(trials, 0, int32(i), a.p.Repeats, key)
		}
		choices, err := s.Try(lesions, trials)
		if err != nil {
			return nil, err
		}
		worth, each := make([]float64, len(coalitions)), a.p.Repeats*len(s.Pairs)
		for i, choice := range choices {
			switch choice {
			case s.Pairs[trials[i].Condition].Greater():
				worth[i/each]++
			case sdk.Undecided:
				worth[i/each] += a.p.Undecided
			}
		}
		for i := range worth {
			worth[i] /= float64(each)
		}
		return worth, nil
	}
}
