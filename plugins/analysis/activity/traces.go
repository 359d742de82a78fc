package activity

import (
	"strconv"

	"github.com/biotope/biotope/plugins/analysis/internal/subject"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

type traceRow struct {
	Left, Right float64
	Choice      string
	Step        int
	Unit        string
	Activity    float32
}

// reportTraces shows the first trial that was run of each chosen condition.
func reportTraces(r *sdk.Result, s *subject.Probed, examples []subject.Trace, chosen []int) {
	traces := figure.Figure{
		Name: "traces", Title: "The units through single trials",
		Caption: "Each unit's activity after each step of one trial, up to the choice.",
	}
	var rows []traceRow
	var low, high float64
	for _, condition := range chosen {
		t, pair, choice := examples[condition], s.Pairs[condition], "none"
		if t.Choice != sdk.Undecided {
			choice = s.Choices[t.Choice]
		}
		steps := t.Activity.Len()
		cells := &figure.Cells{Width: steps, Label: "activity"}
		time := figure.Axis{Label: "step of the trial"}
		for step := range steps {
			time.Names = append(time.Names, strconv.Itoa(step+1))
		}
		for unit, name := range s.Units {
			for step := range steps {
				u := t.Activity.Row(step)[unit]
				rows = append(rows, traceRow{pair.Quantity[0], pair.Quantity[1], choice, step + 1, name, u})
				cells.Values, low, high = append(cells.Values, float64(u)), min(low, float64(u)), max(high, float64(u))
			}
		}
		traces.Panels = append(traces.Panels, figure.Panel{
			Title: describe(pair) + ", choice: " + choice, X: time, Y: figure.Axis{Label: "unit", Names: s.Units}, Cells: cells,
		})
	}
	for _, panel := range traces.Panels {
		panel.Cells.Min, panel.Cells.Max = low, high
	}
	r.Tables = append(r.Tables, table.Of("traces", "", rows))
	if len(chosen) > 0 {
		r.Figures = append(r.Figures, traces)
	}
}
