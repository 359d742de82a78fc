// Package comparison is the analysis "comparison", which tests whether agents choose the greater of
// two quantities, and whether they err as animals do.
package comparison

import (
	"github.com/biotope/biotope/plugins/analysis/internal/subject"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
)

// Plugin is the analysis "comparison".
var Plugin = sdk.NewAnalysis(sdk.About{
	Name:      "comparison",
	Summary:   "Offers every agent each pair of unequal quantities, and studies the best agent's errors and times on fresh trials.",
	Citations: []string{"Hope, Stoianov and Zorzi (2006). Searching for Emergent Representations in Evolved Dynamical Systems."},
	Stateless: true,
	Values: []sdk.ValueInfo{
		{Name: "best_accuracy", Help: "The best agent's share of correct choices, on fresh trials."},
		{Name: "median_accuracy", Help: "The median agent's share of correct choices."},
		{Name: "discriminators", Help: "Share of agents whose accuracy reaches the criterion."},
		{Name: "undecided", Help: "Share of all agents' trials that ended with no choice; these count as wrong."},
		{Name: "shared_bias", Help: "How far the whole population leans to one side: 0 is even, 1 is always the same side."},
		{Name: "side_bias", Help: "The best agent's share of trials ending on the second side (right) less that on the first."},
		{Name: "size_slope", Help: "Change in the best agent's accuracy per unit of the smaller quantity; negative is the size effect."},
		{Name: "size_slope_at_equal_distance", Help: "The same with the difference held constant, which frees it of the distance effect."},
		{Name: "distance_slope", Help: "Change in the best agent's accuracy per unit of difference; positive is the distance effect."},
		{Name: "reaction_slope", Unit: "steps", Help: "Change in the best agent's reaction time per unit of difference."},
		{Name: "weber_fraction", Help: "The best agent's fitted noise, as a share of the quantity; absent unless it does better than chance."},
		{Name: "reaction_correlation", Help: "Correlation over agents of accuracy with reaction time; positive if poor discriminators decide faster."},
		{Name: "intake_correlation", Help: "Correlation over agents of accuracy with intake."},
		{Name: "bias_onset", Unit: "steps", Help: "First sample at which one side leads the other by 2·criterion − 1 of all trials, undecided ones included."},
		{Name: "discrimination_onset", Unit: "steps", Help: "First sample at which the median accuracy reaches the criterion."},
		{Name: "runs_with_effects", Pooled: true, Help: "Share of runs whose best agent reaches the criterion and has the size, distance and reaction-time effects."},
	},
}, New)

// Params are the settings of comparison.
type Params struct {
	subject.Apparatus
	Repeats        int          `default:"50" min:"1" max:"10000" source:"paper" help:"Trials of each pair, for every agent."`
	FreshRepeats   int          `default:"1000" min:"1" max:"10000" source:"ours" help:"Fresh trials of each pair for the best agent, so that the luck that made it best is left out."`
	InterimRepeats int          `default:"3" min:"1" max:"500" source:"ours" help:"Trials of each pair for every agent before the end of the run; the best agent then gets twenty times as many."`
	Criterion      float64      `default:"0.6" min:"0.5" max:"1" source:"ours" help:"The share of choices, correct or to one side, that counts as discrimination or as bias."`
	Intake         param.Column `default:"fitness" help:"The per-agent measure to set beside accuracy, or empty for none."`
}

// An Analysis tests copies of the living.
type Analysis struct{ params Params }

var _ sdk.Summarizer = (*Analysis)(nil)

// New builds the analysis.
func New(_ sdk.Setup, p Params) (*Analysis, error) { return &Analysis{p}, nil }

// Analyze implements sdk.Analysis.
func (a *Analysis) Analyze(lab sdk.Lab) (*sdk.Result, error) {
	result := new(sdk.Result)
	if len(lab.Agents()) == 0 {
		result.Findings = []string{"No agent is left alive to be tested."}
		return result, nil
	}
	repeats, freshRepeats := a.params.Repeats, a.params.FreshRepeats
	if !lab.Final() {
		repeats, freshRepeats = a.params.InterimRepeats, 20*a.params.InterimRepeats
	}
	all, err := a.testPopulation(lab, repeats)
	if err != nil {
		return nil, err
	}
	all.measure(result, a.params.Criterion)
	best, err := retest(lab, all.task, all.best, freshRepeats)
	if err != nil {
		return nil, err
	}
	best.measure(result)
	if !lab.Final() {
		return result, nil
	}
	best.report(result)
	all.report(result, string(a.params.Intake))
	history, err := lab.History()
	if err != nil {
		return nil, err
	}
	reportCourse(result, history, lab.Tick().Step, a.params.Criterion)
	return result, nil
}
