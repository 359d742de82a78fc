package vec

import (
	"slices"
	"unsafe"
)

const (
	// outputGroup is how many outputs are summed together.
	outputGroup = 4
	// cachedWeights is about how many weights stay in a core's second cache between calls.
	cachedWeights = 128 << 10
)

// A Layer is a view of fully recurrent units: their weights, which layers may share, and their own
// activity. Layers are updated many at a call, by a [Stepper], because a small one takes less time
// than a call does, and so that one's weights can be fetched while another's are used.
type Layer struct {
	weights, activity             *float32
	units, width, inputs, outputs int32 // width is units, padded
}

// PadOutputs rounds a number of outputs up to one that a layer can have.
func PadOutputs(n int) int { return (n + outputGroup - 1) &^ (outputGroup - 1) }

// NewLayer makes a view of a layer of at least one unit. Each row of weights, like the activity,
// has a value for each unit and is padded by [Pad]. The rows are, in order: from each input, to
// each output, and from each unit. The padding of the weights must be 0; that of the activity is
// overwritten with values of no meaning.
func NewLayer(weights, activity []float32, inputs, outputs, units int) Layer {
	width := Pad(units)
	sameLength(outputs, PadOutputs(outputs))
	sameLength(len(weights), (inputs+outputs+units)*width)
	sameLength(len(activity), width)
	if min(inputs, outputs) < 0 || max(inputs, outputs, width) > 1<<29 {
		panic("vec: a layer's size is out of range")
	}
	return Layer{&weights[0], &activity[0], int32(units), int32(width), int32(inputs), int32(outputs)}
}

// A Stepper updates layers. It holds scratch memory, so each goroutine needs its own. Its methods
// take a table of layers and the distinct indices of some, of any sizes; row k of each matrix belongs
// to layers[picks[k]]. What one layer gets does not depend on the others.
type Stepper struct {
	jobs    []job
	clock   uint32   // counts the layers driven
	driven  []uint32 // by layer: the clock when it last was
	nonzero []byte
	sums    []float32
	terms   []term
}

// A job is a layer's index, and its row of the matrices.
type job struct{ layer, row int32 }

// Drive writes each unit's weighted sum of the inputs x and of its layer's activity. Inputs of 0
// are skipped, and their weights are not even read. sums must be as wide as the widest activity.
func (s *Stepper) Drive(sums Matrix, layers []Layer, picks []int32, x Matrix) {
	sums.check()
	sameLength(sums.Rows, len(picks))
	if len(picks) == 0 {
		return
	}
	outputs := int(layers[picks[0]].outputs)
	if widest := s.plan(layers, picks, x.Cols, outputs); widest > sums.Cols {
		panic("vec: a layer is wider than its sums")
	}
	s.stamp()
	if binary := s.flag(x, len(picks)); level != Generic {
		driveLayers(table(layers), table(s.jobs), len(picks), x.Cols, outputs, unsafe.SliceData(x.Data), x.Stride,
			&s.nonzero[0], binary, &sums.Data[0], sums.Stride)
		return
	}
	for _, j := range s.jobs {
		s.drivePlain(sums.Row(int(j.row)), &layers[j.layer], x.Row(int(j.row)))
	}
}

// Read writes each output's weighted sum of its layer's activity, as [Dot] does. The rows of y must
// lie end to end.
func (s *Stepper) Read(y Matrix, layers []Layer, picks []int32) {
	if checkOutputs(y, len(picks)); len(picks) == 0 {
		return
	}
	inputs := int(layers[picks[0]].inputs)
	if s.plan(layers, picks, inputs, y.Cols); level != Generic {
		readLayers(table(layers), table(s.jobs), len(picks), inputs, y.Cols, unsafe.SliceData(y.Data))
		return
	}
	for _, j := range s.jobs {
		layers[j.layer].readPlain(y.Row(int(j.row)))
	}
}

// Step is Drive, then u ← keep·u + (1−keep)·S(sum) for each unit with S as in [Logistic], then Read.
func (s *Stepper) Step(y Matrix, layers []Layer, picks []int32, x Matrix, keep float32) {
	if checkOutputs(y, len(picks)); len(picks) == 0 {
		return
	}
	if widest := s.plan(layers, picks, x.Cols, y.Cols); widest > len(s.sums) {
		s.sums = Make(widest)
	}
	s.stamp()
	gain := 1 - keep
	if binary := s.flag(x, len(picks)); level != Generic {
		stepLayers(table(layers), table(s.jobs), len(picks), x.Cols, y.Cols, unsafe.SliceData(x.Data), x.Stride,
			&s.nonzero[0], binary, &s.sums[0], 0, unsafe.SliceData(y.Data), keep, gain)
		return
	}
	for _, j := range s.jobs {
		l := &layers[j.layer]
		s.drivePlain(s.sums, l, x.Row(int(j.row)))
		activity := unsafe.Slice(l.activity, l.units)
		sums := s.sums[:len(activity)]
		Logistic(sums, sums)
		for i, u := range activity {
			activity[i] = float32(keep*u) + float32(gain*sums[i])
		}
		l.readPlain(y.Row(int(j.row)))
	}
}

