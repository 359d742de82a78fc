package pool

import (
	"math"
	"testing"

	"github.com/biotope/biotope/sdk/table"
)

// The expected numbers are SciPy's: ttest_1samp, ttest_ind, ttest_rel and spearmanr.
func TestStatisticsMatchSciPy(t *testing.T) {
	a, b := []float64{2.1, 3.4, 1.9, 5.6, 4.4}, []float64{1.0, 2.9, 2.2, 1.7, 0.4}
	fewer := []float64{1.0, 2.9, table.Missing, 2.2, 1.7}
	rho, _ := spearman([]float64{1, 2, 2, 3, 9, 4, 5, 5}, []float64{3, 1, 4, 4, table.Missing, 9, 6, 8})
	g, none := hedges(momentsOf(a), momentsOf(fewer)), table.Missing
	for name, c := range map[string][2]estimate{
		"mean":        {momentsOf(a).estimate(), {3.48, 1.5416515396944317, 5.418348460305568}},
		"Welch":       {difference(a, fewer, false), {1.53, -0.4263729804496337, 3.486372980449633}},
		"paired":      {difference(a, b, true), {1.84, -0.6302561202019406, 4.31025612020194}},
		"Hedges":      {{value: g}, {value: 1.0529401662313473}},
		"Spearman":    {rho, {0.7981987297166115, -0.03166029, 0.97663372}},
		"one run":     {momentsOf(a[:1]).estimate(), {2.1, none, none}},
		"no run":      {difference(a, []float64{none}, false), unknown},
		"one of each": {difference(a[:1], b[:1], false), {1.1, none, none}},
		"no variance": {difference([]float64{3, 3}, []float64{1, 1}, false), {2, 2, 2}},
	} {
		got, want := c[0], c[1]
		for _, pair := range [][2]float64{{got.value, want.value}, {got.low, want.low}, {got.high, want.high}} {
			if math.IsNaN(pair[0]) != math.IsNaN(pair[1]) || math.Abs(pair[0]-pair[1]) > 1e-7 {
				t.Errorf("%s: got %v, want %v", name, got, want)
			}
		}
	}
}
