package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLogistic(t *testing.T) {
	agree(t, func(r *rand.Rand, n int) []float32 {
		x, y := hostile(r, n, 50*r.Float32()), make([]float32, n)
		Logistic(y, x)
		for i, v := range x {
			if v == v {
				near(t, y[i], 1/(1+math.Exp(-float64(v))), 2e-7)
			} else if y[i] == y[i] {
				t.Fatalf("NaN became %g", y[i])
			}
		}
		return y
	})
}

func TestGaussian(t *testing.T) {
	agree(t, func(r *rand.Rand, n int) []float32 {
		at, sigma := uniform(r, 1+r.IntN(3), 1), 0.02+r.Float32()/3
		axes, y := make([][]float32, len(at)), make([]float32, n)
		for d := range axes {
			axes[d] = hostile(r, n, 1)
		}
		Gaussian(y, axes, at, sigma)
		for i := range y {
			var square float64
			for d := range axes {
				square += math.Pow(float64(axes[d][i])-float64(at[d]), 2)
			}
			if want := math.Exp(-square / 2 / math.Pow(float64(sigma), 2)); want < 0x1p-41 {
				near(t, y[i], 0, 0)
			} else if want > 0x1p-39 {
				near(t, y[i], want, 2e-5*want)
			}
		}
		return y
	})
}

func TestElementwise(t *testing.T) {
	agree(t, func(r *rand.Rand, n int) []float32 {
		x, w := hostile(r, n, 1), hostile(r, n, 1)
		bits := make([]uint64, (n+63)/64)
		for i := range bits {
			bits[i] = r.Uint64()
		}
		got, want := slices.Repeat(x, 4), slices.Repeat(x, 4)
		Pull(got[:n], w, 0.3, 0.7)
		AddScaled(got[n:2*n], w, 0.3)
		Choose(got[2*n:3*n], got[2*n:3*n], w, bits)
		rate := uniform(r, n, 1)
		Approach(got[3*n:], w, rate)
		for i := range x {
			want[i] += float32(float32(0.3*w[i]) * (0.7 - x[i]))
			want[n+i] += float32(0.3 * w[i])
			want[3*n+i] += float32(rate[i] * (w[i] - x[i]))
			if bits[i/64]&(1<<(i%64)) != 0 {
				want[2*n+i] = w[i]
			}
		}
		sameBits(t, level, got, want)
		return got
	})
}

func TestSums(t *testing.T) {
	agree(t, func(r *rand.Rand, n int) []float32 {
		x, y := uniform(r, n, 1), uniform(r, n, 1)
		var sum, dot float64
		for i := range x {
			sum += float64(x[i])
			dot += float64(x[i]) * float64(y[i])
		}
		near(t, Sum(x), sum, 2e-5)
		near(t, Dot(x, y), dot, 2e-5)
		return []float32{Sum(x), Dot(x, y), Sum(hostile(r, n, 1)), Dot(x, hostile(r, n, 1))}
	})
}

func TestMaxAndFinite(t *testing.T) {
	agree(t, func(r *rand.Rand, n int) []float32 {
		x := hostile(r, n, 1)
		if r.IntN(2) == 0 {
			ties := []float32{nan, -inf, awkward[1], 0}[:1+r.IntN(4)]
			for i := range x {
				x[i] = ties[r.IntN(len(ties))]
			}
		}
		first, finite := -1, true
		for i, v := range x {
			if v == v && (first < 0 || v > x[first]) {
				first = i
			}
			finite = finite && v > -inf && v < inf
		}
		if ArgMax(x) != first || Finite(x) != finite {
			t.Fatalf("%v: ArgMax %d, Finite %t; want %d, %t for %v", level, ArgMax(x), Finite(x), first, finite, x)
		}
		return []float32{Max(x)}
	})
}

func randomMatrix(r *rand.Rand, rows, cols int) Matrix {
	stride := cols + r.IntN(3)
	return Matrix{Data: uniform(r, rows*stride, 1), Rows: rows, Cols: cols, Stride: stride}
}

