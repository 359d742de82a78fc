package exact

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestExpMatchesMath(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		x := math.Ldexp(1400*r.Float64()-700, -r.IntN(14))
		if got, want := Exp(x), math.Exp(x); !(math.Abs(got-want) <= 5e-16*want) {
			t.Fatalf("Exp(%v) = %v, want %v", x, got, want)
		}
	}
	for _, c := range [][2]float64{{0, 1}, {-745, 5e-324}, {math.Inf(-1), 0}, {709.9, math.Inf(1)}, {1e300, math.Inf(1)}} {
		if got := Exp(c[0]); got != c[1] {
			t.Errorf("Exp(%v) = %v, want %v", c[0], got, c[1])
		}
	}
}

func TestSincosMatchesMath(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		x := math.Ldexp(2*r.Float64()-1, r.IntN(32)-4)
		tolerance := 3e-16
		if math.Abs(x) > 1e6 {
			tolerance *= math.Abs(x)
		}
		if !(math.Abs(Sin(x)-math.Sin(x)) <= tolerance && math.Abs(Cos(x)-math.Cos(x)) <= tolerance) {
			t.Fatalf("at %v: %v, %v; want %v, %v", x, Sin(x), Cos(x), math.Sin(x), math.Cos(x))
		}
	}
	if !math.IsNaN(Sin(math.Inf(1))) || !math.IsNaN(Cos(math.NaN())) || !math.IsNaN(Exp(math.NaN())) {
		t.Error("an undefined result is not NaN")
	}
}

// The hash was taken on amd64; a CPU that gives another has broken the package's promise.
func TestSeriesGiveTheSameBitsEverywhere(t *testing.T) {
	var hash uint64
	for i := range 10000 {
		x := float64(i-5000) / 97
		for _, y := range []float64{Exp(x), Sin(x), Cos(x)} {
			hash = (hash ^ math.Float64bits(y)) * 0x100000001b3
		}
	}
	if want := uint64(0x6e7982a1348f80ef); hash != want {
		t.Errorf("hash %#x, want %#x", hash, want)
	}
}
