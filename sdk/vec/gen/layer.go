package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of vec.Layer.
const (
	layerShift    = 5
	layerWeights  = 0
	layerActivity = 8
	layerUnits    = 16
	layerStride   = 20
)

const (
	outputGroup = 4  // vec.outputGroup
	maskBits    = 56 // how many bits one unaligned load is sure to hold
)

// layerCall emits the phases of a layer's update. There are too few general registers for all that
// the phases need, so the parameters stay in the frame, and those that move advance there.
type layerCall struct {
	*gen
	layer, stride reg.GPVirtual // the stride is in bytes
}

func layer(g *gen) {
	const (
		batch = "layers *byte, picks *int32, count, inputs, outputs int"
		drive = ", x *float32, xStride int, nonzero *byte, bit int, sums *float32"
		read  = ", y *float32"
	)
	g.kernel("nonzeroBlocks", "func(bits *byte, x *float32, n int)", g.nonzero)
	g.kernel("driveLayers", "func("+batch+drive+", sumsStride int)", func() {
		g.eachLayer(func(c layerCall) {
			c.drive()
			g.ADDQ(g.word("sumsStride"), g.address("sums"))
		})
	})
	g.kernel("readLayers", "func("+batch+read+")", func() { g.eachLayer(layerCall.read) })
	g.kernel("stepLayers", "func("+batch+drive+read+", keep, gain float32)", func() {
		// Reading lags a layer behind, so that it does not wait for the logistic function.
		before, first := g.GP64(), g.label("first")
		g.XORQ(before, before)
		g.eachLayer(func(c layerCall) {
			c.drive()
			g.TESTQ(before, before)
			g.JEQ(LabelRef(first))
			g.at(before).read()
			g.Label(first)
			c.relax()
			g.MOVQ(c.layer, before)
		})
		g.at(before).read()
	})
}

// nonzero sets bit i to whether x[i] differs from 0.
func (g *gen) nonzero() {
	bits, x, zero := g.word("bits"), g.word("x"), g.zeros(1)[0]
	g.each(g.word("n"), func(at indexed, _ int) {
		if mask := g.compare(zero, notEqual, at(x)); g.avx512() {
			g.MOVW(mask.As16(), Mem{Base: bits})
		} else {
			g.MOVB(mask.As8(), Mem{Base: bits})
		}
		g.ADDQ(U8(g.lanes/8), bits)
	})
}

func (g *gen) eachLayer(body func(layerCall)) {
	loop := g.label("layer")
	g.Label(loop)
	body(g.at(g.picked(g.word("picks"))))
	g.ADDQ(U8(4), g.address("picks"))
	g.DECQ(g.address("count"))
	g.JNE(LabelRef(loop))
}

// at starts a call on the layer at an address.
func (g *gen) at(layer reg.GPVirtual) layerCall {
	c := layerCall{gen: g, layer: layer, stride: g.GP64()}
	g.MOVL(Mem{Base: layer, Disp: layerStride}, c.stride.As32())
	g.SHLQ(U8(2), c.stride)
	return c
}

// picked turns the address of a pick into that of its layer.
func (g *gen) picked(pick reg.GPVirtual) reg.GPVirtual {
	g.MOVL(Mem{Base: pick}, pick.As32())
	g.SHLQ(U8(layerShift), pick)
	g.ADDQ(g.address("layers"), pick)
	return pick
}

func (c layerCall) field(offset int) reg.GPVirtual { return c.clone(Mem{Base: c.layer, Disp: offset}) }

// next returns the layer after this one, or this one if it is the last.
func (c layerCall) next() reg.GPVirtual {
	pick, following := c.word("picks"), c.GP64()
	c.LEAQ(Mem{Base: pick, Disp: 4}, following)
	c.CMPQ(c.address("count"), U8(1))
	c.CMOVQNE(following, pick)
	return c.picked(pick)
}

// mask returns the nonzero flags of the inputs from a bit on, of which left remain in the row.
func (c layerCall) mask(bit, left reg.GPVirtual) reg.GPVirtual {
	mask, n := c.clone(bit), c.clone(bit)
	c.SHRQ(U8(3), mask)
	c.ADDQ(c.address("nonzero"), mask)
	c.ANDQ(U8(7), n)
	c.SHRXQ(n, Mem{Base: mask}, mask)
	c.MOVQ(U32(maskBits), n)
	c.CMPQ(left, n)
	c.CMOVQLT(left, n)
	c.BZHIQ(n, mask, mask)
	return mask
}