func TestProducts(t *testing.T) {
	agree(t, func(r *rand.Rand, n int) []float32 {
		rows, depth := r.IntN(10), []int{0, 1, 6, 21, 70}[r.IntN(5)]
		a, b, c := randomMatrix(r, rows, depth), randomMatrix(r, depth, n), randomMatrix(r, rows, n)
		transposed := NewMatrix(depth, rows)
		var all, some []int32
		for k := range depth {
			for i := range rows {
				transposed.Row(k)[i] = a.Row(i)[k]
			}
			if all = append(all, int32(k)); r.IntN(2) == 0 {
				some = append(some, int32(k))
			}
		}
		// The padding between rows is compared too: nothing may write there.
		check := func(name string, beta float32, list []int32, run func()) {
			want := c
			want.Data = slices.Clone(c.Data)
			for i := range rows {
				for j := range n {
					var sum float32
					if beta != 0 {
						sum = float32(beta * c.Row(i)[j])
					} else {
						c.Row(i)[j] = nan
					}
					for _, k := range list {
						sum += float32(a.Row(i)[k] * b.Row(int(k))[j])
					}
					want.Row(i)[j] = sum
				}
			}
			run()
			sameBits(t, name+" at "+level.String(), c.Data, want.Data)
		}
		check("Mul", 0, all, func() { Mul(c, a, b) })
		check("MulRows", 0, some, func() { MulRows(c, a, b, some) })
		check("AddOuter", 0.97, all, func() { AddOuter(c, 0.97, transposed, b) })
		return c.Data
	})
}

func TestKernelsDoNotAllocate(t *testing.T) {
	a, b, c := NewMatrix(20, 20), NewMatrix(20, 20), NewMatrix(20, 20)
	if n := testing.AllocsPerRun(5, func() {
		Mul(c, a, b)
		MulRows(c, a, b, []int32{1, 2})
		AddOuter(c, 1, a, b)
		Gaussian(c.Row(0), [][]float32{a.Row(0), a.Row(1)}, []float32{0, 0}, 1)
	}); n > 0 {
		t.Errorf("%g allocations", n)
	}
}

// BenchmarkKernels has the sizes of the vocal study: 512 neurons, and 36 samples a vocalisation.
func BenchmarkKernels(b *testing.B) {
	const n, samples = 512, 36
	r := rand.New(rand.NewPCG(1, 1))
	filled := func(rows int) Matrix {
		m := NewMatrix(rows, n)
		copy(m.Data, uniform(r, len(m.Data), 1))
		return m
	}
	w, heard, said, drive := filled(n), filled(samples), filled(samples), filled(samples)
	var quarter []int32
	for k := int32(0); k < n; k += 4 {
		quarter = append(quarter, k)
	}
	for _, c := range []struct {
		name string
		work int // values, or multiplications for a product
		run  func()
	}{
		{"Mul", samples * n * n, func() { Mul(drive, heard, w) }},
		{"MulRows", samples * n * n / 4, func() { MulRows(drive, heard, w, quarter) }},
		{"AddOuter", samples * n * n, func() { AddOuter(w, 0.97, heard, said) }},
		{"Gaussian", n, func() { Gaussian(drive.Row(0), [][]float32{said.Row(0), said.Row(1)}, []float32{0, 0}, 0.3) }},
		{"Logistic", n, func() { Logistic(drive.Row(0), said.Row(0)) }},
		{"Dot", n, func() { Dot(heard.Row(0), said.Row(0)) }},
		{"ArgMax", n, func() { ArgMax(heard.Row(0)) }},
	} {
		EachLevel(func(l Level) {
			b.Run(c.name+"/"+l.String(), func(b *testing.B) {
				for b.Loop() {
					c.run()
				}
				b.ReportMetric(float64(b.N*c.work)/float64(b.Elapsed().Nanoseconds()), "values/ns")
			})
		})
	}
}
