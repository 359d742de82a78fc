package space

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/state"
)

// A Plane is a rectangle of continuous space, from (0, 0) to its size.
type Plane struct {
	roster *agent.Roster
	size   Vec
	torus  bool
	reach  float64

	columns, rows int
	scale         Vec // buckets to a unit of length
	buckets       [][]entry
	capacity      int // the population that the buckets were cut for
	population    int
	seats         []seat // by slot
	found         []Neighbor
}

type entry struct {
	at   Vec
	slot agent.Slot
}

type seat struct{ bucket, index int32 }

// A Neighbor is an agent that a query has found.
type Neighbor struct {
	Slot    agent.Slot
	Offset  Vec     // the shortest way to it
	Squared float64 // the square of its distance
}

// NewPlane returns an empty plane for a roster's agents. reach is the radius that most queries will
// have, or 0 if they are for the nearest; it affects speed and the order of answers, never who is found.
func NewPlane(roster *agent.Roster, width, height float64, edges Edges, reach float64) (*Plane, error) {
	const least, most = 1e-100, 1e100 // so that squares of lengths stay finite
	if !(min(width, height) >= least && max(width, height) <= most) {
		return nil, fmt.Errorf("a plane cannot be %g by %g; each side must be from %g to %g", width, height, least, most)
	}
	if err := edges.check(); err != nil {
		return nil, err
	}
	p := &Plane{roster: roster, size: Vec{width, height}, torus: edges == Torus, reach: reach}
	p.cut(16, nil)
	roster.OnDeath(p.Remove)
	return p, nil
}

// cut makes buckets for a population, and fills them.
func (p *Plane) cut(capacity int, entries []entry) {
	side := math.Sqrt(p.size.X * p.size.Y / float64(capacity))
	if p.reach > side {
		side = p.reach
	}
	count := func(length float64) int { return int(min(max(length/side, 1), float64(capacity))) }
	p.capacity, p.columns, p.rows = capacity, count(p.size.X), count(p.size.Y)
	p.scale = Vec{float64(p.columns) / p.size.X, float64(p.rows) / p.size.Y}
	p.buckets, p.population = make([][]entry, p.columns*p.rows), 0
	p.seats = extend(p.seats[:0], p.roster.Slots(), seat{bucket: -1})
	for _, e := range entries {
		p.Place(e.slot, e.at)
	}
}

// Size returns the width and the height.
func (p *Plane) Size() Vec { return p.size }

// Has reports whether an agent is on the plane.
func (p *Plane) Has(s agent.Slot) bool { return uint(s) < uint(len(p.seats)) && p.seats[s].bucket >= 0 }

// Where returns the position of an agent that is on the plane.
func (p *Plane) Where(s agent.Slot) Vec { return p.buckets[p.seats[s].bucket][p.seats[s].index].at }

// RandomPoint returns a uniformly random position.
func (p *Plane) RandomPoint(r *rng.Stream) Vec {
	return Vec{r.Uniform(0, p.size.X), r.Uniform(0, p.size.Y)}
}

// inside wraps a point into [0, size) on a torus, and clamps it to [0, size] with walls.
func (p *Plane) inside(at Vec) Vec {
	if at.X >= 0 && at.X < p.size.X && at.Y >= 0 && at.Y < p.size.Y {
		return at
	}
	return Vec{p.confine(at.X, p.size.X), p.confine(at.Y, p.size.Y)}
}

func (p *Plane) confine(x, length float64) float64 {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		panic(fmt.Sprintf("a position on a plane cannot be %g", x))
	case !p.torus:
		return min(max(x, 0), length)
	case x < -length || x >= 2*length:
		x = math.Mod(x, length)
	}
	if x < 0 {
		x += length
	}
	if x >= length { // also where the sum above was rounded up
		x -= length
	}
	return x
}

// Offset returns the shortest way from one position on the plane to another.
func (p *Plane) Offset(from, to Vec) Vec {
	d := to.Sub(from)
	if p.torus {
		return Vec{shortest(d.X, p.size.X), shortest(d.Y, p.size.Y)}
	}
	return d
}

func shortest(d, length float64) float64 {
	switch {
	case d > length/2:
		return d - length
	case d < -length/2:
		return d + length
	}
	return d
}

// Place puts a living agent at a finite point, from wherever it was. A point beyond the rim wraps on a
// torus, and stops at a wall.
func (p *Plane) Place(s agent.Slot, at Vec) {
	at = p.inside(at)
	if int(s) >= len(p.seats) {
		p.seats = extend(p.seats, p.roster.Slots(), seat{bucket: -1})
	}
	b := min(int(at.Y*p.scale.Y), p.rows-1)*p.columns + min(int(at.X*p.scale.X), p.columns-1)
	if old := p.seats[s]; int(old.bucket) == b {
		p.buckets[b][old.index].at = at
		return
	}
	p.Remove(s)
	p.seats[s] = seat{int32(b), int32(len(p.buckets[b]))}
	p.buckets[b] = append(p.buckets[b], entry{at, s})
	if p.population++; p.population > p.capacity {
		p.cut(4*p.capacity, slices.Concat(p.buckets...))
	}
}

