package main

import (
	"cmp"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// read writes to y, which moves on, the product of the activity with each output's row, four outputs at a time.
func (c layerCall) read() {
	first := Mem{Base: c.row("inputs")}
	c.repeat(c.word("groups"), func() {
		var rows [outputGroup]Mem
		for o := range rows {
			rows[o] = c.below(first, o)
		}
		eights := c.multiply(rows)
		// Neighbours are added twice, for two outputs and then for all four, and then the halves.
		pairs := func(a, b reg.VecVirtual) reg.VecVirtual {
			even, odd := c.YMM(), c.YMM()
			c.VSHUFPS(U8(0x88), b, a, even)
			c.VSHUFPS(U8(0xdd), b, a, odd)
			c.VADDPS(even, odd, odd)
			return odd
		}
		halves, four, y := pairs(pairs(eights[0], eights[1]), pairs(eights[2], eights[3])), c.XMM(), c.word("y")
		c.VEXTRACTF128(U8(1), halves, four)
		c.VADDPS(halves.AsX(), four, four)
		c.VMOVUPS(four, Mem{Base: y})
		c.ADDQ(U8(4*outputGroup), y)
		c.MOVQ(y, c.address("y"))
		c.LEAQ(c.below(first, outputGroup), first.Base)
	})
}

// multiply sums the products of the activity and each row in the lanes of a block, and adds lane i to lane i+8.
func (c layerCall) multiply(rows [outputGroup]Mem) (eights [outputGroup]reg.VecVirtual) {
	var sums [outputGroup][]reg.VecVirtual
	parts := block / c.lanes
	take := func(v int, offset reg.Register) {
		at := func(m Mem) Mem {
			if offset != nil {
				m.Index, m.Scale = offset, 1
			}
			return m.Offset(v * c.bytes())
		}
		u := c.load(at(Mem{Base: c.state}))
		for o, row := range rows {
			if len(sums[o]) == parts {
				c.addProduct(sums[o][v%parts], u, at(row))
			} else {
				sums[o] = append(sums[o], c.vector())
				c.VMULPS(at(row), u, sums[o][v])
			}
		}
	}
	for v := range cmp.Or(c.vectors, parts) {
		take(v, nil)
	}
	if c.vectors == 0 {
		offset, loop, test := c.GP64(), c.label("block"), c.label("test")
		c.XORQ(offset, offset)
		c.JMP(LabelRef(test))
		c.Label(loop)
		for v := range parts {
			take(v, offset)
		}
		c.Label(test)
		c.ADDQ(U8(line), offset)
		c.CMPQ(offset, c.stride)
		c.JLT(LabelRef(loop))
	}
	for o := range eights {
		if eights[o] = sums[o][0]; len(sums[o]) == parts {
			eights[o] = c.eight(sums[o], c.VADDPS)
		}
	}
	return eights
}

// follow moves one group of each layer's outputs, at an offset in bytes, toward the values at y. It puts there
// what is reported of them.
func (g *gen) follow() {
	output, offset, y, stride := Mem{Base: g.word("output")}, g.word("offset"), g.word("y"), g.word("yStride")
	load := func(from Mem) reg.VecVirtual {
		v := g.XMM()
		g.VMOVUPS(from, v)
		return v
	}
	gain, low, span := load(output.Offset(outputGain)), load(output.Offset(outputLow)), load(output.Offset(outputSpan))
	g.bySize(func(at func(Mem) layerCall) {
		g.eachJob(func(job Mem) {
			c := at(job)
			cell := c.below(Mem{Base: c.state, Index: offset, Scale: 1}, 2)
			e, gap := load(cell), load(Mem{Base: y})
			g.VSUBPS(e, gap, gap)
			g.VMULPS(gain, gap, gap)
			g.VADDPS(gap, e, e)
			g.VMOVUPS(e, cell)
			g.VMULPS(span, e, e)
			g.VADDPS(low, e, e)
			g.VMOVUPS(e, Mem{Base: y})
			g.LEAQ(Mem{Base: y, Index: stride, Scale: 4}, y)
		})
	})
}