// drive stores every unit's weighted sum, in the widest strips of columns that fit in registers.
func (c layerCall) drive() {
	column := c.GP64()
	c.XORQ(column, column)
	done := c.label("driven")
	for vectors := 8; vectors*c.lanes >= block; vectors /= 2 {
		loop, narrower, end := c.label("strip"), c.label("narrower"), c.GP64()
		c.Label(loop)
		c.LEAQ(Mem{Base: column, Disp: vectors * c.bytes()}, end)
		c.CMPQ(end, c.stride)
		c.JGT(LabelRef(narrower))
		sums := c.zeros(vectors)
		c.addInputs(sums, column)
		c.addUnits(sums, column)
		out := c.word("sums")
		for v, sum := range sums {
			c.VMOVUPS(sum, Mem{Base: out, Index: column, Scale: 1, Disp: v * c.bytes()})
		}
		c.ADDQ(U32(vectors*c.bytes()), column)
		c.CMPQ(column, c.stride)
		c.JLT(LabelRef(loop))
		c.JMP(LabelRef(done))
		c.Label(narrower)
	}
	c.Label(done)
	step := c.word("xStride")
	c.ADDQ(step, c.address("bit"))
	c.SHLQ(U8(2), step)
	c.ADDQ(step, c.address("x"))
}

// prefetch asks for the cache lines of that many vectors.
func (c layerCall) prefetch(at Mem, vectors int) {
	for offset := 0; offset < vectors*c.bytes(); offset += 4 * block {
		c.PREFETCHT0(at.Offset(offset))
	}
}

// addInputs adds the rows of the inputs that are not 0.
func (c layerCall) addInputs(sums []reg.VecVirtual, column reg.GPVirtual) {
	weights, x, bit, left := c.field(layerWeights), c.word("x"), c.word("bit"), c.word("inputs")
	c.ADDQ(column, weights)
	group, loop, empty, done := c.label("group"), c.label("input"), c.label("empty"), c.label("done")
	c.Label(group)
	mask := c.mask(bit, left)
	c.TESTQ(mask, mask)
	c.JEQ(LabelRef(empty))
	c.Label(loop)
	row := c.GP64()
	c.TZCNTQ(mask, row)
	input := c.broadcast(Mem{Base: x, Index: row, Scale: 4})
	c.IMULQ(c.stride, row)
	c.ADDQ(weights, row)
	for v, sum := range sums {
		c.addProduct(sum, input, Mem{Base: row, Disp: v * c.bytes()})
	}
	c.BLSRQ(mask, mask)
	c.JNE(LabelRef(loop))
	c.Label(empty)
	c.SUBQ(U8(maskBits), left)
	c.JLE(LabelRef(done))
	c.ADDQ(U8(maskBits), bit)
	c.ADDQ(U32(4*maskBits), x)
	c.IMUL3Q(U8(maskBits), c.stride, row)
	c.ADDQ(row, weights)
	c.JMP(LabelRef(group))
	c.Label(done)
}

