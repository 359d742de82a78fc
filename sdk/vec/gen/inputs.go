package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const maskBits = 56 // vec.MostBits

// inputs emits the kernels that find out which rows of weights a layer needs.
func inputs(g *gen) {
	g.kernel("nonzeroBlocks", "func(bits *byte, x *float32, n int) (binary bool)", g.nonzero)
	g.kernel("shortenRows", "func(jobs *byte, count, inputs int, on *byte, xStride int, fields *uint64, fieldCount, half int)", g.shorten)
	g.kernel("addRows", "func(total, rows *float32, width, count int)", g.addRows)
}

// addRows sets total to the sum of some rows.
func (g *gen) addRows() {
	total, first, width := g.word("total"), g.word("rows"), g.word("width")
	g.each(width, func(at indexed, _ int) {
		sum, row := g.zeros(1)[0], g.clone(first)
		g.repeat(g.word("count"), func() {
			g.VADDPS(at(row), sum, sum)
			g.LEAQ(Mem{Base: row, Index: width, Scale: 4}, row)
		})
		g.VMOVUPS(sum, at(total))
	})
}

// nonzero sets bit i to whether x[i] differs from 0, and returns whether all are 0 or 1.
func (g *gen) nonzero() {
	bits, x, one := g.word("bits"), g.word("x"), g.load(g.constant(1))
	zero, others := g.zeros(1)[0], g.zeros(block/g.lanes)
	g.each(g.word("n"), func(at indexed, part int) {
		v := g.load(at(x))
		if mask := g.compare(zero, notEqual, v); g.avx512() {
			g.MOVW(mask.As16(), Mem{Base: bits})
		} else {
			g.MOVB(mask.As8(), Mem{Base: bits, Disp: part})
		}
		g.zeroWhere(v, v, equal, one)
		g.VORPS(v, others[part], others[part])
		if (part+1)*g.lanes == block {
			g.ADDQ(U8(block/8), bits)
		}
	})
	g.VORPS(others[len(others)-1], others[0], others[0])
	found, binary := g.compare(zero, notEqual, others[0]), g.GP8()
	g.TESTQ(found, found)
	g.SETEQ(binary)
	g.Store(binary, g.ReturnIndex(0))
}

// flags returns n of the bits at on, up to maskBits, from one of them on.
func (g *gen) flags(on Op, bit, n reg.GPVirtual) reg.GPVirtual {
	mask, shift := g.clone(bit), g.clone(bit)
	g.SHRQ(U8(3), mask)
	g.ADDQ(on, mask)
	g.ANDL(U8(7), shift.As32())
	g.SHRXQ(shift, Mem{Base: mask}, mask)
	g.BZHIQ(n, mask, mask)
	return mask
}

// shorten writes into each job what Layout.shorten gives for its row of flags. The fields come four at a time.
func (g *gen) shorten() {
	const unrolled = 4
	inputs, on, stride, half, bit := g.word("inputs"), g.word("on"), g.word("xStride"), g.word("half"), g.GP64()
	g.XORQ(bit, bit)
	g.eachJob(func(job Mem) {
		rows, negative, field := g.flags(on, bit, inputs), g.GP64(), g.word("fields")
		g.XORQ(negative, negative)
		g.repeat(g.word("fieldCount"), func() {
			for i := range unrolled {
				n, flipped := g.clone(Mem{Base: field, Disp: 8 * i}), g.GP64()
				g.LEAQ(Mem{Base: n, Index: negative, Scale: 1}, flipped)
				g.ANDQ(rows, n)
				g.POPCNTQ(n, n)
				g.CMPQ(n, half)
				g.CMOVQGT(flipped, negative)
			}
			g.ADDQ(U8(8*unrolled), field)
		})
		g.XORQ(negative, rows)
		g.MOVQ(rows, job.Offset(jobRows))
		g.BZHIQ(inputs, negative, negative)
		g.MOVQ(negative, job.Offset(jobNegative))
		g.MOVQ(U32(0), job.Offset(jobScaled))
		g.ADDQ(stride, bit)
	})
}
