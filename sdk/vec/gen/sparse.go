package main

import (
	. "github.com/mmcloughlin/avo/operand"
)

func sparse(g *gen) {
	g.kernel("rectifyBlocks", "func(dst, x, gain *float32, n int) float32", func() {
		dst, x, gain := g.word("dst"), g.word("x"), g.word("gain")
		zero, best := g.zeros(1)[0], g.zeros(block/g.lanes)
		g.each(g.word("n"), func(at indexed, part int) {
			v := g.load(at(x))
			g.VMULPS(at(gain), v, v)
			// VMAXPS gives its first operand if the other is NaN or −0.
			g.VMAXPS(zero, v, v)
			g.VMAXPS(v, best[part], best[part])
			g.VMOVUPS(v, at(dst))
		})
		g.result(g.fold(best, g.VMAXPS))
	})
	g.kernel("atLeastBlocks", "func(bits *uint64, x *float32, floor float32, n int)", func() {
		bits, x, floor := g.word("bits"), g.word("x"), g.scalar("floor")
		g.each(g.word("n"), func(at indexed, _ int) {
			hits := g.compare(g.load(at(x)), greaterOrEqual, floor)
			if g.avx512() {
				g.MOVW(hits.As16(), Mem{Base: bits})
			} else {
				g.MOVB(hits.As8(), Mem{Base: bits})
			}
			g.ADDQ(U8(g.lanes/8), bits)
		})
	})
}
