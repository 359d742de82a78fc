package main

import (
	"cmp"
	"math"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sense adds the inputs' terms to the sums, in strips of columns. It hands each strip on in registers,
// with the place of its activity.
func (c layerCall) sense(then func(sums []reg.VecVirtual, column Mem)) {
	strip := func(vectors int, column Mem, weights reg.GPVirtual) {
		sums, from := make([]reg.VecVirtual, vectors), c.below(column, 1)
		for v := range sums {
			sums[v] = c.load(from.Offset(v * c.bytes()))
		}
		c.addInputs(sums, weights)
		then(sums, column)
	}
	if c.vectors > 0 {
		strip(c.vectors, Mem{Base: c.state}, c.weights)
		return
	}
	left, loop := c.size(c.units), c.label("strip")
	c.Label(loop)
	c.byVectors(left, func(vectors int) { strip(cmp.Or(vectors, widestStrip), Mem{Base: c.state}, c.clone(c.weights)) })
	c.ADDQ(U32(widestStrip*c.bytes()), c.state)
	c.ADDQ(U32(widestStrip*c.bytes()), c.weights)
	c.SUBQ(U8(widestStrip*c.lanes), left)
	c.JGT(LabelRef(loop))
}

// addInputs adds the rows that the job lists, or if it is scaled, those of the inputs that are not 0.
func (c layerCall) addInputs(sums []reg.VecVirtual, weights reg.GPVirtual) {
	addRows := func(mask reg.GPVirtual, factor func(row reg.GPVirtual) Mem) {
		// Counting first lets the CPU find the end of the loop early.
		n := c.GP64()
		c.POPCNTQ(mask, n)
		c.repeat(n, func() {
			row := c.GP64()
			c.TZCNTQ(mask, row)
			c.BLSRQ(mask, mask)
			scale := c.broadcast(factor(row))
			c.scale(row)
			c.ADDQ(weights, row)
			for v, sum := range sums {
				c.addProduct(sum, scale, Mem{Base: row, Disp: v * c.bytes()})
			}
		})
	}
	signs, mask, negatives := c.GP64(), c.clone(c.job.Offset(jobRows)), c.clone(c.job.Offset(jobNegative))
	c.LEAQ(c.table("signs", func(i int) uint32 { return math.Float32bits(float32(1 - i%2*2)) }), signs)
	addRows(mask, func(row reg.GPVirtual) Mem {
		negative := c.GP64()
		c.SHRXQ(row, negatives, negative)
		c.ANDL(U8(1), negative.As32())
		return Mem{Base: signs, Index: negative, Scale: 4}
	})
	bit, left, group, done := c.clone(c.job.Offset(jobScaled)), c.GP64(), c.label("group"), c.label("done")
	c.DECQ(bit)
	c.JLT(LabelRef(done))
	c.MOVQ(c.address("inputs"), left)
	c.Label(group)
	n := c.GP64()
	c.MOVQ(U32(maskBits), n)
	c.CMPQ(left, n)
	c.CMOVQLT(left, n)
	addRows(c.flags(c.address("on"), bit, n), func(row reg.GPVirtual) Mem {
		x := c.word("x")
		c.LEAQ(Mem{Base: x, Index: bit, Scale: 4}, x)
		return Mem{Base: x, Index: row, Scale: 4}
	})
	c.SUBQ(U8(maskBits), left)
	c.JLE(LabelRef(done))
	c.ADDQ(U8(maskBits), bit)
	c.LEAQ(c.below(Mem{Base: weights}, maskBits), weights)
	c.JMP(LabelRef(group))
	c.Label(done)
}

// relax emits u = keep·u + gain·S(sum) for a strip.
func (c layerCall) relax(sums []reg.VecVirtual, column Mem) {
	xs := make([]Op, len(sums))
	for v, sum := range sums {
		xs[v] = sum
	}
	squashed := c.logistic()(xs)
	keep, gain := c.scalar("keep"), c.scalar("gain")
	for v, s := range squashed {
		u, cell := c.vector(), column.Offset(v*c.bytes())
		c.VMULPS(cell, keep, u)
		c.addProduct(u, gain, s)
		c.VMOVUPS(u, cell)
	}
}
