package comparison

import (
	"math"

	"github.com/biotope/biotope/plugins/analysis/internal/stats"
	"github.com/biotope/biotope/sdk/table"
)

func ratio(a, b int) float64 { return table.Ratio(float64(a), float64(b)) }

// rounded keeps six decimals of a fitted number, whose last bits depend on the CPU.
func rounded(x float64) float64 {
	if table.IsMissing(x) {
		return x
	}
	return float64(int64(math.Round(x*1e6))) / 1e6
}

// significance is the p-value below which a finding speaks of a trend.
const significance = 0.05

// line fits the points whose y exists, and reports whether there are two or more.
func line(x, y []float64) (stats.Regression, bool) {
	var xs, ys []float64
	for i := range y {
		if !table.IsMissing(y[i]) {
			xs, ys = append(xs, x[i]), append(ys, y[i])
		}
	}
	return stats.Regress(xs, ys), len(xs) > 1
}
