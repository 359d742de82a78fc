package vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// testLayer keeps the memory behind a layer in view.
type testLayer struct {
	weights  Matrix
	activity []float32
}

func randomLayers(r *rand.Rand, count, inputs, outputs int, units func() int) ([]testLayer, []Layer) {
	parts, layers := make([]testLayer, count), make([]Layer, count)
	for i := range parts {
		n := units()
		rows := inputs + outputs + n
		w := Matrix{Data: Make(rows * Pad(n)), Rows: rows, Cols: n, Stride: Pad(n)}
		for row := range rows {
			copy(w.Row(row), uniform(r, n, 1))
		}
		parts[i] = testLayer{w, Make(Pad(n))}
		copy(parts[i].activity, uniform(r, n, 1))
		layers[i] = NewLayer(w.Data, parts[i].activity, inputs, outputs, n)
	}
	return parts, layers
}

func sparse(r *rand.Rand, rows, cols int) Matrix {
	x := randomMatrix(r, rows, cols)
	for i := range x.Data {
		if r.IntN(9) < 5 {
			x.Data[i] = 0
		}
	}
	return x
}

func binarize(x Matrix) {
	for i, v := range x.Data {
		x.Data[i] = float32(count(v != 0))
	}
}

func dense(rows, cols int) Matrix { return Matrix{Make(rows * cols), rows, cols, cols} }

func TestLayers(t *testing.T) {
	agree(t, func(r *rand.Rand, inputs int) []float32 {
		outputs, most := 4*r.IntN(3), []int{3, 40, 40, 270}[r.IntN(4)]
		parts, layers := randomLayers(r, 3, inputs, outputs, func() int { return 1 + r.IntN(most) })
		picks := []int32{2, 0, 1}[:1+r.IntN(3)]
		x, sums := sparse(r, len(picks), inputs), NewMatrix(len(picks), Pad(most))
		y, again := dense(len(picks), outputs), dense(len(picks), outputs)

		if r.IntN(2) == 0 {
			binarize(x)
		}

		var s Stepper
		var all, want []float32
		s.Drive(sums, layers, picks, x)
		for k, pick := range picks {
			w, u := parts[pick].weights, parts[pick].activity
			from := slices.Concat(x.Row(k), make([]float32, outputs), u[:w.Cols])
			for unit, got := range sums.Row(k)[:w.Cols] {
				var sum float64
				for i, v := range from {
					sum += float64(v) * float64(w.Row(i)[unit])
				}
				near(t, got, sum, 1e-4)
				squashed := []float32{got}
				Logistic(squashed, squashed)
				all, want = append(all, got), append(want, float32(0.25*u[unit])+float32(0.75*squashed[0]))
			}
		}

		if r.IntN(2) == 0 {
			s = Stepper{} // which takes the layers in another order
		}
		s.Step(y, layers, picks, x, 0.25)
		s.Read(again, layers, picks)
		sameBits(t, "Read", again.Data, y.Data)
		var got []float32
		for k, pick := range picks {
			w, u := parts[pick].weights, parts[pick].activity
			got = append(got, u[:w.Cols]...)
			for o, sum := range y.Row(k) {
				near(t, sum, float64(Dot(u, w.Data[(inputs+o)*w.Stride:][:w.Stride])), 0)
			}
		}
		sameBits(t, "Step", got, want)
		return slices.Concat(all, got, y.Data)
	})
}

func TestLayersPassNaNOn(t *testing.T) {
	EachLevel(func(l Level) {
		_, layers := randomLayers(rand.New(rand.NewPCG(1, 1)), 2, 20, 4, func() int { return 5 })
		x, y := dense(2, 20), dense(2, 4)
		x.Row(1)[0] = nan
		new(Stepper).Step(y, layers, []int32{0, 1}, x, 0.5)
		if !Finite(y.Row(0)) || !math.IsNaN(float64(y.Row(1)[0])) {
			t.Errorf("%v: outputs %v, want NaN in the second row alone", l, y.Data)
		}
	})
}

// BenchmarkLayers has the shape of the foraging study: 36 inputs, of which 16 are not 0.
func BenchmarkLayers(b *testing.B) {
	for _, size := range [][2]int{{20, 25}, {200, 8}, {200, 25}, {200, 100}, {200, 256}, {20000, 25}} {
		count, r := size[0], rand.New(rand.NewPCG(1, 1))
		_, layers := randomLayers(r, count, 36, 4, func() int { return size[1] })
		picks, y, x := make([]int32, 0, 16*count), dense(20, 4), sparse(r, 4000, 36)
		binarize(x)
		for range 16 {
			for _, i := range r.Perm(count) {
				picks = append(picks, int32(i))
			}
		}
		EachLevel(func(l Level) {
			b.Run(fmt.Sprintf("%dx%d/%v", count, size[1], l), func(b *testing.B) {
				var s Stepper
				for i := 0; i < b.N; i += y.Rows {
					s.Step(y, layers, picks[i%len(picks):][:y.Rows], x.Slice(i%x.Rows, i%x.Rows+y.Rows), 0.5)
				}
			})
		})
	}
}
