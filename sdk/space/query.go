package space

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/vec"
)

// Within yields the agents at most a radius from a point, each once. The loop may make other queries,
// and may move or kill anyone: an agent that has died or gone out of reach before its turn is skipped.
func (p *Plane) Within(at Vec, radius float64) iter.Seq[Neighbor] {
	return p.search(p.inside(at), radius, agent.None)
}

// Around yields the other agents at most a radius from one that is on the plane, on the terms of Within.
// Around the dead it finds nobody.
func (p *Plane) Around(s agent.Slot, radius float64) iter.Seq[Neighbor] {
	return p.search(p.Where(s), radius, s)
}

// Nearest returns the k other agents nearest to one that is on the plane, or all if there are fewer.
// The nearest comes first, and of two equally near the elder. The list is good until the next such query.
func (p *Plane) Nearest(s agent.Slot, k int) []Neighbor {
	if !p.Has(s) {
		return nil
	}
	return p.closest(p.Where(s), min(k, p.population-1), s)
}

// NearestTo is Nearest for a point.
func (p *Plane) NearestTo(at Vec, k int) []Neighbor {
	return p.closest(p.inside(at), min(k, p.population), agent.None)
}

func (p *Plane) closest(at Vec, k int, except agent.Slot) []Neighbor {
	if k <= 0 {
		return nil
	}
	// At an even density, this circle holds π/2 times as many as are wanted.
	radius := math.Sqrt(p.size.X * p.size.Y * float64(k) / float64(2*p.population))
	found := p.nearest[:0]
	for ; len(found) < k; radius *= 2 {
		found = found[:0]
		for other := range p.search(at, radius, except) {
			found = append(found, other)
		}
	}
	p.nearest = found
	slices.SortFunc(found, func(a, b Neighbor) int {
		return cmp.Or(cmp.Compare(a.Squared, b.Squared), cmp.Compare(p.roster.ID(a.Slot), p.roster.ID(b.Slot)))
	})
	return found[:k]
}

// search is small enough to be compiled into its caller's loop.
func (p *Plane) search(at Vec, radius float64, except agent.Slot) iter.Seq[Neighbor] {
	return func(yield func(Neighbor) bool) {
		sifted, mayWrap := p.sift(at, radius, except)
		p.held += len(sifted)
		limit := radius * radius
		for _, s := range sifted {
			d := p.seats[s].at.Sub(at)
			if mayWrap {
				d = p.shorten(d)
			}
			if squared := d.Dot(d); squared <= limit && !yield(Neighbor{agent.Slot(s), d, squared}) {
				break
			}
		}
		p.held -= len(sifted)
	}
}

// sift returns the slots of all within a radius, and of a few just beyond it. It also reports whether
// the circle crosses the rim of a torus.
func (p *Plane) sift(at Vec, radius float64, except agent.Slot) (slots []int32, atRim bool) {
	if !(radius >= 0 && at.X >= 0) { // either may be NaN
		return nil, false
	}
	const rounding = 4 // of a coarse distance: under 2 on each axis, and 1 of the radius
	limit := int32(min(radius*p.weighed, 0x1p15)) + rounding
	disc := vec.Disc{Centre: p.coarsen(at), Weights: p.weights, Limit: limit * limit, Except: int32(except)}
	if room := p.held + p.population + vec.Block; len(p.sifted) < room {
		p.sifted = make([]int32, room+room/4)
	}
	left, right := p.span(at.X, radius, p.scale.X, p.columns)
	bottom, top := p.span(at.Y, radius, p.scale.Y, p.rows)
	n := p.held
	for y := bottom; y <= min(top, bottom+p.rows-1); y++ {
		row := p.buckets[wrapOnce(y, p.rows)*p.columns:]
		for x := left; x <= min(right, left+p.columns-1); x++ {
			b := &row[wrapOnce(x, p.columns)]
			n += disc.Select(p.sifted[n:], b.slots, b.coarse)
		}
	}
	return p.sifted[p.held:n], left|bottom|(p.columns-1-right)|(p.rows-1-top) < 0
}

// span returns the first and last of n buckets on an axis that lie within a radius of x. On a torus
// they may lie up to one turn outside it.
func (p *Plane) span(x, radius, scale float64, n int) (first, last int) {
	const slack = 1e-5 // of a bucket; it covers rounding
	turn := float64(n)
	centre, half := float64(x*scale)+turn, float64(radius*scale)+slack
	if half >= turn {
		half = turn
	}
	// With a turn added the numbers are positive, so that converting them rounds down.
	first, last = int(centre-half)-n, int(centre+half)-n
	if p.torus {
		return first, last
	}
	return max(first, 0), min(last, n-1)
}
