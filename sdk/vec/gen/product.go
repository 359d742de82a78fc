package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const tileRows = 4 // vec.tileRows

// product emits c = beta·c + Σₖ a[·,k]·b[k,·] for 1 to tileRows rows of c. Each k is a pair of
// offsets, into a and into b. Offsets and strides are in bytes.
func product(g *gen) {
	g.kernel("tileBlocks", "func(c *float32, cStride int, a *float32, aStride int, b *float32, "+
		"terms *[2]int, depth, rows, n int, beta float32)", func() {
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

	inputs := []reg.GPVirtual{g.word("a")}
	for r := 1; r < rows; r++ {
		inputs = append(inputs, g.clone(inputs[r-1]))
		g.ADDQ(g.address("aStride"), inputs[r])
	}
	term, end, loop := g.word("terms"), g.word("depth"), g.label("term")
	g.SHLQ(U8(4), end)
	g.ADDQ(term, end)
	g.Label(loop)
	inA, inB := g.clone(Mem{Base: term}), g.clone(Mem{Base: term, Disp: 8})
	row := make([]Op, vectors)
	for v := range row {
		row[v] = Mem{Base: b, Index: inB, Scale: 1, Disp: v * g.bytes()}
		if rows > 1 {
			row[v] = g.load(row[v])
		}
	}
	for r, input := range inputs {
		x := g.broadcast(Mem{Base: input, Index: inA, Scale: 1})
		for v := range row {
			g.addProduct(sums[r*vectors+v], x, row[v])
		}
	}
	g.ADDQ(U8(16), term)
	g.CMPQ(term, end)
	g.JNE(LabelRef(loop))
	eachSum(func(sum reg.VecVirtual, at Mem) { g.VMOVUPS(sum, at) })
}
