// Package meanshift finds the attractors of a map of neurons: the peaks of its density.
package meanshift

import (
	"math"

	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk/vec"
)

const (
	// Same is the distance within which two ends are one attractor.
	Same = 0.02

	settled   = 1e-4 // a shorter step ends a climb
	mostSteps = 300
	// A climb that enters a cell which an earlier one crossed ends as that one did.
	cellsPerWidth = 10
)

// A Field is a map of neurons with Gaussian tuning, and the attractors found on it so far.
type Field[P tract.Point] struct {
	Attractors []P

	axes     [][]float32
	width    float32
	activity []float32
	basins   map[uint64]int // by cell
	path     []uint64
}

// New returns the field of neurons with the given preferred vectors and tuning width.
func New[P tract.Point](neurons []P, width float64) *Field[P] {
	const far = 1e6
	n := vec.Pad(len(neurons))
	f := &Field[P]{width: float32(width), activity: vec.Make(n), basins: map[uint64]int{}}
	var origin P
	for d := range len(origin) {
		axis := vec.Make(n)
		for i := range axis {
			if axis[i] = far; i < len(neurons) {
				axis[i] = float32(neurons[i][d])
			}
		}
		f.axes = append(f.axes, axis)
	}
	return f
}

// Density returns Σ G(vᵢ, x), the total activity that x causes.
func (f *Field[P]) Density(x P) float64 {
	var at [3]float32
	tract.Write(at[:len(x)], x)
	vec.Gaussian(f.activity, f.axes, at[:len(x)], f.width)
	return float64(vec.Sum(f.activity))
}

// Shift returns the population vector Σ G(vᵢ, x)·vᵢ / Σ G(vᵢ, x), or x if no neuron responds.
func (f *Field[P]) Shift(x P) P {
	if total := f.Density(x); total > 0 {
		for d, axis := range f.axes {
			x[d] = float64(vec.Dot(f.activity, axis)) / total
		}
	}
	return x
}

// Climb shifts x until it settles, and returns the index of its attractor.
func (f *Field[P]) Climb(x P) int {
	f.path = f.path[:0]
	end := f.follow(x)
	for _, cell := range f.path {
		f.basins[cell] = end
	}
	return end
}

func (f *Field[P]) follow(x P) int {
	for range mostSteps {
		cell := f.cell(x)
		if end, ok := f.basins[cell]; ok {
			return end
		}
		f.path = append(f.path, cell)
		before := x
		if x = f.Shift(x); tract.Distance(before, x) < settled {
			break
		}
	}
	if i, d := Nearest(f.Attractors, x); d <= Same {
		return i
	}
	f.Attractors = append(f.Attractors, x)
	return len(f.Attractors) - 1
}

func (f *Field[P]) cell(x P) (cell uint64) {
	const bits = 21
	for d := range len(x) {
		cell = cell<<bits | uint64(int64(math.Floor(x[d]*cellsPerWidth/float64(f.width))))&(1<<bits-1)
	}
	return cell
}

// Clusters climbs from each start. It returns the attractors that take at least the given share of
// the starts, and their shares.
func (f *Field[P]) Clusters(starts []P, least float64) (attractors []P, shares []float64) {
	counts := make([]float64, len(f.Attractors)+len(starts))
	for _, x := range starts {
		counts[f.Climb(x)]++
	}
	for i, n := range counts {
		if share := n / float64(len(starts)); n > 0 && share >= least {
			attractors, shares = append(attractors, f.Attractors[i]), append(shares, share)
		}
	}
	return attractors, shares
}

// Nearest returns the index of the point nearest to x and its distance, or −1 and +Inf if there is none.
func Nearest[P tract.Point](points []P, x P) (index int, distance float64) {
	index, distance = -1, math.Inf(1)
	for i, p := range points {
		if d := tract.Distance(p, x); d < distance {
			index, distance = i, d
		}
	}
	return index, distance
}
