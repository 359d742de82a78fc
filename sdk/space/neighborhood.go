package space

import "iter"

// A Neighborhood is the cells around any cell of a grid. It leaves out the centre, and holds no cell
// twice, even where it is wider than a torus.
type Neighborhood struct {
	grid    *Grid
	radius  int
	diamond bool
	// Cells that lie alike with regard to the rims have their neighbours at the same offsets.
	kinds   []uint8   // by cell; nil if the radius is above mostTabulated
	offsets [][]Cell  // by kind
	strips  [][]strip // the same offsets, packed
	scratch []Cell
	packed  []strip // scratch too
}

// mostTabulated is the greatest radius whose (2·radius + 1)² kinds of cell fit in a byte.
const mostTabulated = 7

// Moore returns the square neighbourhood: max(|dx|, |dy|) ≤ radius.
func (g *Grid) Moore(radius int) *Neighborhood { return g.neighborhood(radius, false) }

// VonNeumann returns the diamond neighbourhood: |dx| + |dy| ≤ radius.
func (g *Grid) VonNeumann(radius int) *Neighborhood { return g.neighborhood(radius, true) }

func (g *Grid) neighborhood(radius int, diamond bool) *Neighborhood {
	radius = min(max(radius, 0), g.width+g.height)
	n := &Neighborhood{grid: g, radius: radius, diamond: diamond}
	if radius > mostTabulated {
		return n
	}
	// On each axis, all cells at least a radius from both ends are of the one kind, radius.
	kind := func(i, length int) int { return min(i, max(radius, i-length+2*radius+1)) }
	side := 2*radius + 1
	n.kinds, n.offsets, n.strips = make([]uint8, g.Cells()), make([][]Cell, side*side), make([][]strip, side*side)
	for y := range g.height {
		row := n.kinds[y*g.width:][:g.width]
		if y > 0 && kind(y, g.height) == kind(y-1, g.height) {
			copy(row, n.kinds[(y-1)*g.width:])
			continue
		}
		for x := range row {
			k := kind(y, g.height)*side + kind(x, g.width)
			if row[x] = uint8(k); n.offsets[k] == nil {
				n.offsets[k] = n.list(make([]Cell, 0, side*side), Cell(y*g.width+x))
				n.strips[k] = appendStrips(make([]strip, 0, side), n.offsets[k])
			}
		}
	}
	return n
}

// Of yields the cells around c, row by row. Loops over one neighbourhood may be nested.
func (n *Neighborhood) Of(c Cell) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		// The scratch is taken while it is in use, so that an inner loop makes its own.
		offsets, held := n.offsetsAt(c), n.scratch
		n.scratch = nil
		for _, d := range offsets {
			if !yield(c + d) {
				break
			}
		}
		n.scratch = held
	}
}

// offsetsAt returns what to add to c to get each of its neighbours. It is good until the next call.
func (n *Neighborhood) offsetsAt(c Cell) []Cell {
	if n.kinds != nil {
		return n.offsets[n.kinds[c]]
	}
	n.scratch = n.list(n.scratch[:0], c)
	return n.scratch
}

// stripsAt is offsetsAt, packed.
func (n *Neighborhood) stripsAt(c Cell) []strip {
	if n.kinds != nil {
		return n.strips[n.kinds[c]]
	}
	n.packed = appendStrips(n.packed[:0], n.offsetsAt(c))
	return n.packed
}

// list appends the offsets of a cell's neighbours.
func (n *Neighborhood) list(offsets []Cell, c Cell) []Cell {
	g := n.grid
	x, y := g.XY(c)
	bottom, top := g.reach(y, n.radius, g.height)
	for dy := bottom; dy <= top; dy++ {
		radius := n.radius
		if n.diamond {
			radius -= max(dy, -dy)
		}
		row := (wrapOnce(y+dy, g.height)-y)*g.width - x
		left, right := g.reach(x, radius, g.width)
		for dx := left; dx <= right; dx++ {
			if dx|dy != 0 {
				offsets = append(offsets, Cell(row+wrapOnce(x+dx, g.width)))
			}
		}
	}
	return offsets
}

// reach returns the least and greatest steps from i, within a radius, that lead by the shortest way
// to distinct cells of an axis of n.
func (g *Grid) reach(i, radius, n int) (least, greatest int) {
	if g.torus {
		return -min(radius, (n-1)/2), min(radius, n/2)
	}
	return -min(radius, i), min(radius, n-1-i)
}

// wrapOnce is modulo for −n ≤ i < 2n.
func wrapOnce(i, n int) int {
	if i < 0 {
		i += n
	}
	if i >= n {
		i -= n
	}
	return i
}
