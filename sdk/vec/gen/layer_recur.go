package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// catchUp has the sums hold the units' part, and marks that as used.
func (c layerCall) catchUp(other Mem) {
	done := c.label("caughtUp")
	c.CMPB(c.ahead, U8(0))
	c.MOVB(U8(0), c.ahead)
	c.JNE(LabelRef(done))
	c.recur(other)
	c.Label(done)
}

// recur sets the sums to the units' part, whose rows it takes two at a time. Meanwhile it fetches
// the same rows of another job's layer, if one is given, guessing that the two are of one size.
func (c layerCall) recur(other Mem) {
	row, activity, left := c.row("rows"), c.clone(c.state), c.size(c.units)
	var delta reg.GPVirtual
	if other.Base != nil {
		delta = c.clone(Mem{Base: c.clone(other), Disp: layerWeights})
		c.SUBQ(c.weights, delta)
	}
	// eachRun emits a loop that takes n units while there are that many, and ends with 1 taking the last.
	eachRun := func(n int, body func(factors []reg.VecVirtual)) {
		loop, done := c.label("units"), c.label("done")
		c.CMPQ(left, U8(n))
		c.JLT(LabelRef(done))
		c.Label(loop)
		factors := c.spread(Mem{Base: activity}, n)
		if body(factors); n > 1 {
			c.ADDQ(U8(4*n), activity)
			c.SUBQ(U8(n), left)
			c.CMPQ(left, U8(n))
			c.JGE(LabelRef(loop))
		}
		c.Label(done)
	}
	add := func(sum reg.VecVirtual, factors []reg.VecVirtual, weights func(i int) Mem) {
		for i := 0; i < len(factors); i += 2 {
			pair := c.vector()
			if c.VMULPS(weights(i), factors[i], pair); i+1 < len(factors) {
				c.addProduct(pair, factors[i+1], weights(i+1))
			}
			c.VADDPS(pair, sum, sum)
		}
	}
	narrow := func(vectors int) {
		sums, lines := c.zeros(vectors), c.lines(vectors)
		for _, n := range []int{4, 2, 1} {
			eachRun(n, func(factors []reg.VecVirtual) {
				for v, sum := range sums {
					add(sum, factors, func(i int) Mem { return Mem{Base: row, Disp: i*lines*line + v*c.bytes()} })
				}
				if delta != nil {
					c.prefetch(Mem{Base: row, Index: delta, Scale: 1}, n*lines)
				}
				c.ADDQ(U32(n*lines*line), row)
			})
		}
		c.store(sums, Mem{Base: c.state, Disp: lines * line})
	}
	if c.vectors > 0 {
		narrow(c.vectors)
		return
	}
	c.byVectors(left, func(vectors int) {
		if vectors > 0 {
			narrow(vectors)
			return
		}
		// These sums do not fit in registers. Whole rows are read in order, which the CPU fetches well.
		sums, zero := c.GP64(), c.zeros(1)[0]
		c.LEAQ(Mem{Base: c.state, Index: c.stride, Scale: 1}, sums)
		width := c.clone(c.stride)
		c.SHRQ(U8(2), width)
		c.each(width, func(at indexed, _ int) { c.VMOVUPS(zero, at(sums)) })
		for _, n := range []int{4, 2, 1} {
			eachRun(n, func(factors []reg.VecVirtual) {
				rows := make([]reg.GPVirtual, n)
				for i := range rows {
					rows[i] = c.clone(row)
					c.ADDQ(c.stride, row)
				}
				c.each(width, func(at indexed, _ int) {
					sum := c.load(at(sums))
					add(sum, factors, func(i int) Mem { return at(rows[i]) })
					c.VMOVUPS(sum, at(sums))
				})
			})
		}
	})
}

// spread returns a vector for each of n values, with it in every lane.
func (g *gen) spread(from Mem, n int) []reg.VecVirtual {
	vectors := g.vectors(n)
	if n != 4 || g.avx512() {
		for i, v := range vectors {
			g.VBROADCASTSS(from.Offset(4*i), v)
		}
		return vectors
	}
	// With twice the vectors to load, AVX2 is short of loads and not of shuffles.
	four := g.vector()
	g.VBROADCASTF128(from, four)
	for i, v := range vectors {
		g.VPERMILPS(U8(0b01010101*i), four, v)
	}
	return vectors
}
