package pil

import (
	"math"
	"testing"

	"github.com/biotope/biotope/plugins/analysis/internal/stats"
	"github.com/biotope/biotope/plugins/analysis/internal/subject"
)

// leftOf returns the first side of a task with the quantities 1 to n.
func leftOf(n int) *side {
	s := &side{Probed: &subject.Probed{Task: new(subject.Task)}}
	for i := range n {
		s.quantities = append(s.quantities, float64(i+1))
		for j := range n {
			if i != j {
				s.Pairs = append(s.Pairs, subject.Pair{Level: [2]int{i, j}, Quantity: [2]float64{float64(i + 1), float64(j + 1)}})
			}
		}
	}
	return s
}

func TestShapes(t *testing.T) {
	for want, curve := range map[shape][]float64{
		flat:    {3, 3, 3, 3, 3},
		rising:  {0, 5, 9, 10, 8},
		falling: {9, 10, 5, 1, 2},
		peaked:  {0, 6, 10, 8, 5},
		dipped:  {5, 0, 2, 7, 10},
	} {
		if got := shapeOf(leftOf(5).quantities, curve); got != want {
			t.Errorf("%v is %s, want %s", curve, got, want)
		}
	}
}

// Of the orders of three different quantities, the two with o in the middle are conflicts.
func TestAThirdOfTriplesAreConflicts(t *testing.T) {
	var conflicts share
	for _, triple := range leftOf(9).triples() {
		conflicts.count(triple.conflict)
	}
	if want := (share{168, 9 * 8 * 7}); conflicts != want {
		t.Errorf("got %v, want %v", conflicts, want)
	}
}

// With 1 to 4, two values are left for o. They lie on both sides of p only for p = 2 with v = 3 or 4,
// and for p = 3 with v = 1 or 2, which costs 4 of the 24 trials.
func TestSteeringBound(t *testing.T) {
	if got := leftOf(4).steeringBound(); got != 20.0/24 {
		t.Errorf("got %g, want 20/24", got)
	}
}

// An agent that believes the planted 2 in a world of 1 to 3. The only consistent trials would need v
// between o and p, and there are none; it is wrong for v = 1, o = 2 and right in the three others.
func TestTally(t *testing.T) {
	s := leftOf(3)
	c := s.cellTrials(1)
	var choices []int32
	for _, trial := range c.trials {
		_, o := s.of(trial.Condition)
		choices = append(choices, s.calledFor(s.quantities[trial.Lesion]+0.5, o))
	}
	cells := s.tally(c, choices)
	want := cell{inconsistent: share{3, 4}, asIf: share{2, 2}, chosen: share{1, 2}, realScore: share{2, 2}, realChosen: share{1, 2}}
	if cells[1] != want {
		t.Errorf("with 2 planted: got %+v, want %+v", cells[1], want)
	}
	if want := (share{1, 1}); cells[2].consistent != want { // v = 2, o = 1
		t.Errorf("with 3 planted, the consistent trials are %v, want %v", cells[2].consistent, want)
	}
}

func TestTheVerdictNeedsEverySignAndIsCorrectedOverBothSides(t *testing.T) {
	unit := func(plus, minus, beta float64) unitTest {
		effect := func(x, p float64) stats.Test { return stats.Test{Estimate: stats.Estimate{Value: x}, P: p} }
		return unitTest{consistent: effect(plus, 0.001), inconsistent: effect(minus, 0.002), onChoices: stats.Regression{Slope: effect(beta, 0.01), Beta: beta}}
	}
	sides := [2]*side{{tests: []unitTest{unit(1, -1, 1), unit(1, -1, -1)}}, {tests: []unitTest{unit(-1, -1, 1), unit(1, 1, 1)}}}
	correct(sides)
	for i, want := range [][2]float64{{0.008, 0.04}, {0.008, 1}, {1, 1}, {1, 1}} {
		if u := sides[i/2].tests[i%2]; math.Abs(u.filterHolm-want[0])+math.Abs(u.verdictHolm-want[1]) > 1e-15 {
			t.Errorf("unit %d has the corrected p-values %g and %g, want %v", i, u.filterHolm, u.verdictHolm, want)
		}
	}
}

func TestAFittedDirectionCountsOnlyInAnAgentThatCompares(t *testing.T) {
	s := &side{plants: []plant{{method: setOfUnits, training: 0.5}, {method: fitted, training: 0.6}}}
	for correct, want := range map[int]method{510: setOfUnits, 600: fitted} {
		if got := (report{accuracy: stats.Proportion(correct, 1000)}).best(s).method; got != want {
			t.Errorf("with %d of 1000 right, the best is the %s, want the %s", correct, got, want)
		}
	}
}
