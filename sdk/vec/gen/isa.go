package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	block       = 16 // vec.Block: every length given to a kernel is a multiple of it
	levelAVX512 = 2  // vec.AVX512
)

// Predicates of VCMPPS. All are quiet, and only notEqual holds for NaN, as in Go.
const (
	equal          = U8(0x00)
	notEqual       = U8(0x04)
	less           = U8(0x11)
	greaterOrEqual = U8(0x1d)
)

// gen emits one family of kernels. Its lower-case methods hide what differs between instruction
// sets. Operands are in Go's order, the reverse of Intel's: VSUBPS(b, a, d) is d = a − b.
type gen struct {
	*build.Context
	family string
	lanes  int // float32 values in a vector: 8 or 16
	labels int
	tables map[string]Mem
}

// kernel emits a function that holds body once for each instruction set, and picks by vec.level.
// The body stores its results and falls off its end.
func (g *gen) kernel(name, signature string, body func()) {
	g.Function(name)
	g.Attributes(attr.NOSPLIT)
	g.SignatureExpr(signature)
	g.labels = 0
	g.CMPB(NewDataAddr(Symbol{Name: "·level"}, 0), U8(levelAVX512))
	g.JEQ(LabelRef("avx512"))
	for _, g.lanes = range []int{8, 16} {
		if g.avx512() {
			g.Label("avx512")
		}
		body()
		g.VZEROUPPER()
		g.RET()
	}
}

func (g *gen) avx512() bool { return g.lanes == 16 }

// bytes is the size of a vector.
func (g *gen) bytes() int { return 4 * g.lanes }

// vector returns a new register of full width.
func (g *gen) vector() reg.VecVirtual {
	if g.avx512() {
		return g.ZMM()
	}
	return g.YMM()
}

// vectors returns n new registers.
func (g *gen) vectors(n int) []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, n)
	for i := range vectors {
		vectors[i] = g.vector()
	}
	return vectors
}

// zeros returns n new vectors of +0.
func (g *gen) zeros(n int) []reg.VecVirtual {
	vectors := g.vectors(n)
	for _, v := range vectors {
		g.VXORPS(v, v, v)
	}
	return vectors
}

// load returns a new vector read from memory.
func (g *gen) load(from Op) reg.VecVirtual {
	v := g.vector()
	g.VMOVUPS(from, v)
	return v
}

// broadcast returns a new vector with the float32 at from in every lane.
func (g *gen) broadcast(from Op) reg.VecVirtual {
	v := g.vector()
	g.VBROADCASTSS(from, v)
	return v
}

// word loads a pointer or int parameter.
func (g *gen) word(name string) reg.GPVirtual {
	r := g.GP64()
	g.Load(g.Param(name), r)
	return r
}

