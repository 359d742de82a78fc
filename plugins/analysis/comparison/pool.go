package comparison

import (
	"fmt"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/figure"
)

// mostCurves bounds the runs that the pooled figure draws.
const mostCurves = 100

// Summarize counts the runs that show all three effects, and draws each run's best agent.
func (a *Analysis) Summarize(runs int, read func(run int) (*sdk.Result, error)) (*sdk.Result, error) {
	panels := make([]figure.Panel, len(effects))
	for i, e := range effects {
		panels[i] = e.panel()
	}
	successes := 0
	for run := range runs {
		result, err := read(run)
		if err != nil {
			return nil, err
		}
		color := figure.Grey
		if result.Value("best_accuracy") >= a.params.Criterion && !slices.ContainsFunc(effects, func(e effect) bool { return !e.shown(result) }) {
			successes++
			color = 1
		}
		for i, e := range effects {
			if curve := storedCurve(result, e); run < mostCurves && len(curve.X) > 0 {
				curve.Color = color
				panels[i].Series = append(panels[i].Series, curve)
			}
		}
	}
	pooled := &sdk.Result{
		Findings: []string{fmt.Sprintf("In %d of %d runs the best agent is right in at least %s of trials and has the size, distance and reaction-time effects.",
			successes, runs, percent(a.params.Criterion))},
		Figures: []figure.Figure{{
			Name: "effects", Title: "The best agent of each run", Columns: len(panels), Panels: panels,
			Caption: "A line a run; grey where the agent falls short of the criterion or lacks one of the effects.",
		}},
	}
	pooled.Set("runs_with_effects", ratio(successes, runs))
	return pooled, nil
}

// storedCurve reads an effect back from a result's table. It is empty if nobody was left to test.
func storedCurve(result *sdk.Result, e effect) figure.Series {
	t, _ := result.Table("effects")
	names, _ := t.Column("effect")
	levels, _ := t.Column("level")
	values, _ := t.Column("value")
	curve := figure.Series{Mark: figure.Line}
	for i, name := range names.Texts {
		if name == e.name {
			curve.Add(levels.Numbers[i], values.Numbers[i])
		}
	}
	return curve
}
