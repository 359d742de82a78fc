package vec

import (
	"slices"
	"unsafe"
)

// outputGroup is how many outputs are summed together.
const outputGroup = 4

// A Layer is a view of fully recurrent units: their weights, which layers may share, and their own
// activity. Layers are updated many at a call, by a [Stepper], because a small one takes less time
// than a call does, and so that one's weights can be fetched while another's are used.
type Layer struct {
	weights, activity              *float32
	units, stride, inputs, outputs int32
}

// PadOutputs rounds a number of outputs up to one that a layer can have.
func PadOutputs(n int) int { return (n + outputGroup - 1) &^ (outputGroup - 1) }

// NewLayer makes a view of a layer of at least one unit. Each row of weights, like the activity,
// has a value for each unit and is padded by [Pad]. The rows are, in order: from each input, to
// each output, and from each unit. The padding of the weights must be 0; that of the activity is
// overwritten with values of no meaning.
func NewLayer(weights, activity []float32, inputs, outputs, units int) Layer {
	stride := Pad(units)
	sameLength(outputs, PadOutputs(outputs))
	sameLength(len(weights), (inputs+outputs+units)*stride)
	sameLength(len(activity), stride)
	if min(inputs, outputs) < 0 || max(inputs, outputs, stride) > 1<<29 {
		panic("vec: a layer's size is out of range")
	}
	return Layer{&weights[0], &activity[0], int32(units), int32(stride), int32(inputs), int32(outputs)}
}

// A Stepper updates layers. It holds scratch memory, so each goroutine needs its own. Its methods
// take a table of layers and the indices of some, of any sizes; row k of each matrix belongs to
// layers[picks[k]]. What one layer gets does not depend on the others.
type Stepper struct {
	nonzero []byte
	sums    []float32
	terms   []term
}

// Drive writes each unit's weighted sum of the inputs x and of its layer's activity. Inputs of 0
// are skipped, and their weights are not even read. sums must be as wide as the widest activity.
func (s *Stepper) Drive(sums Matrix, layers []Layer, picks []int32, x Matrix) {
	sums.check()
	sameLength(sums.Rows, len(picks))
	if len(picks) == 0 {
		return
	}
	first := &layers[picks[0]]
	if widest := survey(layers, picks, x.Cols, int(first.outputs)); widest > sums.Cols {
		panic("vec: a layer is wider than its sums")
	}
	if s.flag(x, len(picks)); level != Generic {
		driveLayers(table(layers), &picks[0], len(picks), x.Cols, int(first.outputs), unsafe.SliceData(x.Data), x.Stride,
			&s.nonzero[0], 0, &sums.Data[0], 4*sums.Stride)
		return
	}
	for k, pick := range picks {
		s.drivePlain(sums.Row(k), &layers[pick], x.Row(k))
	}
}

// Read writes each output's weighted sum of its layer's activity, as [Dot] does. The rows of y must
// lie end to end.
func (s *Stepper) Read(y Matrix, layers []Layer, picks []int32) {
	if checkOutputs(y, len(picks)); len(picks) == 0 {
		return
	}
	inputs := int(layers[picks[0]].inputs)
	if survey(layers, picks, inputs, y.Cols); level != Generic {
		readLayers(table(layers), &picks[0], len(picks), inputs, y.Cols, unsafe.SliceData(y.Data))
		return
	}
	for k, pick := range picks {
		layers[pick].readPlain(y.Row(k))
	}
}

// Step is Drive, then u ← keep·u + (1−keep)·S(sum) for each unit with S as in [Logistic], then Read.
func (s *Stepper) Step(y Matrix, layers []Layer, picks []int32, x Matrix, keep float32) {
	if checkOutputs(y, len(picks)); len(picks) == 0 {
		return
	}
	if widest := survey(layers, picks, x.Cols, y.Cols); widest > len(s.sums) {
		s.sums = Make(widest)
	}
	gain := 1 - keep
	if s.flag(x, len(picks)); level != Generic {
		stepLayers(table(layers), &picks[0], len(picks), x.Cols, y.Cols, unsafe.SliceData(x.Data), x.Stride,
			&s.nonzero[0], 0, &s.sums[0], unsafe.SliceData(y.Data), keep, gain)
		return
	}
	for k, pick := range picks {
		l := &layers[pick]
		s.drivePlain(s.sums, l, x.Row(k))
		activity := unsafe.Slice(l.activity, l.units)
		sums := s.sums[:len(activity)]
		Logistic(sums, sums)
		for i, u := range activity {
			activity[i] = float32(keep*u) + float32(gain*sums[i])
		}
		l.readPlain(y.Row(k))
	}
}

