package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layouts of vec.Layer and vec.job.
const (
	layerShift    = 5
	layerWeights  = 0
	layerActivity = 8
	layerUnits    = 16
	layerWidth    = 20

	jobSize  = 8
	jobLayer = 0
	jobRow   = 4
)

const (
	outputGroup = 4  // vec.outputGroup
	maskBits    = 56 // how many bits one unaligned load is sure to hold
)

// layerCall emits the phases of a layer's update. There are too few general registers for all that
// the phases need, so the parameters stay in the frame.
type layerCall struct {
	*gen
	job           Mem
	layer, stride reg.GPVirtual // the stride is the width in bytes
}

func layer(g *gen) {
	const (
		batch = "layers *byte, jobs *byte, count, inputs, outputs int"
		drive = ", x *float32, xStride int, nonzero *byte, binary bool, sums *float32, sumsStride int"
		read  = ", y *float32"
	)
	g.kernel("nonzeroBlocks", "func(bits *byte, x *float32, n int) (binary bool)", g.nonzero)
	g.kernel("driveLayers", "func("+batch+drive+")", func() {
		g.eachJob(func(job Mem) { g.at(job).drive() })
	})
	g.kernel("readLayers", "func("+batch+read+")", func() {
		g.eachJob(func(job Mem) { g.at(job).read() })
	})
	g.kernel("stepLayers", "func("+batch+drive+read+", keep, gain float32)", func() {
		// Reading lags a layer behind, so that it does not wait for the logistic function.
		first := g.label("first")
		end := g.eachJob(func(job Mem) {
			g.at(job).drive()
			g.CMPQ(job.Base, g.address("jobs"))
			g.JEQ(LabelRef(first))
			g.at(job.Offset(-jobSize)).read()
			g.Label(first)
			g.at(job).relax()
		})
		g.at(end.Offset(-jobSize)).read()
	})
}

// nonzero sets bit i to whether x[i] differs from 0, and returns whether all are 0 or 1.
func (g *gen) nonzero() {
	bits, x, one := g.word("bits"), g.word("x"), g.load(g.constant(1))
	zero, others := g.zeros(1)[0], g.zeros(1)[0]
	g.each(g.word("n"), func(at indexed, part int) {
		v := g.load(at(x))
		if mask := g.compare(zero, notEqual, v); g.avx512() {
			g.MOVW(mask.As16(), Mem{Base: bits})
		} else {
			g.MOVB(mask.As8(), Mem{Base: bits, Disp: part})
		}
		g.zeroWhere(v, v, equal, one)
		g.VORPS(v, others, others)
		if (part+1)*g.lanes == block {
			g.ADDQ(U8(block/8), bits)
		}
	})
	found, binary := g.compare(zero, notEqual, others), g.GP8()
	g.TESTQ(found, found)
	g.SETEQ(binary)
	g.Store(binary, g.ReturnIndex(0))
}

// eachJob emits a loop over the jobs, and returns their end.
func (g *gen) eachJob(body func(job Mem)) Mem {
	job, loop := Mem{Base: g.word("jobs")}, g.label("job")
	g.Label(loop)
	body(job)
	g.ADDQ(U8(jobSize), job.Base)
	g.DECQ(g.address("count"))
	g.JNE(LabelRef(loop))
	return job
}

// at starts a call on a job's layer.
func (g *gen) at(job Mem) layerCall {
	c := layerCall{gen: g, job: job, layer: g.layerOf(job)}
	c.stride = c.size(layerWidth)
	g.SHLQ(U8(2), c.stride)
	return c
}

func (g *gen) layerOf(job Mem) reg.GPVirtual {
	layer := g.GP64()
	g.MOVL(job.Offset(jobLayer), layer.As32())
	g.SHLQ(U8(layerShift), layer)
	g.ADDQ(g.address("layers"), layer)
	return layer
}

// start returns the index at which a job's row begins, in a matrix whose stride is a parameter.
func (g *gen) start(job Mem, stride string) reg.GPVirtual {
	index := g.GP64()
	g.MOVL(job.Offset(jobRow), index.As32())
	g.IMULQ(g.address(stride), index)
	return index
}

// row returns the address of the job's row in a matrix.
func (c layerCall) row(matrix, stride string) reg.GPVirtual {
	row := c.word(matrix)
	c.LEAQ(Mem{Base: row, Index: c.start(c.job, stride), Scale: 4}, row)
	return row
}

func (c layerCall) field(offset int) reg.GPVirtual { return c.clone(Mem{Base: c.layer, Disp: offset}) }

func (c layerCall) size(offset int) reg.GPVirtual {
	n := c.GP64()
	c.MOVL(Mem{Base: c.layer, Disp: offset}, n.As32())
	return n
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
		width := Mem{Base: c.layer, Disp: layerWidth}
		c.Label(loop)
		c.LEAQ(Mem{Base: column, Disp: vectors * c.lanes}, end)
		c.CMPL(end.As32(), width)
		c.JGT(LabelRef(narrower))
		sums := c.zeros(vectors)
		c.addInputs(sums, column)
		c.addUnits(sums, column)
		out := c.row("sums", "sumsStride")
		for v, sum := range sums {
			c.VMOVUPS(sum, Mem{Base: out, Index: column, Scale: 4, Disp: v * c.bytes()})
		}
		c.ADDQ(U32(vectors*c.lanes), column)
		c.CMPL(column.As32(), width)
		c.JLT(LabelRef(loop))
		c.JMP(LabelRef(done))
		c.Label(narrower)
	}
	c.Label(done)
}