// address is where a parameter lies in the caller's frame.
func (g *gen) address(name string) Mem {
	basic, err := g.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// scalar loads a float32 parameter into every lane.
func (g *gen) scalar(name string) reg.VecVirtual { return g.broadcast(g.address(name)) }

// clone returns a new general register that holds from.
func (g *gen) clone(from Op) reg.GPVirtual {
	r := g.GP64()
	g.MOVQ(from, r)
	return r
}

// table returns a block of read-only memory whose ith word is word(i).
func (g *gen) table(name string, word func(i int) uint32) Mem {
	if m, ok := g.tables[name]; ok {
		return m
	}
	m := g.StaticGlobal(name)
	g.DataAttributes(attr.RODATA | attr.NOPTR)
	for i := 0; i < block; i += 2 {
		g.AppendDatum(U64(uint64(word(i)) | uint64(word(i+1))<<32))
	}
	if g.tables == nil {
		g.tables = map[string]Mem{}
	}
	g.tables[name] = m
	return m
}

// constant returns memory that holds x in every lane.
func (g *gen) constant(x float32) Mem {
	bits := math.Float32bits(x)
	return g.table(fmt.Sprintf("f%08x", bits), func(int) uint32 { return bits })
}

// label returns a name that no other label of the function has.
func (g *gen) label(name string) string {
	g.labels++
	return fmt.Sprintf("%s%d", name, g.labels)
}

// indexed gives the address of the current vector of the array that starts at base.
type indexed func(base reg.Register) Mem

// each emits a loop over n values, a multiple of block, that runs body for every vector. part
// tells the vector's place in its block: always 0 for AVX-512, 0 or 1 for AVX2.
func (g *gen) each(n Op, body func(at indexed, part int)) {
	i := g.GP64()
	g.XORQ(i, i)
	loop, test := g.label("loop"), g.label("test")
	g.JMP(LabelRef(test))
	g.Label(loop)
	for part := range block / g.lanes {
		body(func(base reg.Register) Mem {
			return Mem{Base: base, Index: i, Scale: 4, Disp: part * g.bytes()}
		}, part)
	}
	g.ADDQ(U8(block), i)
	g.Label(test)
	g.CMPQ(i, n)
	g.JLT(LabelRef(loop))
}

// eachRun is each for a body that takes a run of vectors at once: four while they last, and then fewer.
func (g *gen) eachRun(n reg.Register, body func(at func(base reg.Register) []Mem)) {
	end := g.GP64()
	g.XORQ(end, end)
	done := g.label("ran")
	for vectors := 4; vectors*g.lanes >= block; vectors /= 2 {
		loop, shorter := g.label("run"), g.label("shorter")
		g.Label(loop)
		g.ADDQ(U8(vectors*g.lanes), end)
		g.CMPQ(end, n)
		g.JGT(LabelRef(shorter))
		body(func(base reg.Register) []Mem {
			run := make([]Mem, vectors)
			for v := range run {
				run[v] = Mem{Base: base, Index: end, Scale: 4, Disp: (v - vectors) * g.bytes()}
			}
			return run
		})
		g.CMPQ(end, n)
		g.JLT(LabelRef(loop))
		g.JMP(LabelRef(done))
		g.Label(shorter)
		g.SUBQ(U8(vectors*g.lanes), end)
	}
	g.Label(done)
}

// repeat emits a loop that runs body count times, and leaves count at zero.
func (g *gen) repeat(count reg.Register, body func()) {
	loop, done := g.label("repeat"), g.label("done")
	g.TESTQ(count, count)
	g.JEQ(LabelRef(done))
	g.Label(loop)
	body()
	g.DECQ(count)
	g.JNE(LabelRef(loop))
	g.Label(done)
}

// compare returns a register whose bit i tells whether "a predicate b" holds in lane i.
func (g *gen) compare(a reg.VecVirtual, predicate U8, b Op) reg.GPVirtual {
	bits := g.GP64()
	if g.avx512() {
		k := g.K()
		g.VCMPPS(predicate, b, a, k)
		g.KMOVW(k, bits.As32())
		return bits
	}
	mask := g.vector()
	g.VCMPPS(predicate, b, a, mask)
	g.VMOVMSKPS(mask, bits.As32())
	return bits
}

// zeroWhere sets v to +0 in the lanes where "a predicate b" holds.
func (g *gen) zeroWhere(v, a reg.VecVirtual, predicate U8, b Op) {
	if g.avx512() {
		k := g.K()
		g.VCMPPS(predicate, b, a, k)
		g.VXORPS(v, v, k, v)
		return
	}
	mask := g.vector()
	g.VCMPPS(predicate, b, a, mask)
	g.VANDNPS(v, mask, v)
}

// addProduct emits sum += a·b, rounded twice: plain Go has no fused form to match.
func (g *gen) addProduct(sum, a reg.VecVirtual, b Op) {
	term := g.vector()
	g.VMULPS(b, a, term)
	g.VADDPS(term, sum, sum)
}

// eight combines the 16 lanes of a block down to 8: lane i with i+8.
func (g *gen) eight(parts []reg.VecVirtual, combine func(...Op)) reg.VecVirtual {
	eight := g.YMM()
	if g.avx512() {
		g.VEXTRACTF32X8(U8(1), parts[0], eight)
		combine(eight, parts[0].AsY(), eight)
	} else {
		combine(parts[1], parts[0], eight)
	}
	return eight
}

// quarter goes on to 4: lane i with i+4.
func (g *gen) quarter(parts []reg.VecVirtual, combine func(...Op)) reg.VecVirtual {
	eight, four := g.eight(parts, combine), g.XMM()
	g.VEXTRACTF128(U8(1), eight, four)
	combine(four, eight.AsX(), four)
	return four
}

// fold combines the 16 lanes of a block into the first lane of the result, on the tree of
// vec.fold: after quarter, lane 0 with 1 and 2 with 3, then the two.
func (g *gen) fold(parts []reg.VecVirtual, combine func(...Op)) reg.VecVirtual {
	four, other := g.quarter(parts, combine), g.XMM()
	g.VMOVSHDUP(four, other)
	combine(other, four, four)
	g.VMOVHLPS(four, four, other)
	combine(other, four, four)
	return four
}

// result stores the first lane of v as the function's first result.
func (g *gen) result(v reg.VecVirtual) {
	basic, err := g.ReturnIndex(0).Resolve()
	if err != nil {
		panic(err)
	}
	g.VMOVSS(v, basic.Addr)
}
