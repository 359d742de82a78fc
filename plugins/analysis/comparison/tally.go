package comparison

import (
	"math"

	"github.com/biotope/biotope/plugins/analysis/internal/stats"
	"github.com/biotope/biotope/plugins/analysis/internal/subject"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/table"
)

// A tally counts the outcomes of some trials.
type tally struct {
	trials, correct int
	chose           [2]int
	steps           int // of the decided trials
}

func (t *tally) count(pair subject.Pair, choice, steps int32) {
	t.trials++
	if choice == sdk.Undecided {
		return
	}
	t.chose[choice]++
	t.steps += int(steps)
	if choice == pair.Greater() {
		t.correct++
	}
}

func (t *tally) add(u tally) {
	*t = tally{t.trials + u.trials, t.correct + u.correct, [2]int{t.chose[0] + u.chose[0], t.chose[1] + u.chose[1]}, t.steps + u.steps}
}

func (t *tally) decided() int { return t.chose[0] + t.chose[1] }

// A score is what a tally comes to, as columns of a table.
type score struct {
	Accuracy, ReactionTime, SideBias, Undecided float64
}

func (t *tally) score() score {
	return score{
		Accuracy: ratio(t.correct, t.trials), ReactionTime: ratio(t.steps, t.decided()),
		SideBias: ratio(t.chose[1]-t.chose[0], t.trials), Undecided: ratio(t.trials-t.decided(), t.trials),
	}
}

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