func checkOutputs(y Matrix, rows int) {
	y.check()
	sameLength(y.Rows, rows)
	sameLength(y.Cols, y.Stride)
}

// plan lists the jobs of the picked layers, and returns what survey does. Those driven last go first,
// as their weights may still be in the cache.
func (s *Stepper) plan(layers []Layer, picks []int32, inputs, outputs int) int {
	s.driven = append(s.driven, make([]uint32, max(len(layers)-len(s.driven), 0))...)
	// The assembly looks one job ahead.
	jobs := slices.Grow(s.jobs[:0], len(picks)+1)[:len(picks)+1]
	first := &layers[picks[0]]
	cached := uint32(cachedWeights / max(int(first.width)*(inputs+outputs+int(first.units)), 1))
	driven, oldest := s.driven[:len(layers)], s.clock-cached
	front, back, widest := 0, len(picks)-1, survey(layers, picks, inputs, outputs)
	for k, pick := range picks {
		// A branch would be mispredicted, so the job is written at both ends and one is kept.
		jobs[front], jobs[back] = job{pick, int32(k)}, job{pick, int32(k)}
		recent := count(driven[pick]-oldest < cached)
		front, back = front+recent, back+recent-1
	}
	jobs[len(picks)] = jobs[len(picks)-1]
	s.jobs = jobs[:len(picks)]
	return widest
}

// survey checks that the picked layers have the given shape, and returns their greatest width.
func survey(layers []Layer, picks []int32, inputs, outputs int) int {
	var widest int32
	for _, pick := range picks {
		l := &layers[pick]
		if int(l.inputs) != inputs || int(l.outputs) != outputs || l.units == 0 {
			panic("vec: a layer is missing, or has other inputs or outputs")
		}
		widest = max(widest, l.width)
	}
	return int(widest)
}

// stamp notes that the jobs' weights are being fetched.
func (s *Stepper) stamp() {
	driven, clock := s.driven, s.clock
	for _, j := range s.jobs {
		driven[j.layer] = clock
		clock++
	}
	s.clock = clock
}

// flag checks x, and prepares for the assembly a bit for each of its values: set if it is not 0.
// It reports whether they are all 0 or 1.
func (s *Stepper) flag(x Matrix, rows int) (binary bool) {
	x.check()
	if sameLength(x.Rows, rows); level == Generic {
		return false
	}
	// The assembly loads eight bytes at a time.
	size := rows*x.Stride/8 + 16
	s.nonzero = slices.Grow(s.nonzero[:0], size)[:size]
	values := x.Data[:(rows-1)*x.Stride+x.Cols]
	n := blocks(len(values))
	binary = n == 0 || nonzeroBlocks(&s.nonzero[0], &values[0], n)
	var last [Block]float32
	copy(last[:], values[n:])
	return nonzeroBlocks(&s.nonzero[n/8], &last[0], Block) && binary
}

// A term is an input that is not 0, and the offset in bytes of its row of weights.
type term struct {
	input  float32
	offset uintptr
}

func (s *Stepper) drivePlain(sums []float32, l *Layer, x []float32) {
	s.terms = slices.Grow(s.terms[:0], len(x))[:len(x)]
	terms, n, stride := s.terms, 0, 4*uintptr(l.width)
	for i, v := range x {
		terms[n] = term{v, uintptr(i) * stride}
		n += count(v != 0)
	}
	activity, firstUnit := unsafe.Slice(l.activity, l.units), uintptr(l.inputs+l.outputs)*stride
	for column := 0; column < len(activity); column += 4 {
		strip := unsafe.Add(unsafe.Pointer(l.weights), 4*column)
		driveStrip((*[4]float32)(sums[column:]), strip, terms[:n], activity, firstUnit, stride)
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

// count returns 1 for true and 0 for false.
func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (l *Layer) readPlain(y []float32) {
	width := int(l.width)
	weights := unsafe.Slice(l.weights, int(l.inputs+l.outputs)*width)[int(l.inputs)*width:]
	for o := range y {
		y[o] = dotPlain(unsafe.Slice(l.activity, width), weights[o*width:][:width])
	}
}

// table returns the address of a table, for the assembly.
func table[T Layer | job](rows []T) *byte { return (*byte)(unsafe.Pointer(&rows[0])) }
