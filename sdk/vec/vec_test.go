package vec

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

var (
	nan     = float32(math.NaN())
	inf     = float32(math.Inf(1))
	lengths = []int{0, 1, 7, 15, 16, 17, 31, 32, 48, 63, 64, 65, 80, 144, 500}
	awkward = []float32{0, float32(math.Copysign(0, -1)), nan, inf, -inf, 1e-42, -1e-42, 3e38, -3e38, 100, -100}
)

// uniform returns n values in ±scale that start off a cache line.
func uniform(r *rand.Rand, n int, scale float32) []float32 {
	x := Make(n + 1)[1:]
	for i := range x {
		x[i] = scale * (2*r.Float32() - 1)
	}
	return x
}

// hostile is uniform with a few awkward values planted, or none.
func hostile(r *rand.Rand, n int, scale float32) []float32 {
	x := uniform(r, n, scale)
	for range min(n, r.IntN(4)) {
		x[r.IntN(n)] = awkward[r.IntN(len(awkward))]
	}
	return x
}

func sameBits(t *testing.T, what any, got, want []float32) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%v: %d values, want %d", what, len(got), len(want))
	}
	for i, w := range want {
		if g := got[i]; math.Float32bits(g) != math.Float32bits(w) && (g == g || w == w) {
			t.Fatalf("%v: value %d of %d is %g, want %g", what, i, len(want), g, w)
		}
	}
}

// agree checks that run gives the same bits at every level, for many lengths and seeds.
func agree(t *testing.T, run func(r *rand.Rand, n int) []float32) {
	t.Helper()
	for _, n := range lengths {
		for seed := range uint64(20) {
			var want []float32
			EachLevel(func(l Level) {
				got := run(rand.New(rand.NewPCG(seed, uint64(n))), n)
				if l == Generic {
					want = got
				}
				sameBits(t, l, got, want)
			})
		}
	}
}

func near(t *testing.T, got float32, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Fatalf("%v: got %g, want %g within %g", level, got, want, tolerance)
	}
}

func TestSetting(t *testing.T) {
	t.Logf("levels up to %v are tested on this CPU", widest())
	for _, c := range []struct {
		setting, problem string
		want             Level
	}{
		{"", "", AVX2},
		{"generic", "", Generic},
		{" AVX2", "", AVX2},
		{"avx512", "lacks avx512; it has generic, avx2", AVX2},
		{"neon", `unknown level "neon"`, AVX2},
	} {
		got, err := choose(c.setting, AVX2)
		if got != c.want || (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%q gives %v, %v; want %v, %q", c.setting, got, err, c.want, c.problem)
		}
	}
}

func TestMisfitsPanic(t *testing.T) {
	m := NewMatrix(16, 16)
	short := m
	short.Data = m.Data[:255]
	for name, call := range map[string]func(){
		"lengths":    func() { Dot(Make(32), Make(16)) },
		"bits":       func() { Choose(Make(128), Make(128), Make(128), []uint64{0}) },
		"short data": func() { Mul(NewMatrix(16, 16), m, short) },
		"listed row": func() { MulRows(NewMatrix(16, 16), m, m, []int32{16}) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}
