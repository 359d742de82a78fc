package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/biotope/biotope/core/experiment"
	"github.com/biotope/biotope/core/record"
)

// The most of a sweep that a terminal shows.
const shownConditions, shownValues = 40, 3

// showPooled is show for an experiment. Of a sweep it gives the first few values by condition, where
// means over all runs would say little.
func (a *app) showPooled(f *record.Findings, plan *experiment.Plan, dir string, check bool) error {
	means, _ := f.Results[0].Result.Table("means")
	if plan.Conditions == 1 || plan.Conditions > shownConditions || means.Len() == 0 {
		return a.show(f, dir, check)
	}
	names, _ := means.Column("value")
	mean, _ := means.Column("mean")
	high, _ := means.Column("high")
	rows := make([][]string, plan.Conditions+1)
	for _, factor := range plan.Factors {
		rows[0] = append(rows[0], factor.Path)
		for c := range plan.Conditions {
			rows[c+1] = append(rows[c+1], fmt.Sprintf("%.60s", experiment.Word(plan.Value(c, factor))))
		}
	}
	for i := range min(means.Len(), shownValues*plan.Conditions) {
		c, text := i%plan.Conditions, "none"
		if c == 0 {
			rows[0] = append(rows[0], names.Texts[i])
		}
		if !math.IsNaN(mean.Numbers[i]) {
			text = number(&mean.Numbers[i])
		}
		if half := high.Numbers[i] - mean.Numbers[i]; !math.IsNaN(half) {
			text += " ± " + number(&half)
		}
		rows[c+1] = append(rows[c+1], text)
	}
	out := newColumns(a.out)
	fmt.Fprintf(out, "%s\n\n", strings.TrimSpace(printable(f.Title)+"\nMeans by condition, with 95% intervals"))
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprintf(out, "  %s\t", printable(cell))
		}
		fmt.Fprintln(out)
	}
	if err := out.Flush(); err != nil {
		return failed(err)
	}
	rest := *f
	rest.Title, rest.Values = "", nil
	return a.show(&rest, dir, check)
}
