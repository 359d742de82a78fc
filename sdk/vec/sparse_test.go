package vec_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/biotope/biotope/sdk/vec"
)

func TestRectifyAndAtLeastFollowTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	odd := []float32{0, float32(math.Copysign(0, -1)), float32(math.NaN()), 0.25}
	for n := range 150 {
		x, gain, want := make([]float32, n), make([]float32, n), make([]float32, n)
		wantBits, wantBest := make([]uint64, (n+63)/64), float32(0)
		for i := range x {
			if x[i], gain[i] = random.Float32()-0.5, random.Float32(); random.IntN(5) == 0 {
				x[i] = odd[random.IntN(len(odd))]
			}
			if x[i] > 0 {
				want[i] = x[i] * gain[i]
			}
			if wantBest = max(wantBest, want[i]); x[i] >= 0.25 {
				wantBits[i/64] |= 1 << (i % 64)
			}
		}
		vec.EachLevel(func(level vec.Level) {
			got, bits := make([]float32, n), slices.Repeat([]uint64{math.MaxUint64}, len(wantBits))
			best := vec.Rectify(got, x, gain)
			if best != wantBest || !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }) {
				t.Fatalf("%s: Rectify of %d values gives %v and %v, want %v and %v", level, n, got, best, want, wantBest)
			}
			if vec.AtLeast(bits, x, 0.25); !slices.Equal(bits, wantBits) {
				t.Fatalf("%s: AtLeast of %d values gives %x, want %x", level, n, bits, wantBits)
			}
		})
	}
}

func TestAddOuterRowsTakesOnlyTheListedRows(t *testing.T) {
	vec.EachLevel(func(level vec.Level) {
		a, b, c := vec.NewMatrix(3, 7), vec.NewMatrix(3, 20), vec.NewMatrix(5, 20)
		for _, m := range []vec.Matrix{a, b, c} {
			for i := range m.Rows {
				for j := range m.Cols {
					m.Row(i)[j] = float32(i + 2*j)
				}
			}
		}
		vec.AddOuterRows(c, 0.5, a.Columns(2, 7), b, []int32{2, 0})
		for i := range c.Rows {
			for j, got := range c.Row(i) {
				if want := float32(i+2*j)/2 + float32((2*i+6)*(2*j+2)+(2*i+4)*2*j); got != want {
					t.Fatalf("%s: element %d, %d is %v, want %v", level, i, j, got, want)
				}
			}
		}
	})
}
