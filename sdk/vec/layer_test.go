package vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomLayers returns layers with some activity, and their weights.
func randomLayers(r *rand.Rand, l *Layout, count int, units func() int) ([]Layer, []Matrix) {
	layers, weights := make([]Layer, count), make([]Matrix, count)
	var memory []float32
	cut := func(n int) []float32 {
		if len(memory) < n {
			memory = Make(n * count)
		}
		block := memory[:n]
		memory = memory[n:]
		return block
	}
	for i := range layers {
		n := units()
		w := Matrix{Data: cut((l.Rows() + n) * Pad(n)), Rows: l.Rows() + n, Cols: n, Stride: Pad(n)}
		for row := range w.Rows {
			copy(w.Row(row), uniform(r, n, 1))
		}
		l.Total(w.Data, n)
		layers[i], weights[i] = l.Layer(w.Data, cut(l.StateSize(n)), n), w
		copy(layers[i].Activity(), uniform(r, n, 1))
		layers[i].Disturb()
	}
	return layers, weights
}

// switches returns rows of 0 and 1, whose fields are empty, full or anything between.
func switches(r *rand.Rand, rows, cols, field int) Matrix {
	x := dense(rows, cols)
	for i := range rows {
		for part := range slices.Chunk(x.Row(i), field) {
			for _, on := range r.Perm(len(part))[:min(max(r.IntN(2*field)-2*field/3, 0), len(part))] {
				part[on] = 1
			}
		}
	}
	return x
}

func dense(rows, cols int) Matrix { return Matrix{Make(rows * cols), rows, cols, cols} }

// A herd is layers of random shape and sizes, some of which a stepper has picked.
type herd struct {
	*Stepper
	layers  []Layer
	weights []Matrix
	picks   []int32
	outputs []Output
}

func newHerd(r *rand.Rand, inputs int) herd {
	l, most := NewLayout(inputs, 1+r.IntN(12), r.IntN(10)), []int{3, 40, 70, 270}[r.IntN(4)]
	h := herd{Stepper: NewStepper(l), picks: []int32{2, 0, 1}[:1+r.IntN(3)], outputs: make([]Output, l.outputs/OutputGroup)}
	h.layers, h.weights = randomLayers(r, l, 3, func() int { return 1 + r.IntN(most) })
	for i := range h.outputs {
		group := func() [OutputGroup]float32 { return [OutputGroup]float32(uniform(r, OutputGroup, 1)) }
		h.outputs[i] = Output{group(), group(), group()}
	}
	Pick(h.Stepper, h.layers, h.picks)
	return h
}

// inputs are 0 or 1, but in some rows one or all are scaled.
func (h herd) inputs(r *rand.Rand) Matrix {
	x := switches(r, len(h.picks), h.layout.inputs, h.layout.field)
	for k := range x.Rows {
		row := x.Row(k)
		if kind := r.IntN(4); kind == 0 && len(row) > 0 {
			row[r.IntN(len(row))] = 0.5
		} else if kind == 1 {
			for i := range row {
				row[i] *= r.Float32() - 0.5
			}
		}
	}
	return x
}

