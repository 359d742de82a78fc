package main

import (
	. "github.com/mmcloughlin/avo/operand"
)

func element(g *gen) {
	g.kernel("pullBlocks", "func(x, w *float32, rate, target float32, n int)", func() {
		x, w, rate, target := g.word("x"), g.word("w"), g.scalar("rate"), g.scalar("target")
		g.each(g.word("n"), func(at indexed, _ int) {
			v, share, gap := g.load(at(x)), g.vector(), g.vector()
			g.VMULPS(at(w), rate, share)
			g.VSUBPS(v, target, gap)
			g.addProduct(v, share, gap)
			g.VMOVUPS(v, at(x))
		})
	})
	g.kernel("approachBlocks", "func(x, target, rate *float32, n int)", func() {
		x, target, rate := g.word("x"), g.word("target"), g.word("rate")
		g.each(g.word("n"), func(at indexed, _ int) {
			v, gap := g.load(at(x)), g.load(at(target))
			g.VSUBPS(v, gap, gap)
			g.addProduct(v, gap, at(rate))
			g.VMOVUPS(v, at(x))
		})
	})
	g.kernel("addScaledBlocks", "func(dst, x *float32, scale float32, n int)", func() {
		dst, x, scale := g.word("dst"), g.word("x"), g.scalar("scale")
		g.each(g.word("n"), func(at indexed, _ int) {
			v := g.load(at(dst))
			g.addProduct(v, scale, at(x))
			g.VMOVUPS(v, at(dst))
		})
	})
	g.kernel("chooseBlocks", "func(dst, a, b *float32, bits *uint64, n int)", g.choose)
	g.kernel("unpackBlocks", "func(dst *float32, bits *uint64, n int)", g.unpack)
}

// toSign returns, for each lane of a block, the shift that takes its bit of a word to the sign.
func (g *gen) toSign() Mem { return g.table("toSign", func(i int) uint32 { return uint32(31 - i) }) }

func (g *gen) unpack() {
	dst, bits, word := g.word("dst"), g.word("bits"), g.vector()
	g.each(g.word("n"), func(at indexed, part int) {
		if part == 0 {
			g.VPBROADCASTW(Mem{Base: bits}, word)
			g.ADDQ(U8(block/8), bits)
		}
		v := g.vector()
		g.VPSLLVD(g.toSign().Offset(part*g.bytes()), word, v)
		g.VPSRLD(U8(31), v, v)
		g.VCVTDQ2PS(v, v)
		g.VMOVUPS(v, at(dst))
	})
}

func (g *gen) choose() {
	dst, a, b, bits := g.word("dst"), g.word("a"), g.word("b"), g.word("bits")
	g.each(g.word("n"), func(at indexed, part int) {
		v := g.load(at(a))
		if g.avx512() {
			k := g.K()
			g.KMOVW(Mem{Base: bits}, k)
			g.VBLENDMPS(at(b), v, k, v)
		} else {
			mask := g.vector()
			g.VPBROADCASTW(Mem{Base: bits}, mask)
			g.VPSLLVD(g.toSign().Offset(part*g.bytes()), mask, mask)
			g.VBLENDVPS(mask, at(b), v, v)
		}
		g.VMOVUPS(v, at(dst))
		if (part+1)*g.lanes == block {
			g.ADDQ(U8(block/8), bits)
		}
	})
}
