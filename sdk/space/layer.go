package space

import (
	"unsafe"

	"github.com/biotope/biotope/sdk/state"
)

// A Number is a type that a layer can be drawn from.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// A Layer is a value for each cell of a grid. Index it with a Cell.
type Layer[T any] []T

// NewLayer returns a layer of zeros.
func NewLayer[T any](g *Grid) Layer[T] { return make(Layer[T], g.Cells()) }

// State saves or restores the layer. T must be plain data.
func (l Layer[T]) State(a *state.Archive) { state.Fixed(a, l) }

// CountDown takes 1 off every timer that is not yet 0.
func CountDown(timers Layer[uint16]) {
	const ones, low = 0x0001_0001_0001_0001, 0x7fff_7fff_7fff_7fff
	for ; len(timers) >= 4; timers = timers[4:] {
		// Four at a time: adding low carries into a timer's top bit unless its other bits are 0.
		four := (*uint64)(unsafe.Pointer(&timers[0]))
		*four -= (*four&low + low | *four) >> 15 & ones
	}
	for c, left := range timers {
		timers[c] = max(left, 1) - 1
	}
}

// A Field is a layer of something that spreads, such as heat or a pheromone.
type Field struct {
	Values Layer[float64]
	around *Neighborhood
	before Layer[float64]
}

// NewField returns a field of zeros that spreads over a neighbourhood.
func NewField(around *Neighborhood) *Field {
	return &Field{Values: NewLayer[float64](around.grid), around: around, before: NewLayer[float64](around.grid)}
}

// Diffuse has every cell at once hand a share of its value, from 0 to 1, to its neighbours in equal parts:
//
//	v ← v + share/k · Σ (neighbour − v)
//
// k is the size of the neighbourhood on an endless grid. A cell with fewer neighbours keeps the parts
// that it cannot give, so the total is conserved.
func (f *Field) Diffuse(share float64) {
	r := float64(f.around.radius)
	k := 4 * r * (r + 1)
	if f.around.diamond {
		k /= 2
	}
	part := share / max(k, 1)
	copy(f.before, f.Values)
	for c, v := range f.before {
		flow := 0.0
		for _, d := range f.around.offsetsAt(Cell(c)) {
			flow += f.before[Cell(c)+d] - v
		}
		f.Values[c] = v + float64(part*flow)
	}
}

// State saves or restores the values.
func (f *Field) State(a *state.Archive) { f.Values.State(a) }
