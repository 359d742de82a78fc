package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/report/chart"
	"github.com/biotope/biotope/core/report/timeline"
	"github.com/biotope/biotope/sdk/figure"
)

// overTime plots a table that grew with the run. Measures that never moved are listed in the caption.
func overTime(dir string, found *record.Findings, series record.Series) (figure.Figure, error) {
	history := timeline.New(series.Measures, found.Groups)
	values := make([]float64, len(series.Measures))
	var columns []int
	err := record.ScanSeries(dir, series.Table, func(names []string, row []float64) {
		if columns == nil {
			columns = append(columns, slices.Index(names, "step"))
			for _, m := range series.Measures {
				columns = append(columns, slices.Index(names, m.Name))
			}
		}
		if !slices.Contains(columns, -1) {
			for i, column := range columns[1:] {
				values[i] = row[column]
			}
			history.Add(row[columns[0]], values)
		}
	})
	if err == nil && slices.Contains(columns, -1) {
		err = fmt.Errorf("the table %s lacks a column that the run wrote", series.Table)
	}
	f := figure.Figure{Name: series.Table, Title: "Values of " + series.Table + " over time"}
	if series.Table == "measures" {
		f.Title = "Measures over time"
	}
	var constants []string
	for _, p := range history.Panels() {
		if series.Analysis {
			p.Title = strings.TrimPrefix(p.Title, series.Table+".")
		}
		if lo, hi := extent(p.Series, func(s figure.Series) []float64 { return s.Y }); lo < hi && len(f.Panels) < chart.MaxPanels {
			f.Panels = append(f.Panels, p)
		} else if lo == hi && sampled(p.Series[0]) > 1 {
			constant := p.Title + " = " + number(lo)
			if len(p.Series) > 1 {
				constant += " in each group"
			}
			constants = append(constants, constant)
		}
	}
	if len(constants) > 0 {
		f.Caption = "Unchanged: " + strings.Join(constants, "; ") + "."
	}
	return withChanges(f, found.Changes), err
}

func sampled(s figure.Series) int { return len(slices.DeleteFunc(slices.Clone(s.Y), math.IsNaN)) }

// extent returns the least and the greatest of some of the series' numbers, skipping missing ones.
func extent(series []figure.Series, numbers func(figure.Series) []float64) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, s := range series {
		for _, x := range numbers(s) {
			if !math.IsNaN(x) {
				lo, hi = min(lo, x), max(hi, x)
			}
		}
	}
	return lo, hi
}

// withChanges marks changes on each panel whose x axis is labelled "step", and explains them in the caption.
func withChanges(f figure.Figure, changes []record.Change) figure.Figure {
	f.Panels = slices.Clone(f.Panels)
	marked := false
	for i, p := range f.Panels {
		if !strings.EqualFold(p.X.Label, timeline.Axis) {
			continue
		}
		lo, hi := extent(p.Series, func(s figure.Series) []float64 { return s.X })
		rules := timeline.Rules(changes, lo, hi, !marked)
		f.Panels[i].Rules, marked = slices.Concat(p.Rules, rules), marked || len(rules) > 0
	}
	if marked {
		f.Caption = strings.TrimSpace(f.Caption + " Upright dashed lines mark changes: " + strings.Join(describeChanges(changes), "; ") + ".")
	}
	return f
}

func describeChanges(changes []record.Change) (phrases []string) {
	for _, c := range changes {
		if c.Until > c.At {
			phrases = append(phrases, fmt.Sprintf("%s, ramped from step %s to %s", c.Label, humanize.Comma(c.At), humanize.Comma(c.Until)))
		} else {
			phrases = append(phrases, fmt.Sprintf("%s at step %s", c.Label, humanize.Comma(c.At)))
		}
	}
	return phrases
}
