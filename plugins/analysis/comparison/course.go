package comparison

import (
	"fmt"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// reportCourse says when side bias and discrimination arose, if the analysis also ran before the end.
func reportCourse(result *sdk.Result, history table.Table, now int64, criterion float64) {
	steps, _ := history.Column("step")
	course := func(value, name string) figure.Series {
		series := figure.Series{Mark: figure.Line, Name: name}
		past, _ := history.Column(value)
		for i, y := range past.Numbers {
			if step := steps.Numbers[i]; step < float64(now) {
				series.Add(step, y)
			}
		}
		series.Add(float64(now), result.Value(value))
		return series
	}
	median, best := course("median_accuracy", "median accuracy"), course("best_accuracy", "best accuracy")
	bias := course("shared_bias", "side bias of the population")
	if len(median.X) < 2 {
		return
	}
	biased, discriminating := onset(bias, 2*criterion-1), onset(median, criterion)
	result.Set("bias_onset", biased)
	result.Set("discrimination_onset", discriminating)
	result.Findings = append(result.Findings, fmt.Sprintf("At a criterion of %s of choices, a shared side bias %s, and discrimination by the median agent %s.",
		percent(criterion), arose(biased), arose(discriminating)))

	panel := figure.Panel{X: figure.Axis{Label: "step", Log: true}, Y: figure.Axis{Max: 1}, Rules: []figure.Rule{{At: 0.5, Label: "chance"}}}
	for _, series := range []figure.Series{median, best, bias, course("undecided", "no choice")} {
		if series.X[0] == 0 { // it has no place on a logarithmic axis
			series.X, series.Y = series.X[1:], series.Y[1:]
		}
		panel.Series = append(panel.Series, series)
	}
	result.Figures = append(result.Figures, figure.Figure{
		Name: "course", Title: "Side bias and discrimination over time", Panels: []figure.Panel{panel},
		Caption: "Side bias is 0 when the population's choices split evenly, and 1 when all go one way. A trial with no choice counts as wrong, so accuracy can lie far below chance.",
	})
}

// onset returns the first x at which y reaches a level, or Missing.
func onset(series figure.Series, level float64) float64 {
	for i, y := range series.Y {
		if y >= level {
			return series.X[i]
		}
	}
	return table.Missing
}

func arose(step float64) string {
	if table.IsMissing(step) {
		return "was never seen"
	}
	return fmt.Sprintf("was first seen at step %.0f", step)
}
