package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// A family is cases that are compared with each other, and so are run side by side.
type family struct {
	name, unit string
	rows       []row
}

// A row is one case. Its speed is the cost of the row that it is set against, over its own.
type row struct {
	name, against string
	cost
}

// add appends a case. If the row that it is set against is absent, it gets no ratio.
func (f *family) add(name, against string, c cost) { f.rows = append(f.rows, row{name, against, c}) }

// measure returns each row's costs by round. Every other round runs backward, so that a drift in
// the machine's speed favours no row.
func (f *family) measure(rounds int, measure func(cost) (float64, error)) ([][]float64, error) {
	costs := make([][]float64, len(f.rows))
	for round := range rounds {
		for i := range f.rows {
			if round%2 == 1 {
				i = len(f.rows) - 1 - i
			}
			seconds, err := measure(f.rows[i].cost)
			if err != nil {
				return nil, err
			}
			costs[i] = append(costs[i], seconds)
		}
	}
	return costs, nil
}

func (f *family) table(costs [][]float64) string {
	var t strings.Builder
	fmt.Fprintf(&t, "\n| %s | %s | Against | Speed | Range |\n|---|--:|---|--:|--:|\n", f.name, f.unit)
	for i, r := range f.rows {
		comparison := "| |"
		if j := slices.IndexFunc(f.rows, func(other row) bool { return other.name == r.against }); j >= 0 {
			comparison = r.against + " | " + speed(costs[i], costs[j])
		}
		fmt.Fprintf(&t, "| %s | %s | %s |\n", r.name, duration(median(costs[i])), comparison)
	}
	return t.String()
}

// speed returns the cells for the median and the range of the ratios within rounds.
func speed(own, other []float64) string {
	if min(slices.Min(own), slices.Min(other)) <= 0 {
		return "lost in noise |"
	}
	ratios := make([]float64, len(own))
	for i := range ratios {
		ratios[i] = other[i] / own[i]
	}
	return fmt.Sprintf("%#.3g | %#.3g–%#.3g", median(ratios), slices.Min(ratios), slices.Max(ratios))
}

func median(x []float64) float64 {
	sorted := slices.Sorted(slices.Values(x))
	return (sorted[len(x)/2] + sorted[(len(x)-1)/2]) / 2
}

func duration(seconds float64) string {
	value, prefix := humanize.ComputeSI(math.Max(seconds, 0))
	return fmt.Sprintf("%.4g %ss", math.Round(value*10)/10, prefix)
}