// addUnits adds the rows of the units, two at a time. Meanwhile it fetches this layer's first
// outputs, and the same rows of the next layer, guessing that the two are of one size.
func (c layerCall) addUnits(sums []reg.VecVirtual, column reg.GPVirtual) {
	delta := c.next()
	c.prefetch(Mem{Base: c.clone(Mem{Base: delta, Disp: layerActivity})}, len(sums))
	c.MOVQ(Mem{Base: delta, Disp: layerWeights}, delta)
	c.SUBQ(Mem{Base: c.layer, Disp: layerWeights}, delta)
	row, activity, pairs := c.word("inputs"), c.field(layerActivity), c.GP64()
	c.ADDQ(c.address("outputs"), row)
	c.IMULQ(c.stride, row)
	c.ADDQ(Mem{Base: c.layer, Disp: layerWeights}, row)
	c.ADDQ(column, row)
	output := c.clone(row)
	for range outputGroup {
		c.SUBQ(c.stride, output)
		c.prefetch(Mem{Base: output}, len(sums))
	}
	c.MOVL(Mem{Base: c.layer, Disp: layerUnits}, pairs.As32())
	c.SHRQ(U8(1), pairs)
	c.repeat(pairs, func() {
		first, second := c.broadcast(Mem{Base: activity}), c.broadcast(Mem{Base: activity, Disp: 4})
		other := c.GP64()
		c.LEAQ(Mem{Base: row, Index: c.stride, Scale: 1}, other)
		for v, sum := range sums {
			pair := c.vector()
			c.VMULPS(Mem{Base: row, Disp: v * c.bytes()}, first, pair)
			c.addProduct(pair, second, Mem{Base: other, Disp: v * c.bytes()})
			c.VADDPS(pair, sum, sum)
		}
		c.prefetch(Mem{Base: row, Index: delta, Scale: 1}, len(sums))
		c.prefetch(Mem{Base: other, Index: delta, Scale: 1}, len(sums))
		c.LEAQ(Mem{Base: other, Index: c.stride, Scale: 1}, row)
		c.ADDQ(U8(8), activity)
	})
	even := c.label("even")
	c.TESTL(U32(1), Mem{Base: c.layer, Disp: layerUnits})
	c.JEQ(LabelRef(even))
	last := c.broadcast(Mem{Base: activity})
	for v, sum := range sums {
		c.addProduct(sum, last, Mem{Base: row, Disp: v * c.bytes()})
	}
	c.Label(even)
}

// width returns the stride in values.
func (c layerCall) width() reg.GPVirtual {
	n := c.clone(c.stride)
	c.SHRQ(U8(2), n)
	return n
}

// relax emits u = keep·u + gain·S(sum). It needs no memory itself, so it fetches the first rows of
// the next layer's inputs.
func (c layerCall) relax() {
	activity, sums := c.field(layerActivity), c.word("sums")
	logistic, keep, gain := c.logistic(), c.scalar("keep"), c.scalar("gain")
	mask, ahead := c.mask(c.word("bit"), c.word("inputs")), c.clone(Mem{Base: c.next(), Disp: layerWeights})
	c.each(c.width(), func(at indexed, _ int) {
		for range c.lanes / 2 {
			row := c.GP64()
			c.TZCNTQ(mask, row)
			c.BLSRQ(mask, mask)
			c.IMULQ(c.stride, row)
			c.prefetch(Mem{Base: ahead, Index: row, Scale: 1}, 2*block/c.lanes)
		}
		u := c.vector()
		c.VMULPS(at(activity), keep, u)
		c.addProduct(u, gain, logistic(at(sums)))
		c.VMOVUPS(u, at(activity))
	})
}

// read stores the dot product of the activity with each output's row, four outputs at a time.
func (c layerCall) read() {
	activity, y, row, groups, width := c.field(layerActivity), c.word("y"), c.word("inputs"), c.word("outputs"), c.width()
	c.IMULQ(c.stride, row)
	c.ADDQ(Mem{Base: c.layer, Disp: layerWeights}, row)
	c.SHRQ(U8(2), groups)
	c.repeat(groups, func() {
		var rows [outputGroup]reg.GPVirtual
		var sums [outputGroup][]reg.VecVirtual
		for o := range rows {
			rows[o], sums[o] = c.clone(row), c.zeros(block/c.lanes)
			c.ADDQ(c.stride, row)
		}
		c.each(width, func(at indexed, part int) {
			u := c.load(at(activity))
			for o := range rows {
				c.addProduct(sums[o][part], u, at(rows[o]))
			}
		})
		var quarters [outputGroup]reg.VecVirtual
		for o := range quarters {
			quarters[o] = c.quarter(sums[o], c.VADDPS)
		}
		// The last two levels of the tree of fold, for four sums at once.
		c.VHADDPS(quarters[1], quarters[0], quarters[0])
		c.VHADDPS(quarters[3], quarters[2], quarters[2])
		c.VHADDPS(quarters[2], quarters[0], quarters[0])
		c.VMOVUPS(quarters[0], Mem{Base: y})
		c.ADDQ(U8(4*outputGroup), y)
	})
	c.MOVQ(y, c.address("y"))
}
