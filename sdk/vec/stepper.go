package vec

import (
	"math"
	"slices"
	"unsafe"
)

// A Stepper updates layers of one layout. It holds scratch memory, so each goroutine needs its own.
// What one layer gets does not depend on the others.
type Stepper struct {
	// Foresee has Read, Relax and Step go on to sum the units' part of the next update, while their weights
	// are at hand. If it is set at every other update, those weights are fetched half as often. It
	// changes no result, and its work is lost on a layer that is then disturbed.
	Foresee bool

	layout *Layout
	jobs   []job
	units  int // covers every picked layer if all are of one width, and is otherwise very many
	x      Matrix
	fed    bool
	on     []byte // a bit for each input, set if it is not 0
	terms  []term
}

// A job is a picked layer, and what its inputs come to.
type job struct {
	*Layer
	rows, negative uint64 // from Layout.shorten, if the inputs are few and all 0 or 1
	scaled         int    // if not, 1 more than the index at which they begin
}

// NewStepper returns a stepper for layers of a layout.
func NewStepper(l *Layout) *Stepper { return &Stepper{layout: l} }

// An Output says how one follows its weighted sum of the units' activity, and what is reported of it:
//
//	e ← e + Gain·(S(sum) − e)
//	y = Low + Span·e
//
// Each array is for a group of outputs.
type Output struct{ Gain, Low, Span [OutputGroup]float32 }

// Pick chooses the layers that later calls update, by their distinct indices in a table. They may be
// of any sizes. Row k of each matrix belongs to layers[picks[k]].
func Pick[Index ~int32](s *Stepper, layers []Layer, picks []Index) {
	const beyond = 2 // the assembly looks this far ahead
	n, layout := len(picks), s.layout
	all := slices.Grow(s.jobs[:0], n+beyond)[:n+beyond]
	jobs := all[:n]
	// Layers are of one width if their last units differ in no bit that numbers a block.
	some, every := int32(0), int32(-1)
	for k, pick := range picks {
		l := &layers[pick]
		if l.layout != layout {
			panic("vec: a layer is missing, or has another layout")
		}
		jobs[k].Layer, some, every = l, some|(l.units-1), every&(l.units-1)
	}
	if s.units = int(some) + 1; some^every >= Block {
		s.units = math.MaxInt32
	}
	if s.jobs, s.fed = jobs, false; n > 0 {
		all[n].Layer, all[n+1].Layer = jobs[n-1].Layer, jobs[n-1].Layer
	}
}

// Drive writes into each layer's sums its units' weighted sums of the activity and of the inputs.
// The caller may then change the state.
func (s *Stepper) Drive() {
	if s.checkFed(); s.vectored() {
		driveLayers(s.table(), len(s.jobs), s.units, s.layout.inputs, s.layout.Rows(), unsafe.SliceData(s.x.Data), unsafe.SliceData(s.on))
		return
	}
	for k := range s.jobs {
		s.drivePlain(k)
	}
}

// Read updates the outputs from the present activity, and reports them in y. Its rows must
// lie end to end.
func (s *Stepper) Read(y Matrix, outputs []Output) {
	if s.checkOutputs(&y, outputs); s.vectored() {
		readLayers(s.table(), len(s.jobs), s.units, s.layout.inputs, s.layout.Rows(), len(outputs), unsafe.SliceData(y.Data), s.Foresee)
	} else {
		for k := range s.jobs {
			s.finishPlain(k, &y)
		}
	}
	s.follow(&y, outputs)
}

// Relax is Drive and then u ← keep·u + (1−keep)·S(sum) for each unit, with S as in [Logistic].
func (s *Stepper) Relax(keep float32) { s.step(&Matrix{}, keep) }

// Step is Relax and then Read, in one pass.
func (s *Stepper) Step(y Matrix, outputs []Output, keep float32) {
	s.checkOutputs(&y, outputs)
	s.step(&y, keep)
	s.follow(&y, outputs)
}

// step relaxes the layers, and writes their outputs' sums if y has columns.
func (s *Stepper) step(y *Matrix, keep float32) {
	gain := 1 - keep
	if s.checkFed(); s.vectored() {
		stepLayers(s.table(), len(s.jobs), s.units, s.layout.inputs, s.layout.Rows(), unsafe.SliceData(s.x.Data), unsafe.SliceData(s.on), y.Cols/OutputGroup, unsafe.SliceData(y.Data), keep, gain, s.Foresee)
		return
	}
	for k := range s.jobs {
		s.drivePlain(k)
		s.jobs[k].relaxPlain(keep, gain)
		s.finishPlain(k, y)
	}
}

// follow turns the outputs' sums into what is reported. A layer has too few of them to fill a vector,
// so the logistic function takes all at once.
func (s *Stepper) follow(y *Matrix, outputs []Output) {
	sums := y.Data[:y.Rows*y.Cols]
	whole := len(sums) &^ (Block - 1)
	var rest [Block]float32
	copy(rest[:], sums[whole:])
	Logistic(sums[:whole], sums[:whole])
	Logistic(rest[:], rest[:])
	if copy(sums[whole:], rest[:]); s.vectored() {
		for i := range outputs {
			followOutputs(s.table(), len(s.jobs), s.units, &outputs[i].Gain[0], 4*OutputGroup*i, &sums[OutputGroup*i], y.Stride)
		}
		return
	}
	for k := range s.jobs {
		s.jobs[k].followPlain(y.Row(k), outputs)
	}
}

func (s *Stepper) checkFed() {
	if !s.fed {
		panic("vec: the picked layers have not been fed")
	}
}

func (s *Stepper) checkOutputs(y *Matrix, outputs []Output) {
	y.check()
	sameLength(y.Rows, len(s.jobs))
	sameLength(y.Cols, y.Stride)
	sameLength(y.Cols, s.layout.outputs)
	sameLength(y.Cols, OutputGroup*len(outputs))
}

// vectored reports whether there is work for the assembly.
func (s *Stepper) vectored() bool { return level != Generic && len(s.jobs) > 0 }

// table returns the address of the jobs, for the assembly.
func (s *Stepper) table() *byte { return (*byte)(unsafe.Pointer(&s.jobs[0])) }
