package shapley

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/biotope/biotope/plugins/analysis/internal/stats"
	"github.com/biotope/biotope/plugins/analysis/internal/subject"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

const alpha = 0.05

type contributionRow struct {
	Unit                                   string
	Contribution, StandardError, Low, High float64
}

type interactionRow struct {
	First, Second                        string
	Interaction, StandardError, P, HolmP float64
}

func report(s *subject.Probed, found solution) *sdk.Result {
	contributions, interactions := rows(s.Units, found)
	r := &sdk.Result{
		Tables:  []table.Table{table.Of("contributions", "", contributions), table.Of("interactions", "", interactions)},
		Figures: []figure.Figure{contributionFigure(contributions), interactionFigure(s.Units, found)},
	}
	r.Set("intact_accuracy", found.all.Value)
	r.Set("lesioned_accuracy", found.none.Value)
	r.Set("top_contribution", contributions[0].Contribution)

	text := fmt.Sprintf("Agent %d scores %.0f%% intact, and %.0f%% with every unit held at its mean.", s.Subject.ID, 100*found.all.Value, 100*found.none.Value)
	if total := found.all.Value - found.none.Value; found.all.Low > found.none.High {
		var leaders []string
		for sum := 0.0; sum < total/2 && len(leaders) < len(contributions); {
			c := contributions[len(leaders)]
			sum, leaders = sum+c.Contribution, append(leaders, fmt.Sprintf("%s (%.1f ± %.1f points)", c.Unit, 100*c.Contribution, 100*c.StandardError))
		}
		r.Set("units_for_half", float64(len(leaders)))
		text += fmt.Sprintf(" Half of the difference is owed to %d of its %d units: %s.", len(leaders), len(s.Units), strings.Join(leaders, ", "))
	} else {
		text += " There is no clear gain to share out among its units."
	}

	if found.none.High < 0.25 {
		text += " Wholly lesioned it seldom chooses at all, so a unit also earns by making it move; undecided = 0.5 sets that aside."
	}

	sure := slices.DeleteFunc(slices.Clone(interactions), func(i interactionRow) bool { return i.HolmP >= alpha })
	r.Set("interactions", float64(len(sure)))
	r.Findings = []string{text, aboutInteractions(sure, interactions)}
	return r
}

// rows lists contributions from the greatest down, and interactions from the strongest down.
func rows(units []string, found solution) (contributions []contributionRow, interactions []interactionRow) {
	var p []float64
	for i, c := range found.contributions {
		contributions = append(contributions, contributionRow{units[i], c.Value, c.Error, c.Low, c.High})
		for j, pair := range found.interactions[i] {
			interactions, p = append(interactions, interactionRow{units[j], units[i], pair.Value, pair.Error, pair.P, 0}), append(p, pair.P)
		}
	}
	for i, corrected := range stats.Holm(p) {
		interactions[i].HolmP = corrected
	}
	slices.SortStableFunc(contributions, func(a, b contributionRow) int { return cmp.Compare(b.Contribution, a.Contribution) })
	slices.SortStableFunc(interactions, func(a, b interactionRow) int { return cmp.Compare(math.Abs(b.Interaction), math.Abs(a.Interaction)) })
	return contributions, interactions
}

// aboutInteractions names the strongest of the sure interactions, or else of all.
func aboutInteractions(sure, all []interactionRow) string {
	text := fmt.Sprintf("After Holm's correction, %d of the %d pairs of units show an interaction.", len(sure), len(all))
	switch {
	case len(sure) > 0:
		return text + " The strongest is " + describe(sure[0]) + "."
	case len(all) > 0 && all[0].Interaction != 0:
		return text + " The greatest estimate, which more rounds would test, is " + describe(all[0]) + "."
	}
	return text
}

func describe(i interactionRow) string {
	meaning := "each does more when the other is intact"
	if i.Interaction < 0 {
		meaning = "each can stand in for the other"
	}
	return fmt.Sprintf("that of %s and %s (%+.1f ± %.1f points): %s", i.First, i.Second, 100*i.Interaction, 100*i.StandardError, meaning)
}

func contributionFigure(contributions []contributionRow) figure.Figure {
	bars, units := figure.Series{Mark: figure.Bars}, figure.Axis{Label: "unit"}
	for i, c := range contributions {
		bars.Add(float64(i), c.Contribution)
		bars.Low, bars.High, units.Names = append(bars.Low, c.Low), append(bars.High, c.High), append(units.Names, c.Unit)
	}
	return figure.Figure{
		Name: "contributions", Title: "What each unit contributes",
		Caption: "The gain in accuracy from restoring a unit, averaged over random orders of restoring them all, with 95% intervals.",
		Panels:  []figure.Panel{{X: units, Y: figure.Axis{Label: "contribution to accuracy"}, Series: []figure.Series{bars}}},
	}
}

func interactionFigure(units []string, found solution) figure.Figure {
	n := len(units)
	cells := &figure.Cells{Width: n, Values: slices.Repeat([]float64{table.Missing}, n*n), Label: "interaction", Scale: figure.Diverging, Max: 0.01}
	for i, row := range found.interactions {
		for j, pair := range row {
			cells.Values[i*n+j], cells.Values[j*n+i] = pair.Value, pair.Value
			cells.Max = max(cells.Max, math.Abs(pair.Value))
		}
	}
	cells.Min = -cells.Max
	axis := figure.Axis{Label: "unit", Names: units}
	return figure.Figure{
		Name: "interactions", Title: "How pairs of units interact",
		Caption: "Above 0, two units do more together than apart; below 0, each can stand in for the other. The table has the standard errors.",
		Panels:  []figure.Panel{{X: axis, Y: axis, Square: true, Cells: cells}},
	}
}
