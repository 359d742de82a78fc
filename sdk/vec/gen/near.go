package main

import (
	"github.com/mmcloughlin/avo/attr"
	. "github.com/mmcloughlin/avo/operand"
)

// near has one form, AVX2, for both levels: its lists are short.
func near(g *gen) {
	const lanes = 8
	g.lanes = lanes
	g.Function("nearVectors")
	g.Attributes(attr.NOSPLIT)
	g.SignatureExpr("func(dst, labels *int32, points *uint32, n int, centre, weights uint32, limit, except int32, packings *[256][8]int32) int")
	dst, labels, points, left, packings := g.word("dst"), g.word("labels"), g.word("points"), g.word("n"), g.word("packings")
	centre, weights, limit, except := g.scalar("centre"), g.scalar("weights"), g.scalar("limit"), g.scalar("except")
	found, hits := g.GP64(), g.GP64()
	g.XORQ(found, found)
	test := func() {
		d, excepted := g.vector(), g.vector()
		g.VPSUBW(Mem{Base: points}, centre, d)
		g.VPMULHW(weights, d, d)
		g.VPMADDWD(d, d, d)
		g.VPCMPGTD(d, limit, d)
		g.VPCMPEQD(Mem{Base: labels}, except, excepted)
		g.VPANDN(d, excepted, d)
		g.VMOVMSKPS(d, hits.As32())
	}
	keep := func() {
		g.SHLQ(U8(2), hits)
		v := g.load(Mem{Base: packings, Index: hits, Scale: lanes})
		g.VPERMD(Mem{Base: labels}, v, v)
		g.VMOVDQU(v, Mem{Base: dst, Index: found, Scale: 4})
		g.POPCNTQ(hits, hits)
		g.ADDQ(hits, found)
	}
	g.JMP(LabelRef("more"))
	g.Label("whole")
	test()
	keep()
	g.ADDQ(U8(g.bytes()), points)
	g.ADDQ(U8(g.bytes()), labels)
	g.SUBQ(U8(lanes), left)
	g.Label("more")
	g.CMPQ(left, U8(lanes))
	g.JGT(LabelRef("whole"))
	test()
	g.BZHIQ(left, hits, hits)
	keep()
	g.Store(found, g.ReturnIndex(0))
	g.VZEROUPPER()
	g.RET()
}
