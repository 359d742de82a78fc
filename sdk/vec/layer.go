package vec

import (
	"math/bits"
	"slices"
	"unsafe"
)

const (
	// OutputGroup is how many outputs are summed together.
	OutputGroup = 4
	// MostBits is how many inputs, or rows, a word can list: the bits that one unaligned load is sure to hold.
	MostBits = 56
	// leastField is the size from which a field's total saves more than it costs.
	leastField = 5
)

// A Layout is what some layers have in common: the rows of weights that do not come and go with units.
// Each row has a value for each unit, and is padded with zeros by [Pad]. The rows are, in order:
// from each input, to each output, each field's total, and from each unit.
//
// A field is a run of inputs that tend to be on or off together. Where all inputs are 0 or 1, and most of
// a field's are 1, a unit takes the total of the field's weights and subtracts those of the others.
// So at most half of a field's rows are read.
type Layout struct {
	inputs, outputs, field int
	fields                 []uint64 // for each, the bits of its inputs' rows and of its total's
}

// PadOutputs rounds a number of outputs up to one that a layer can have.
func PadOutputs(n int) int { return (n + OutputGroup - 1) &^ (OutputGroup - 1) }

// NewLayout returns the layout of some inputs, in fields of a size, and of outputs, which it pads by
// [PadOutputs]. It has no fields if they are too small to gain from, or the inputs too many.
func NewLayout(inputs, field, outputs int) *Layout {
	if min(inputs, outputs) < 0 || max(inputs, outputs) > 1<<29 {
		panic("vec: a layer's size is out of range")
	}
	l := &Layout{inputs: inputs, outputs: PadOutputs(outputs), field: field}
	if field >= leastField && l.Rows()+inputs/field <= MostBits {
		l.fields = make([]uint64, 0, MostBits/leastField+3) // the assembly takes four at a time, and 0 is none
		for f := range inputs / field {
			l.fields = append(l.fields, (1<<field-1)<<(f*field)|1<<l.Rows())
		}
	}
	return l
}

// Outputs returns the number of outputs, with their padding.
func (l *Layout) Outputs() int { return l.outputs }

// Rows returns the number of rows before those from the units.
func (l *Layout) Rows() int { return l.inputs + l.outputs + len(l.fields) }

// Total writes the fields' totals into the weights of that many units. Call it when they have changed.
func (l *Layout) Total(weights []float32, units int) {
	width := Pad(units)
	for f := range l.fields {
		total, rows := weights[(l.inputs+l.outputs+f)*width:][:width], weights[f*l.field*width:][:l.field*width]
		if level != Generic {
			addRows(&total[0], &rows[0], width, l.field)
			continue
		}
		clear(total)
		for row := range slices.Chunk(rows, width) {
			AddScaled(total, row, 1)
		}
	}
}

// shorten takes the rows of the inputs that are 1. It returns the fewest rows with the same sum, and
// which of them are subtracted.
func (l *Layout) shorten(on uint64) (rows, negative uint64) {
	for _, field := range l.fields {
		negative |= field & uint64((l.field/2-bits.OnesCount64(on&field))>>63)
	}
	return on ^ negative, negative & (1<<l.inputs - 1)
}

// StateSize returns the length of the state of a layer with that many units. It holds their activity,
// their weighted sums and the outputs' activity, each padded by [Pad].
func (l *Layout) StateSize(units int) int { return 2*Pad(units) + Pad(l.outputs) }

// A Layer is a view of fully recurrent units and their outputs: the weights, which layers may share, and
// their own state. Layers are updated many at a call, by a [Stepper], because a small one takes less
// time than a call does, and so that one's weights can be fetched while another's are used.
type Layer struct {
	weights, state *float32
	layout         *Layout
	units          int32
	// ahead tells that the sums hold the part of the next update that comes from the units.
	ahead bool
}

// Layer makes a view of a layer of at least one unit, and puts it at rest: its state becomes 0. The
// padding of the state is later overwritten with values of no meaning.
func (l *Layout) Layer(weights, state []float32, units int) Layer {
	sameLength(len(weights), (l.Rows()+units)*Pad(units))
	sameLength(len(state), l.StateSize(units))
	if units < 1 {
		panic("vec: a layer has no units")
	}
	clear(state)
	return Layer{&weights[0], &state[0], l, int32(units), true}
}

// Disturb must be called when anything but a [Stepper] has changed the activity.
func (l *Layer) Disturb() { l.ahead = false }

func (l *Layer) width() int { return Pad(int(l.units)) }

// Activity returns that of the units, with its padding.
func (l *Layer) Activity() []float32 { return unsafe.Slice(l.state, l.width()) }

// Sums returns what [Stepper.Drive] has written, with its padding.
func (l *Layer) Sums() []float32 { return unsafe.Slice(l.state, 2*l.width())[l.width():] }

// Outputs returns the activity of the outputs, padded by [PadOutputs].
func (l *Layer) Outputs() []float32 {
	return unsafe.Slice(l.state, 2*l.width()+l.layout.outputs)[2*l.width():]
}
