package shapley

import (
	"math"
	"slices"
	"testing"

	"github.com/biotope/biotope/sdk/rng"
)

func solved(t *testing.T, players, rounds int, worth func(in []bool) bool) solution {
	t.Helper()
	found, err := solve(players, rounds, func(coalitions [][]bool, _ rng.Key) ([]float64, error) {
		worths := make([]float64, len(coalitions))
		for i, in := range coalitions {
			if worth(in) {
				worths[i] = 1
			}
		}
		return worths, nil
	}, 1)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestKnownGamesComeOutExactly(t *testing.T) {
	for name, game := range map[string]struct {
		worth       func(in []bool) bool
		interaction float64
	}{
		"either suffices": {func(in []bool) bool { return in[0] || in[1] }, -1},
		"both are needed": {func(in []bool) bool { return in[0] && in[1] }, 1},
	} {
		for _, players := range []int{2, 3, 4, 7, 25} { // all but two are dummies
			found := solved(t, players, 3, game.worth)
			for i, c := range found.contributions {
				if want := append([]float64{0.5, 0.5}, make([]float64, players)...)[i]; c.Value != want || c.Error != 0 {
					t.Errorf("%s, %d players: player %d contributes %+v, want %g", name, players, i, c, want)
				}
				for j, pair := range found.interactions[i] {
					want := 0.0
					if i == 1 {
						want = game.interaction
					}
					if pair.Value != want || pair.Error != 0 {
						t.Errorf("%s, %d players: %d and %d interact by %+v, want %g", name, players, j, i, pair, want)
					}
				}
			}
		}
	}
}

// In the glove game, player 0 has the left glove and 1 and 2 a right one each: the values are ⅔, ⅙
// and ⅙. The two right gloves interact by −1 if the left is there and else not at all, so by −½.
func TestEstimatesOfTheGloveGameLieWithinTheirErrors(t *testing.T) {
	found := solved(t, 7, 400, func(in []bool) bool { return in[0] && (in[1] || in[2]) })
	sum := 0.0
	for _, c := range found.contributions {
		sum += c.Value
	}
	if math.Abs(sum-1) > 1e-12 {
		t.Errorf("the contributions sum to %g, want 1", sum)
	}
	got := append(slices.Clone(found.contributions[:3]), found.interactions[1][0].Estimate, found.interactions[2][1].Estimate)
	for i, want := range []float64{2.0 / 3, 1.0 / 6, 1.0 / 6, 0.5, -0.5} {
		if e := got[i]; math.Abs(e.Value-want) > 3*e.Error || e.Error > 0.02 {
			t.Errorf("estimate %d is %g ± %g, want %g", i, e.Value, e.Error, want)
		}
	}
}