func checkOutputs(y Matrix, rows int) {
	y.check()
	sameLength(y.Rows, rows)
	sameLength(y.Cols, y.Stride)
}

// survey checks that the picked layers have the given shape, and returns their greatest stride.
func survey(layers []Layer, picks []int32, inputs, outputs int) int {
	var widest int32
	for _, pick := range picks {
		l := &layers[pick]
		if int(l.inputs) != inputs || int(l.outputs) != outputs || l.units == 0 {
			panic("vec: a layer is missing, or has other inputs or outputs")
		}
		widest = max(widest, l.stride)
	}
	return int(widest)
}

// flag checks x, and prepares for the assembly a bit for each of its values: set if it is not 0.
func (s *Stepper) flag(x Matrix, rows int) {
	x.check()
	if sameLength(x.Rows, rows); level == Generic {
		return
	}
	// The assembly loads eight bytes at a time, and looks one row ahead.
	size := (rows+1)*x.Stride/8 + 16
	s.nonzero = slices.Grow(s.nonzero[:0], size)[:size]
	values := x.Data[:(rows-1)*x.Stride+x.Cols]
	n := blocks(len(values))
	if n > 0 {
		nonzeroBlocks(&s.nonzero[0], &values[0], n)
	}
	var last [Block]float32
	copy(last[:], values[n:])
	nonzeroBlocks(&s.nonzero[n/8], &last[0], Block)
}

// A term is an input that is not 0, and the offset in bytes of its row of weights.
type term struct {
	input  float32
	offset uintptr
}

func (s *Stepper) drivePlain(sums []float32, l *Layer, x []float32) {
	s.terms = slices.Grow(s.terms[:0], len(x))[:len(x)]
	terms, count, stride := s.terms, 0, 4*uintptr(l.stride)
	for i, v := range x {
		terms[count] = term{v, uintptr(i) * stride}
		count += isNonzero(v)
	}
	activity, firstUnit := unsafe.Slice(l.activity, l.units), uintptr(l.inputs+l.outputs)*stride
	for column := 0; column < len(activity); column += 4 {
		strip := unsafe.Add(unsafe.Pointer(l.weights), 4*column)
		driveStrip((*[4]float32)(sums[column:]), strip, terms[:count], activity, firstUnit, stride)
	}
}

// driveStrip sums for four units, which is as many as stay in registers. It adds the inputs' terms
// one by one, and then the units' in pairs, which halves the chain of additions.
func driveStrip(sums *[4]float32, weights unsafe.Pointer, terms []term, activity []float32, offset, stride uintptr) {
	row := func(offset uintptr) *[4]float32 { return (*[4]float32)(unsafe.Add(weights, offset)) }
	var s0, s1, s2, s3 float32
	for _, t := range terms {
		a, w := t.input, row(t.offset)
		s0, s1, s2, s3 = s0+float32(a*w[0]), s1+float32(a*w[1]), s2+float32(a*w[2]), s3+float32(a*w[3])
	}
	for i := 1; i < len(activity); i, offset = i+2, offset+2*stride {
		a, b, v, w := activity[i-1], activity[i], row(offset), row(offset+stride)
		s0 += float32(a*v[0]) + float32(b*w[0])
		s1 += float32(a*v[1]) + float32(b*w[1])
		s2 += float32(a*v[2]) + float32(b*w[2])
		s3 += float32(a*v[3]) + float32(b*w[3])
	}
	if len(activity)%2 == 1 {
		a, w := activity[len(activity)-1], row(offset)
		s0, s1, s2, s3 = s0+float32(a*w[0]), s1+float32(a*w[1]), s2+float32(a*w[2]), s3+float32(a*w[3])
	}
	sums[0], sums[1], sums[2], sums[3] = s0, s1, s2, s3
}

func isNonzero(v float32) int {
	if v != 0 {
		return 1
	}
	return 0
}

func (l *Layer) readPlain(y []float32) {
	stride := int(l.stride)
	weights := unsafe.Slice(l.weights, int(l.inputs+l.outputs)*stride)[int(l.inputs)*stride:]
	for o := range y {
		y[o] = dotPlain(unsafe.Slice(l.activity, stride), weights[o*stride:][:stride])
	}
}

// table returns the address of a table of layers, for the assembly.
func table(layers []Layer) *byte { return (*byte)(unsafe.Pointer(&layers[0])) }
