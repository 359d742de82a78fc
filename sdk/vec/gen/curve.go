package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These repeat the constants of vec's curve.go; its tests fail if the two differ.
const (
	rounder       = 3<<22 + 127
	logisticLimit = 60
	gaussianFloor = -40
	padeEven      = 25.039106
	padeOdd       = 8.677839
)

var exp2Terms = []float32{1, 0.693147, 0.24022242, 0.055507336, 0.009671513, 0.001326473}

func curve(g *gen) {
	g.kernel("logisticBlocks", "func(dst, x *float32, n int)", func() {
		dst, x, logistic := g.word("dst"), g.word("x"), g.logistic()
		g.eachRun(g.word("n"), func(at func(reg.Register) []Mem) {
			var xs []Op
			for _, cell := range at(x) {
				xs = append(xs, cell)
			}
			for v, y := range logistic(xs) {
				g.VMOVUPS(y, at(dst)[v])
			}
		})
	})
	for dimensions := 1; dimensions <= 3; dimensions++ {
		g.kernel(fmt.Sprintf("gaussian%dBlocks", dimensions),
			"func(dst *float32, axes *[3]*float32, at *[3]float32, scale float32, n int)",
			func() { g.gaussian(dimensions) })
	}
}

// exp2 loads its constants, and returns an emitter of 2^t for |t| < 126.
func (g *gen) exp2() func(t reg.VecVirtual) reg.VecVirtual {
	terms := make([]Op, len(exp2Terms))
	for i, term := range exp2Terms {
		terms[i] = g.hoist(term)
	}
	round := g.load(g.constant(rounder))
	return func(t reg.VecVirtual) reg.VecVirtual {
		scale, fraction, sum := g.vector(), g.vector(), g.vector()
		g.VADDPS(round, t, scale)
		g.VSUBPS(round, scale, fraction)
		g.VSUBPS(fraction, t, fraction)
		g.VPSLLD(U8(23), scale, scale)
		g.VMULPS(terms[len(terms)-1], fraction, sum)
		for i := len(terms) - 2; i > 0; i-- {
			g.VADDPS(terms[i], sum, sum)
			g.VMULPS(fraction, sum, sum)
		}
		g.VADDPS(terms[0], sum, sum)
		g.VMULPS(scale, sum, sum)
		return sum
	}
}

// hoist keeps a constant in a register where there are 32 of them, and in memory otherwise.
func (g *gen) hoist(x float32) Op {
	if g.avx512() {
		return g.load(g.constant(x))
	}
	return g.constant(x)
}

// logistic loads its constants, and returns an emitter of 1/(1+e^−x), as vec.logistic has it.
func (g *gen) logistic() func(xs []Op) []reg.VecVirtual {
	round, even, odd := g.hoist(rounder), g.hoist(padeEven), g.hoist(padeOdd)
	return func(xs []Op) []reg.VecVirtual {
		slope, low, high := g.load(g.constant(-math.Log2E)), g.load(g.constant(-logisticLimit)), g.load(g.constant(logisticLimit))
		ts, scales, ps, qs := g.vectors(len(xs)), g.vectors(len(xs)), g.vectors(len(xs)), g.vectors(len(xs))
		// Each stage takes all the vectors, since one alone is a long chain that would clog the scheduler.
		for _, stage := range []func(v int){
			func(v int) {
				g.VMULPS(xs[v], slope, ts[v])
				// Both give their first operand if it is NaN.
				g.VMINPS(ts[v], high, ts[v])
				g.VMAXPS(ts[v], low, ts[v])
			},
			func(v int) {
				g.VADDPS(round, ts[v], scales[v])
				g.VSUBPS(round, scales[v], ps[v])
				g.VSUBPS(ps[v], ts[v], ts[v])
				g.VPSLLD(U8(23), scales[v], scales[v])
			},
			func(v int) {
				g.VMULPS(ts[v], ts[v], ps[v])
				g.VMULPS(odd, ts[v], qs[v])
				g.VADDPS(even, ps[v], ps[v])
			},
			func(v int) {
				g.VSUBPS(qs[v], ps[v], ts[v])
				g.VADDPS(qs[v], ps[v], ps[v])
				g.VMULPS(scales[v], ps[v], ps[v])
			},
			func(v int) {
				g.VADDPS(ts[v], ps[v], ps[v])
				g.VDIVPS(ps[v], ts[v], ts[v])
			},
		} {
			for v := range xs {
				stage(v)
			}
		}
		return ts
	}
}

func (g *gen) gaussian(dimensions int) {
	dst, table, point := g.word("dst"), g.word("axes"), g.word("at")
	axes, centre := make([]reg.GPVirtual, dimensions), make([]reg.VecVirtual, dimensions)
	for d := range axes {
		axes[d] = g.clone(Mem{Base: table, Disp: 8 * d})
		centre[d] = g.broadcast(Mem{Base: point, Disp: 4 * d})
	}
	scale, floor, exp2 := g.scalar("scale"), g.load(g.constant(gaussianFloor)), g.exp2()
	g.each(g.word("n"), func(at indexed, _ int) {
		t := g.vector()
		for d := range axes {
			gap := g.vector()
			g.VSUBPS(at(axes[d]), centre[d], gap)
			if d == 0 {
				g.VMULPS(gap, gap, t)
			} else {
				g.addProduct(t, gap, gap)
			}
		}
		g.VMULPS(scale, t, t)
		// Lanes below the floor are discarded, but a denormal in them would still be slow.
		bounded := g.vector()
		g.VMAXPS(t, floor, bounded)
		y := exp2(bounded)
		g.zeroWhere(y, t, less, floor)
		g.VMOVUPS(y, at(dst))
	})
}
