package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const tileRows = 4 // vec.tileRows

// product emits c = beta·c + Σₖ a[·,k]·b[k,·] for 1 to tileRows rows of c, with k running over a
// list. Strides are in bytes: aRow leads from one row of c to the next, aStep from k to k+1.
func product(g *gen) {
	g.kernel("tileBlocks", "func(c *float32, cStride int, a *float32, aRow, aStep int, b *float32, bStride int, "+
		"list *int32, depth, rows, n int, beta float32)", func() {
		done := g.label("done")
		for rows := tileRows; rows > 0; rows-- {
			fewer := g.label("fewer")
			g.CMPQ(g.address("rows"), U8(rows))
			g.JNE(LabelRef(fewer))
			g.tileRow(rows)
			g.JMP(LabelRef(done))
			g.Label(fewer)
		}
		g.Label(done)
	})
}

// tileRow covers the columns with the widest tiles whose sums fit in registers, then single blocks.
func (g *gen) tileRow(rows int) {
	c, b, n := g.word("c"), g.word("b"), g.word("n")
	widths := []int{4 * block, block}
	switch {
	case !g.avx512() && rows == 2:
		widths[0] = 2 * block
	case !g.avx512() && rows > 2:
		widths = widths[1:]
	}
	for _, width := range widths {
		loop, narrower := g.label("tile"), g.label("narrower")
		g.Label(loop)
		g.CMPQ(n, U8(width))
		g.JLT(LabelRef(narrower))
		g.tile(c, b, rows, width/g.lanes)
		g.ADDQ(U32(4*width), c)
		g.ADDQ(U32(4*width), b)
		g.SUBQ(U8(width), n)
		g.JMP(LabelRef(loop))
		g.Label(narrower)
	}
}

func (g *gen) tile(c, b reg.GPVirtual, rows, vectors int) {
	sums := g.zeros(rows * vectors)
	eachSum := func(body func(sum reg.VecVirtual, at Mem)) {
		row := g.clone(c)
		for r := range rows {
			if r > 0 {
				g.ADDQ(g.address("cStride"), row)
			}
			for v := range vectors {
				body(sums[r*vectors+v], Mem{Base: row, Disp: v * g.bytes()})
			}
		}
	}
	fresh := g.label("fresh")
	g.TESTL(U32(0x7fffffff), g.address("beta"))
	g.JEQ(LabelRef(fresh))
	beta := g.scalar("beta")
	eachSum(func(sum reg.VecVirtual, at Mem) { g.VMULPS(at, beta, sum) })
	g.Label(fresh)

	a, aRow, aStep, bStride, list := g.word("a"), g.word("aRow"), g.word("aStep"), g.word("bStride"), g.word("list")
	third := g.GP64()
	g.LEAQ(Mem{Base: aRow, Index: aRow, Scale: 2}, third)
	g.repeat(g.word("depth"), func() {
		weights := g.GP64()
		g.MOVLQSX(Mem{Base: list}, weights)
		g.ADDQ(U8(4), list)
		inputs := g.clone(weights)
		g.IMULQ(bStride, weights)
		g.IMULQ(aStep, inputs)
		g.ADDQ(b, weights)
		g.ADDQ(a, inputs)
		row := make([]Op, vectors)
		for v := range row {
			row[v] = Mem{Base: weights, Disp: v * g.bytes()}
			if rows > 1 {
				row[v] = g.load(row[v])
			}
		}
		at := [tileRows]Mem{
			{Base: inputs},
			{Base: inputs, Index: aRow, Scale: 1},
			{Base: inputs, Index: aRow, Scale: 2},
			{Base: inputs, Index: third, Scale: 1},
		}
		for r := range rows {
			x := g.broadcast(at[r])
			for v := range row {
				g.addProduct(sums[r*vectors+v], x, row[v])
			}
		}
	})
	eachSum(func(sum reg.VecVirtual, at Mem) { g.VMOVUPS(sum, at) })
}