// Move displaces an agent that is on the plane, on the terms of Place.
func (p *Plane) Move(s agent.Slot, by Vec) { p.Place(s, p.Where(s).Add(by)) }

// Scatter puts each agent at a random point.
func (p *Plane) Scatter(slots []agent.Slot, key rng.Key) {
	for _, s := range slots {
		r := key.With(uint64(p.roster.ID(s))).With(0).Stream()
		p.Place(s, p.RandomPoint(&r))
	}
}

// Remove takes an agent off the plane, if it is on it.
func (p *Plane) Remove(s agent.Slot) {
	if !p.Has(s) {
		return
	}
	old := p.seats[s]
	bucket := p.buckets[old.bucket]
	last := bucket[len(bucket)-1]
	bucket[old.index], p.seats[last.slot] = last, old
	p.buckets[old.bucket], p.seats[s].bucket = bucket[:len(bucket)-1], -1
	p.population--
}

// Within returns the agents at most a radius from a point, each once. Like the answers of the other
// queries, the list is good until the next query, and through moves and deaths.
func (p *Plane) Within(at Vec, radius float64) []Neighbor {
	return p.search(p.inside(at), radius, agent.None)
}

// Around returns the other agents at most a radius from one that is on the plane.
func (p *Plane) Around(s agent.Slot, radius float64) []Neighbor {
	return p.search(p.Where(s), radius, s)
}

// Nearest returns the k other agents nearest to one that is on the plane, or all if there are fewer.
// The nearest comes first, and of two equally near the elder.
func (p *Plane) Nearest(s agent.Slot, k int) []Neighbor {
	return p.nearest(p.Where(s), min(k, p.population-1), s)
}

// NearestTo is Nearest for a point.
func (p *Plane) NearestTo(at Vec, k int) []Neighbor {
	return p.nearest(p.inside(at), min(k, p.population), agent.None)
}

func (p *Plane) nearest(at Vec, k int, except agent.Slot) []Neighbor {
	if k <= 0 {
		return nil
	}
	// At an even density, this circle holds π/2 times as many as are wanted.
	radius := math.Sqrt(p.size.X * p.size.Y * float64(k) / float64(2*p.population))
	found := p.search(at, radius, except)
	for len(found) < k {
		radius *= 2
		found = p.search(at, radius, except)
	}
	slices.SortFunc(found, func(a, b Neighbor) int {
		return cmp.Or(cmp.Compare(a.Squared, b.Squared), cmp.Compare(p.roster.ID(a.Slot), p.roster.ID(b.Slot)))
	})
	return found[:k]
}

func (p *Plane) search(at Vec, radius float64, except agent.Slot) []Neighbor {
	if !(radius >= 0) {
		return nil
	}
	left, right := p.span(at.X, radius, p.scale.X, p.columns)
	bottom, top := p.span(at.Y, radius, p.scale.Y, p.rows)
	p.found = p.found[:0]
	for y := bottom; y <= top; y++ {
		for x := left; x <= right; x++ {
			for _, e := range p.buckets[wrapOnce(y, p.rows)*p.columns+wrapOnce(x, p.columns)] {
				if d := p.Offset(at, e.at); d.Dot(d) <= radius*radius && e.slot != except {
					p.found = append(p.found, Neighbor{e.slot, d, d.Dot(d)})
				}
			}
		}
	}
	return p.found
}

// span returns the first and last of n buckets on an axis that lie within a radius of x. On a torus
// they may lie up to one turn outside it, but name no bucket twice.
func (p *Plane) span(x, radius, scale float64, n int) (first, last int) {
	const slack = 1e-5 // of a bucket; it covers rounding
	centre, half := float64(x*scale), min(float64(radius*scale)+slack, float64(n))
	first, last = int(math.Floor(centre-half)), int(math.Floor(centre+half))
	if !p.torus || last-first >= n {
		if p.torus {
			return 0, n - 1
		}
		return max(first, 0), min(last, n-1)
	}
	return first, last
}

// State saves or restores where everyone is, and the order in which queries find them.
func (p *Plane) State(a *state.Archive) {
	type saved struct {
		at   Vec
		slot int64 // leaves no padding, whose bytes would be undefined
	}
	var list []saved
	for _, e := range slices.Concat(p.buckets...) {
		list = append(list, saved{e.at, int64(e.slot)})
	}
	capacity := p.capacity
	state.Value(a, &capacity)
	if state.Slice(a, &list); !a.Restoring() {
		return
	}
	entries := make([]entry, len(list))
	sound := capacity > 0 && capacity <= 16+4*p.roster.Slots()
	for i, e := range list {
		entries[i] = entry{e.at, agent.Slot(e.slot)}
		sound = sound && uint64(e.slot) < uint64(p.roster.Slots()) && e.at.Dot(e.at) <= p.size.Dot(p.size)
	}
	if !sound {
		a.Fail(errDamaged)
		return
	}
	p.cut(capacity, entries)
}
