package main

import (
	"math"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func reduce(g *gen) {
	g.kernel("sumBlocks", "func(x *float32, n int) float32", func() {
		x, sums := g.word("x"), g.zeros(block/g.lanes)
		g.each(g.word("n"), func(at indexed, part int) { g.VADDPS(at(x), sums[part], sums[part]) })
		g.result(g.fold(sums, g.VADDPS))
	})
	g.kernel("dotBlocks", "func(x, y *float32, n int) float32", func() {
		x, y, sums := g.word("x"), g.word("y"), g.zeros(block/g.lanes)
		g.each(g.word("n"), func(at indexed, part int) { g.addProduct(sums[part], g.load(at(x)), at(y)) })
		g.result(g.fold(sums, g.VADDPS))
	})
	g.kernel("maxBlocks", "func(x *float32, n int) float32", func() {
		x, best := g.word("x"), make([]reg.VecVirtual, block/g.lanes)
		for part := range best {
			best[part] = g.load(g.constant(float32(math.Inf(-1))))
		}
		// VMAXPS gives its first operand if the other is NaN.
		g.each(g.word("n"), func(at indexed, part int) { g.VMAXPS(best[part], g.load(at(x)), best[part]) })
		g.result(g.fold(best, g.VMAXPS))
	})
	g.kernel("indexBlocks", "func(x *float32, value float32, n int) int", g.index)
	g.kernel("finiteBlocks", "func(x *float32, n int) bool", g.finite)
}

// index returns the place of the first value equal to the given one, or n.
func (g *gen) index() {
	x, value, n := g.word("x"), g.scalar("value"), g.word("n")
	place, hits := g.GP64(), g.GP64()
	found, done := g.label("found"), g.label("done")
	g.XORQ(place, place)
	g.each(n, func(at indexed, _ int) {
		g.MOVQ(g.compare(value, equal, at(x)), hits)
		g.TESTQ(hits, hits)
		g.JNE(LabelRef(found))
		g.ADDQ(U8(g.lanes), place)
	})
	g.JMP(LabelRef(done))
	g.Label(found)
	g.TZCNTQ(hits, hits)
	g.ADDQ(hits, place)
	g.Label(done)
	g.Store(place, g.ReturnIndex(0))
}

// finite uses that x − x is +0 for a finite x and NaN otherwise, and that NaN survives a bitwise or.
func (g *gen) finite() {
	x, seen := g.word("x"), g.zeros(1)[0]
	g.each(g.word("n"), func(at indexed, _ int) {
		v := g.load(at(x))
		g.VSUBPS(v, v, v)
		g.VORPS(v, seen, seen)
	})
	bad, ok := g.compare(seen, notEqual, seen), g.GP8()
	g.TESTQ(bad, bad)
	g.SETEQ(ok)
	g.Store(ok, g.ReturnIndex(0))
}
