package comparison

import (
	"math"
	"testing"

	"github.com/biotope/biotope/plugins/analysis/internal/subject"
	"github.com/biotope/biotope/sdk/table"
)

// fit gives weber the counts that a rule of choosing the second side comes to.
func fit(repeats int, second func(a, b float64) float64) float64 {
	var pairs []subject.Pair
	var tallies []subject.Tally
	for i := range 81 {
		if pair := (subject.Pair{Quantity: [2]float64{float64(i/9 + 1), float64(i%9 + 1)}}); i/9 != i%9 {
			n := int(math.Round(float64(repeats) * second(pair.Quantity[0], pair.Quantity[1])))
			chose := [2]int{repeats - n, n}
			pairs, tallies = append(pairs, pair), append(tallies, subject.Tally{Trials: repeats, Chose: chose, Correct: chose[pair.Greater()]})
		}
	}
	return weber(pairs, tallies)
}

func TestWeberRecoversThePlantedFraction(t *testing.T) {
	for _, c := range []struct{ w, bias float64 }{{0.05, 0}, {0.15, 0}, {0.4, 1}, {0.2, -2}, {3, 0.3}} {
		got := fit(1_000_000, func(a, b float64) float64 {
			return (1 + math.Erf(((b-a)/(c.w*math.Sqrt(a*a+b*b))+c.bias)/math.Sqrt2)) / 2
		})
		if !(math.Abs(got/c.w-1) < 1e-3) {
			t.Errorf("%+v: fitted %g", c, got)
		}
	}
}

func TestWeberAtTheExtremes(t *testing.T) {
	above := func(margin float64) func(a, b float64) float64 {
		return func(a, b float64) float64 { return (1 + math.Copysign(1, b-margin*a)) / 2 }
	}
	if w := fit(1000, above(1)); w != 0 {
		t.Errorf("an agent that never errs has w = %g", w)
	}
	if w := fit(1000, above(1.7)); !(w > 0 && w < 0.02) {
		t.Errorf("an agent with a bias and no noise has w = %g", w)
	}
	if w := fit(1000, func(a, b float64) float64 { return a / (a + b) }); !table.IsMissing(w) {
		t.Errorf("an agent that goes for less has w = %g", w)
	}
}
