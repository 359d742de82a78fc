package space

import "iter"

// A Neighborhood is the cells around any cell of a grid. It leaves out the centre, and holds no cell
// twice, even where it is wider than a torus.
type Neighborhood struct {
	grid    *Grid
	radius  int
	diamond bool
	// A cell at least a radius from every rim has its neighbours at fixed offsets. There are
	// innerWidth by innerHeight such cells.
	innerWidth, innerHeight uint
	offsets                 []Cell
	scratch                 []Cell
}

// Moore returns the square neighbourhood: max(|dx|, |dy|) ≤ radius.
func (g *Grid) Moore(radius int) *Neighborhood { return g.neighborhood(radius, false) }

// VonNeumann returns the diamond neighbourhood: |dx| + |dy| ≤ radius.
func (g *Grid) VonNeumann(radius int) *Neighborhood { return g.neighborhood(radius, true) }

func (g *Grid) neighborhood(radius int, diamond bool) *Neighborhood {
	radius = min(max(radius, 0), g.width+g.height)
	n := &Neighborhood{grid: g, radius: radius, diamond: diamond}
	if 2*radius < min(g.width, g.height) {
		n.innerWidth, n.innerHeight = uint(g.width-2*radius), uint(g.height-2*radius)
		n.offsets = n.list(nil, radius, radius)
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
	x, y := n.grid.XY(c)
	if uint(x-n.radius) < n.innerWidth && uint(y-n.radius) < n.innerHeight {
		return n.offsets
	}
	n.scratch = n.list(n.scratch[:0], x, y)
	return n.scratch
}

// list appends the offsets of the neighbours of (x, y).
func (n *Neighborhood) list(offsets []Cell, x, y int) []Cell {
	g := n.grid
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
