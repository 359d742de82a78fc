package rng

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// The first outputs of Vigna's SplitMix64 from the state 0.
func TestWithIsSplitMix(t *testing.T) {
	for n, want := range []Key{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} {
		if got := Key(0).With(uint64(n)); got != want {
			t.Errorf("output %d is %x, want %x", n, got, want)
		}
	}
}

// Plugins mostly take the first draw of many neighbouring keys, so that is what is tested.
func TestFirstDrawsFollowTheirDistributions(t *testing.T) {
	const n = 50_000
	for name, c := range map[string]struct {
		draw func(*Stream) float64
		cdf  func(float64) float64
	}{
		"float64":     {(*Stream).Float64, distuv.UnitUniform.CDF},
		"float32":     {func(s *Stream) float64 { return float64(s.Float32()) }, distuv.UnitUniform.CDF},
		"int":         {func(s *Stream) float64 { return float64(s.IntN(1e6)) / 1e6 }, distuv.UnitUniform.CDF},
		"normal":      {(*Stream).Normal, distuv.UnitNormal.CDF},
		"exponential": {(*Stream).Exponential, distuv.Exponential{Rate: 1}.CDF},
	} {
		xs := make([]float64, n)
		for i := range xs {
			s := Key(1).Named(name).With(uint64(i / 200)).With(uint64(i % 200)).Stream()
			xs[i] = c.draw(&s)
		}
		if r := stat.Correlation(xs[1:], xs[:n-1], nil); math.Abs(r) > 4/math.Sqrt(n) {
			t.Errorf("%s: neighbours correlate by %g", name, r)
		}
		slices.Sort(xs)
		for i, x := range xs {
			// Kolmogorov's bound for p = 0.001.
			if d := math.Abs(c.cdf(x) - float64(i)/n); d > 1.95/math.Sqrt(n) {
				t.Fatalf("%s: off its distribution by %g at %g", name, d, x)
			}
		}
	}
}

func TestShuffleIsUniform(t *testing.T) {
	counts := map[[4]int]float64{}
	for i := range uint64(24_000) {
		order, s := [4]int{0, 1, 2, 3}, Key(2).With(i).Stream()
		Shuffle(&s, order[:])
		counts[order]++
	}
	chi := 0.0
	for _, n := range counts {
		chi += (n - 1000) * (n - 1000) / 1000
	}
	if p := (distuv.ChiSquared{K: 23}).Survival(chi); len(counts) != 24 || p < 0.001 {
		t.Errorf("%d orders came up, with p = %g", len(counts), p)
	}
}
