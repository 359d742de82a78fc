package main

import (
	"cmp"
	"math/bits"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layouts of vec.Layer, vec.job and vec.Output.
const (
	layerWeights = 0
	layerState   = 8
	layerUnits   = 24
	layerAhead   = 28

	jobRows     = 8
	jobNegative = 16
	jobScaled   = 24
	jobSize     = 32

	outputGain = 0
	outputLow  = 16
	outputSpan = 32
	outputSize = 48
)

const (
	outputGroup = 4 // vec.OutputGroup
	widestStrip = 4 // vectors that go through a phase together
	fetchedRows = 6 // of a layer's inputs
	line        = 4 * block
)

// layerCall emits the phases of a layer's update. There are too few general registers for all that
// the phases need, so the parameters stay in the frame.
type layerCall struct {
	*gen
	vectors           int // that cover the units of every job, or 0 if those differ or are many
	job, units, ahead Mem
	weights, state    reg.GPVirtual
	stride            reg.GPVirtual // the width in bytes, unless vectors tells it
}

func layer(g *gen) {
	const (
		batch = "jobs *byte, count, units, inputs"
		drive = ", rows int, x *float32, on *byte"
		read  = ", groups int, y *float32"
	)
	g.kernel("driveLayers", "func("+batch+drive+")", func() {
		g.bySize(func(at func(Mem) layerCall) {
			g.eachJob(func(job Mem) {
				at(job.Offset(jobSize)).fetch()
				c := at(job)
				c.catchUp(job.Offset(jobSize))
				c.sense(func(sums []reg.VecVirtual, column Mem) { c.store(sums, c.below(column, 1)) })
			})
		})
	})
	g.kernel("readLayers", "func("+batch+", rows"+read+", foresee bool)", func() {
		g.bySize(func(at func(Mem) layerCall) { g.eachJob(func(job Mem) { at(job).finish(job.Offset(jobSize)) }) })
	})
	g.kernel("stepLayers", "func("+batch+drive+read+", keep, gain float32, foresee bool)", func() {
		g.bySize(func(at func(Mem) layerCall) {
			// What follows the logistic function lags a layer behind, so that it does not wait for it.
			finish := func(job Mem) { at(job).finish(job.Offset(2 * jobSize)) }
			first := g.label("first")
			end := g.eachJob(func(job Mem) {
				at(job.Offset(jobSize)).fetch()
				at(job).catchUp(Mem{})
				g.CMPQ(job.Base, g.address("jobs"))
				g.JEQ(LabelRef(first))
				finish(job.Offset(-jobSize))
				g.Label(first)
				c := at(job)
				c.sense(c.relax)
			})
			finish(end.Offset(-jobSize))
		})
	})
	g.kernel("followOutputs", "func(jobs *byte, count, units int, output *float32, offset int, y *float32, yStride int)", g.follow)
}

// eachJob emits a loop over the jobs, and returns their end.
func (g *gen) eachJob(body func(job Mem)) Mem {
	job, end, loop := Mem{Base: g.word("jobs")}, g.word("count"), g.label("job")
	g.IMUL3Q(U8(jobSize), end, end)
	g.ADDQ(job.Base, end)
	g.MOVQ(end, g.address("count"))
	g.Label(loop)
	body(job)
	g.ADDQ(U8(jobSize), job.Base)
	g.CMPQ(job.Base, g.address("count"))
	g.JNE(LabelRef(loop))
	return job
}

// when emits a body that runs if a bool is true.
func (g *gen) when(flag Mem, body func()) {
	skip := g.label("skip")
	g.CMPB(flag, U8(0))
	g.JEQ(LabelRef(skip))
	body()
	g.Label(skip)
}

// byVectors emits body for each number of vectors up to widestStrip, and runs the least that holds
// so many values. If none does, it runs body with 0.
func (g *gen) byVectors(values reg.GPVirtual, body func(vectors int)) {
	done := g.label("done")
	for vectors := 1; vectors <= widestStrip; vectors++ {
		more := g.label("more")
		g.CMPQ(values, U8(vectors*g.lanes))
		g.JGT(LabelRef(more))
		body(vectors)
		g.JMP(LabelRef(done))
		g.Label(more)
	}
	body(0)
	g.Label(done)
}

// bySize emits body for layers of each small size, and for those of any. It gives it the means to start a call on a job.
func (g *gen) bySize(body func(at func(job Mem) layerCall)) {
	g.byVectors(g.word("units"), func(vectors int) {
		body(func(job Mem) layerCall {
			layer := Mem{Base: g.clone(job)}
			c := layerCall{gen: g, vectors: vectors, job: job, units: layer.Offset(layerUnits), ahead: layer.Offset(layerAhead)}
			c.weights, c.state = g.clone(layer.Offset(layerWeights)), g.clone(layer.Offset(layerState))
			if vectors == 0 {
				c.stride = g.size(c.units)
				g.ADDQ(U8(block-1), c.stride)
				g.ANDQ(I8(-block), c.stride)
				g.SHLQ(U8(2), c.stride)
			}
			return c
		})
	})
}

// size loads an int32 that is not negative.
func (g *gen) size(from Mem) reg.GPVirtual {
	n := g.GP64()
	g.MOVL(from, n.As32())
	return n
}

// lines returns how many cache lines so many vectors take.
func (g *gen) lines(vectors int) int { return (vectors*g.bytes() + line - 1) / line }

// scale turns a number of rows into bytes.
func (c layerCall) scale(rows reg.GPVirtual) {
	switch stride := uint(c.lines(c.vectors) * line); {
	case c.vectors == 0:
		c.IMULQ(c.stride, rows)
	case bits.OnesCount(stride) == 1:
		c.SHLQ(U8(bits.TrailingZeros(stride)), rows)
	default:
		c.IMUL3Q(U32(stride), rows, rows)
	}
}

// below returns the place some rows on.
func (c layerCall) below(at Mem, rows int) Mem {
	if c.vectors > 0 || rows == 0 {
		return at.Offset(rows * c.lines(c.vectors) * line)
	}
	base := c.GP64()
	c.IMUL3Q(U8(rows), c.stride, base)
	c.ADDQ(at.Base, base)
	at.Base = base
	return at
}

// row returns the address of the row of weights whose number is a parameter.
func (c layerCall) row(name string) reg.GPVirtual {
	row := c.word(name)
	c.scale(row)
	c.ADDQ(c.weights, row)
	return row
}

func (c layerCall) store(vectors []reg.VecVirtual, to Mem) {
	for v, vector := range vectors {
		c.VMOVUPS(vector, to.Offset(v*c.bytes()))
	}
}

// prefetch asks for some cache lines.
func (c layerCall) prefetch(at Mem, lines int) {
	for i := range lines {
		c.PREFETCHT0(at.Offset(i * line))
	}
}

// fetch asks for what a layer will need besides its recurrent weights, or for a wide one the start of that.
func (c layerCall) fetch() {
	lines := cmp.Or(c.lines(c.vectors), 2)
	c.prefetch(Mem{Base: c.state}, 2*lines)
	c.prefetch(Mem{Base: c.row("inputs")}, outputGroup*lines)
	// A fixed number of rows spares a misprediction. Once they run out, the first output's stands in.
	rows, last := c.clone(c.job.Offset(jobRows)), c.word("inputs")
	for range fetchedRows {
		row := c.GP64()
		c.TZCNTQ(rows, row)
		c.CMOVQCS(last, row)
		c.BLSRQ(rows, rows)
		c.scale(row)
		c.prefetch(Mem{Base: c.weights, Index: row, Scale: 1}, lines)
	}
}

// finish reads the outputs' sums, and foresees if it is asked to, while it fetches for another job.
func (c layerCall) finish(other Mem) {
	c.read()
	c.when(c.address("foresee"), func() {
		c.MOVB(U8(1), c.ahead)
		c.recur(other)
	})
}