// prefetch asks for the cache lines of that many vectors.
func (c layerCall) prefetch(at Mem, vectors int) {
	for offset := 0; offset < vectors*c.bytes(); offset += 4 * block {
		c.PREFETCHT0(at.Offset(offset))
	}
}

// strip returns the address of a column in the first row of weights.
func (c layerCall) strip(column reg.GPVirtual) reg.GPVirtual {
	weights := c.field(layerWeights)
	c.LEAQ(Mem{Base: weights, Index: column, Scale: 4}, weights)
	return weights
}

// addInputs adds the rows of the inputs that are not 0. If all are 0 or 1, it need not read them.
func (c layerCall) addInputs(sums []reg.VecVirtual, column reg.GPVirtual) {
	weights, bit, left := c.strip(column), c.start(c.job, "xStride"), c.word("inputs")
	group, scaled, added, done := c.label("group"), c.label("scaled"), c.label("added"), c.label("done")
	c.Label(group)
	mask := c.mask(bit, left)
	eachInput := func(body func(input reg.GPVirtual)) {
		loop, input := c.label("input"), c.GP64()
		c.Label(loop)
		c.TZCNTQ(mask, input)
		body(input)
		c.BLSRQ(mask, mask)
		c.JNE(LabelRef(loop))
	}
	c.TESTQ(mask, mask)
	c.JEQ(LabelRef(added))
	c.CMPB(c.address("binary"), U8(0))
	c.JEQ(LabelRef(scaled))
	eachInput(func(row reg.GPVirtual) {
		c.IMULQ(c.stride, row)
		for v, sum := range sums {
			c.VADDPS(Mem{Base: weights, Index: row, Scale: 1, Disp: v * c.bytes()}, sum, sum)
		}
	})
	c.JMP(LabelRef(added))
	c.Label(scaled)
	x := c.word("x")
	c.LEAQ(Mem{Base: x, Index: bit, Scale: 4}, x)
	eachInput(func(row reg.GPVirtual) {
		input := c.broadcast(Mem{Base: x, Index: row, Scale: 4})
		c.IMULQ(c.stride, row)
		c.ADDQ(weights, row)
		for v, sum := range sums {
			c.addProduct(sum, input, Mem{Base: row, Disp: v * c.bytes()})
		}
	})
	c.Label(added)
	c.SUBQ(U8(maskBits), left)
	c.JLE(LabelRef(done))
	c.ADDQ(U8(maskBits), bit)
	skipped := c.GP64()
	c.IMUL3Q(U8(maskBits), c.stride, skipped)
	c.ADDQ(skipped, weights)
	c.JMP(LabelRef(group))
	c.Label(done)
}

// addUnits adds the rows of the units, two at a time. Meanwhile it fetches this layer's first
// outputs, and the same rows of the next layer, guessing that the two are of one size.
func (c layerCall) addUnits(sums []reg.VecVirtual, column reg.GPVirtual) {
	delta := c.layerOf(c.job.Offset(jobSize))
	c.prefetch(Mem{Base: c.clone(Mem{Base: delta, Disp: layerActivity})}, len(sums))
	c.MOVQ(Mem{Base: delta, Disp: layerWeights}, delta)
	c.SUBQ(Mem{Base: c.layer, Disp: layerWeights}, delta)
	row, activity := c.word("inputs"), c.field(layerActivity)
	c.ADDQ(c.address("outputs"), row)
	c.IMULQ(c.stride, row)
	c.ADDQ(c.strip(column), row)
	output := c.clone(row)
	for range outputGroup {
		c.SUBQ(c.stride, output)
		c.prefetch(Mem{Base: output}, len(sums))
	}
	pairs := c.size(layerUnits)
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

// relax emits u = keep·u + gain·S(sum).
func (c layerCall) relax() {
	activity, sums, logistic := c.field(layerActivity), c.word("sums"), c.logistic()
	c.eachRun(c.size(layerWidth), func(at func(reg.Register) []Mem) {
		squashed := logistic(at(sums))
		keep, gain := c.scalar("keep"), c.scalar("gain")
		for v, cell := range at(activity) {
			u := c.vector()
			c.VMULPS(cell, keep, u)
			c.addProduct(u, gain, squashed[v])
			c.VMOVUPS(u, cell)
		}
	})
}

// read stores the dot product of the activity with each output's row, four outputs at a time.
func (c layerCall) read() {
	activity, y, row, groups := c.field(layerActivity), c.row("y", "outputs"), c.word("inputs"), c.word("outputs")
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
		c.each(c.size(layerWidth), func(at indexed, part int) {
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
}
