package foragetorus

import "github.com/biotope/biotope/plugins/environment/internal/forager"

// A view is the cells that an agent senses, in the order of its fields.
type view = [forager.Fields]int32

// Two of the fields.
const (
	ahead = 1
	here  = 3
)

// views find the cells in view with no division and no branch. All cells that touch the same edges
// of the grid have their neighbours at the same offsets, so a table for each set of edges serves.
type views struct {
	edges   []uint8 // by cell, a bit for each edge that it touches
	offsets [16][forager.Headings]view
}

func newViews(width, height int) *views {
	v := &views{edges: make([]uint8, width*height)}
	for x := range width {
		v.edges[x] |= 1
		v.edges[(height-1)*width+x] |= 2
	}
	for y := range height {
		v.edges[y*width] |= 4
		v.edges[(y+1)*width-1] |= 8
	}
	for _, y := range [...]int{0, 1, height - 1} {
		for _, x := range [...]int{0, 1, width - 1} {
			cell := y*width + x
			for h := range forager.Heading(forager.Headings) {
				for field := range here {
					dx, dy := h.Turned(field - ahead).Step()
					v.offsets[v.edges[cell]][h][field] = int32((y+dy+height)%height*width + (x+dx+width)%width - cell)
				}
			}
		}
	}
	return v
}

// from returns the offsets of what is seen from a cell.
func (v *views) from(cell int32, h forager.Heading) *view {
	return &v.offsets[v.edges[cell]%16][h%forager.Headings]
}

// place puts a body in a cell.
func (v *views) place(b *body, cell int32, h forager.Heading) {
	offsets := v.from(cell, h)
	b.heading, b.view[0], b.view[1], b.view[2], b.view[here] = h, cell+offsets[0], cell+offsets[1], cell+offsets[2], cell
}
