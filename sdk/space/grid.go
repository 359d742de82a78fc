// Package space has the places where agents live: grids, a continuous plane, and graphs.
//
// A [Grid] or a [Graph] is geometry alone. A [SingleGrid], [MultiGrid], [Plane] or [Network] also knows
// where the agents of a roster are: the dead leave it by themselves, and it is a state.Keeper. Every
// query answers in an order that is the same on every CPU and after a resume. A space is not safe for
// concurrent use. This package imports only the SDK's other packages, gonum and x/text.
package space

import (
	"fmt"
	"math"

	"github.com/biotope/biotope/sdk/rng"
)

// Edges says what lies at the rim of a space. It can be the type of a parameter:
//
//	Edges space.Edges `default:"walls" choices:"walls,torus"`
type Edges string

// The kinds of edge.
const (
	Walls Edges = "walls"
	Torus Edges = "torus"
)

func (e Edges) check() error {
	if e != Walls && e != Torus {
		return fmt.Errorf("unknown edges %q; choose from %s, %s", e, Walls, Torus)
	}
	return nil
}

// A Cell is the index y·width + x of a place on a grid, or the number of a graph's node.
type Cell int32

// Nowhere is the cell of an agent that is not in the space.
const Nowhere Cell = -1

// MaxCells is the most cells that a grid, or nodes that a graph, can have.
const MaxCells = 1 << 30

// A Heading is one of eight directions, anticlockwise from +x in turns of 45°. It is read modulo 8,
// so h+1 is a turn to the left and h-1 one to the right.
type Heading uint8

// Headings is the number of directions.
const Headings = 8

// Delta returns the change of x and y in one step.
func (h Heading) Delta() (dx, dy int) {
	cosine := [Headings]int{1, 1, 0, -1, -1, -1, 0, 1}
	return cosine[h%Headings], cosine[(h-2)%Headings]
}

// The rims that a cell can lie on, as bits.
const (
	rimLeft = 1 << iota
	rimRight
	rimBottom
	rimTop
	rimKinds
)

// A Grid is a rectangle of cells. It never changes.
type Grid struct {
	width, height int
	torus         bool
	// The low word of n·inverse is about inverse times n mod width (Lemire, Kaser and Kurz 2019).
	inverse uint64
	inner   uint32                       // the cells between the first row and the last, or 0 if all of them are on a rim
	rims    []uint8                      // by cell
	steps   [rimKinds][2 * Headings]Cell // by heading plus one, and around again
}

// NewGrid returns a grid, or an error if it would have no cell or more than MaxCells.
func NewGrid(width, height int, edges Edges) (*Grid, error) {
	if width < 1 || height < 1 || width > MaxCells/height {
		return nil, fmt.Errorf("a grid cannot be %d by %d; it must have from 1 to %d cells", width, height, MaxCells)
	}
	if err := edges.check(); err != nil {
		return nil, err
	}
	g := &Grid{width: width, height: height, torus: edges == Torus, rims: make([]uint8, width*height)}
	if min(width, height) > 2 {
		g.inverse, g.inner = math.MaxUint64/uint64(width)+1, uint32(width*(height-2))
	}
	for x := range width {
		g.rims[x] |= rimBottom
		g.rims[(height-1)*width+x] |= rimTop
	}
	for y := range height {
		g.rims[y*width] |= rimLeft
		g.rims[y*width+width-1] |= rimRight
	}
	for rim := range rimKinds {
		for h := range Heading(len(g.steps[rim])) {
			dx, dy := (h - 1).Delta()
			dx = g.across(dx, width, rim&rimLeft != 0, rim&rimRight != 0)
			dy = g.across(dy, height, rim&rimBottom != 0, rim&rimTop != 0)
			g.steps[rim][h] = Cell(dy*width + dx)
		}
	}
	return g, nil
}

// across returns what a step d comes to on an axis of n cells, from its first cell, its last or neither.
func (g *Grid) across(d, n int, first, last bool) int {
	leaves := d < 0 && first || d > 0 && last
	switch {
	case !leaves:
		return d
	case g.torus:
		return -d * (n - 1)
	default:
		return 0
	}
}

// Width returns the number of columns.
func (g *Grid) Width() int { return g.width }

// Height returns the number of rows.
func (g *Grid) Height() int { return g.height }

// Cells returns the number of cells.
func (g *Grid) Cells() int { return len(g.rims) }

// Cell returns the cell at (x, y). Beyond the rim it wraps on a torus, and is Nowhere with walls.
func (g *Grid) Cell(x, y int) Cell {
	if x < 0 || x >= g.width || y < 0 || y >= g.height {
		if !g.torus {
			return Nowhere
		}
		x, y = modulo(x, g.width), modulo(y, g.height)
	}
	return Cell(y*g.width + x)
}

func modulo(i, n int) int { return (i%n + n) % n }

// XY returns a cell's column and row.
func (g *Grid) XY(c Cell) (x, y int) {
	return int(uint32(c) % uint32(g.width)), int(uint32(c) / uint32(g.width))
}

// Step returns the next cell on a heading, with no branch and no division. A wall stops the part
// of the step that would cross it, so a diagonal step slides along it.
func (g *Grid) Step(c Cell, h Heading) Cell { return c + g.steps[g.rims[c]%rimKinds][h%Headings+1] }

// Ahead returns the cells that Step gives for h+1, h and h-1.
func (g *Grid) Ahead(c Cell, h Heading) (left, ahead, right Cell) {
	steps := (*[3]Cell)(g.steps[0][h%Headings:])
	// Most cells are on no rim, and arithmetic tells that sooner than a table that may be out of the cache.
	if uint64(c+1)*g.inverse < 2*g.inverse || uint32(int(c)-g.width) >= g.inner {
		steps = (*[3]Cell)(g.steps[g.rims[c]%rimKinds][h%Headings:])
	}
	return c + steps[2], c + steps[1], c + steps[0]
}

// RandomCell returns any cell, with equal chances.
func (g *Grid) RandomCell(r *rng.Stream) Cell { return Cell(r.IntN(len(g.rims))) }