func squash(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func TestLayersFollowTheirEquations(t *testing.T) {
	agree(t, func(r *rand.Rand, inputs int) []float32 {
		h := newHerd(r, inputs)
		x, y := h.inputs(r), dense(len(h.picks), h.layout.outputs)
		var all, relaxed, units []float32
		var wantUnits, wantOutputs [3][]float64
		h.Feed(x)
		h.Drive()
		for k, pick := range h.picks {
			l, w := &h.layers[pick], h.weights[pick]
			from := slices.Concat(x.Row(k), make([]float32, h.layout.Rows()-inputs), l.Activity()[:w.Cols])
			for unit, got := range l.Sums()[:w.Cols] {
				var sum float64
				for i, v := range from {
					sum += float64(v) * float64(w.Row(i)[unit])
				}
				near(t, got, sum, 1e-4)
				all, wantUnits[k] = append(all, got), append(wantUnits[k], 0.25*float64(l.Activity()[unit])+0.75*squash(sum))
				squashed := []float32{got}
				Logistic(squashed, squashed)
				relaxed = append(relaxed, float32(0.25*l.Activity()[unit])+float32(0.75*squashed[0]))
			}
			copy(l.Outputs(), uniform(r, y.Cols, 1))
			for o, e := range l.Outputs() {
				var sum float64
				for unit, u := range wantUnits[k] {
					sum += u * float64(w.Row(inputs + o)[unit])
				}
				gain := float64(h.outputs[o/OutputGroup].Gain[o%OutputGroup])
				wantOutputs[k] = append(wantOutputs[k], float64(e)+gain*(squash(sum)-float64(e)))
			}
		}
		h.Step(y, h.outputs, 0.25)
		for k, pick := range h.picks {
			l := &h.layers[pick]
			for unit, want := range wantUnits[k] {
				near(t, l.Activity()[unit], want, 1e-5)
			}
			for o, want := range wantOutputs[k] {
				out, i := h.outputs[o/OutputGroup], o%OutputGroup
				near(t, l.Outputs()[o], want, 1e-5)
				near(t, y.Row(k)[o], float64(out.Low[i])+float64(out.Span[i])*want, 1e-5)
			}
			units = append(units, l.Activity()[:l.units]...)
		}
		sameBits(t, "Step", units, relaxed)
		return slices.Concat(all, units, y.Data)
	})
}

func TestForesightBitsAndPassesChangeNothing(t *testing.T) {
	agree(t, func(r *rand.Rand, inputs int) []float32 {
		seed := r.Uint64()
		live := func(update func(h herd, y, x Matrix)) (all []float32) {
			r := rand.New(rand.NewPCG(seed, 0))
			h := newHerd(r, inputs)
			for range 6 {
				y := dense(len(h.picks), h.layout.outputs)
				update(h, y, h.inputs(r))
				for _, l := range h.layers {
					all = append(all, l.Activity()[:l.units]...)
				}
				all = append(all, y.Data...)
				disturbed := &h.layers[r.IntN(len(h.layers))]
				disturbed.Activity()[0] = r.Float32()
				disturbed.Disturb()
			}
			return all
		}
		want := live(func(h herd, y, x Matrix) {
			h.Feed(x)
			h.Step(y, h.outputs, 0.5)
		})
		sameBits(t, "with foresight", want, live(func(h herd, y, x Matrix) {
			var bits []uint64
			for k := range x.Rows {
				bits = append(bits, ones(x.Row(k)))
			}
			if h.Feed(x); inputs <= MostBits && !slices.ContainsFunc(x.Data, func(v float32) bool { return v != 0 && v != 1 }) {
				h.Feed(dense(x.Rows, x.Cols))
				h.FeedBits(bits)
			}
			if h.Foresee = r.IntN(3) > 0; r.IntN(2) == 0 {
				h.Step(y, h.outputs, 0.5)
			} else {
				h.Relax(0.5)
				h.Read(y, h.outputs)
			}
		}))
		return want
	})
}

func TestFullFieldsReadFewRows(t *testing.T) {
	l := NewLayout(20, 9, 4)
	rows, negative := l.shorten(0b11_000001111_111101111)
	if rows != 0b01_0000_11_000001111_000010000 || negative != 0b111111111 {
		t.Errorf("rows %b, of which %b are subtracted", rows, negative)
	}
}

func TestLayersPassNaNOn(t *testing.T) {
	EachLevel(func(level Level) {
		l := NewLayout(20, 5, 4)
		layers, _ := randomLayers(rand.New(rand.NewPCG(1, 1)), l, 2, func() int { return 5 })
		s, x, y := NewStepper(l), dense(2, 20), dense(2, 4)
		x.Row(1)[0] = nan
		Pick(s, layers, []int32{0, 1})
		s.Feed(x)
		s.Step(y, make([]Output, 1), 0.5)
		if !Finite(y.Row(0)) || !math.IsNaN(float64(y.Row(1)[0])) {
			t.Errorf("%v: outputs %v, want NaN in the second row alone", level, y.Data)
		}
	})
}

// BenchmarkLayers has the shape of the foraging study: four fields of nine inputs, and four outputs.
func BenchmarkLayers(b *testing.B) {
	for _, size := range [][2]int{{4, 25}, {20, 25}, {200, 8}, {200, 25}, {200, 100}, {200, 256}, {20000, 25}} {
		const batch = 20
		count, r, layout := size[0], rand.New(rand.NewPCG(1, 1)), NewLayout(36, 9, 4)
		layers, _ := randomLayers(r, layout, count, func() int { return size[1] })
		picks, y, x := make([]int32, 0, 20*count), dense(min(batch, count), 4), switches(r, 40_000, 36, 9)
		bits := make([]uint64, x.Rows)
		for k := range bits {
			bits[k] = ones(x.Row(k))
		}
		for range 20 {
			for _, i := range r.Perm(count) {
				picks = append(picks, int32(i))
			}
		}
		EachLevel(func(l Level) {
			b.Run(fmt.Sprintf("%dx%d/%v", count, size[1], l), func(b *testing.B) {
				s, outputs := NewStepper(layout), make([]Output, 1)
				for i := 0; i < b.N; i += y.Rows {
					s.Foresee = i/count%2 == 0
					Pick(s, layers, picks[i%len(picks):][:y.Rows])
					s.FeedBits(bits[i%len(bits):][:y.Rows])
					s.Step(y, outputs, 0.5)
				}
			})
		})
	}
}
