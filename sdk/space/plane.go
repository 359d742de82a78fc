package space

import (
	"fmt"
	"math"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/vec"
)

// A Plane is a rectangle of continuous space, from (0, 0) to its size.
//
// Its agents are kept in buckets of a few dozen. A query sifts the buckets that it touches by coarse
// positions, on vectors, and then measures exactly those that are left.
type Plane struct {
	roster *agent.Roster
	size   Vec
	torus  bool
	turns  Vec // of the torus, to a unit of length; 0 with walls
	reach  float64
	seats  []seat // by slot

	columns, rows int
	scale         Vec // buckets to a unit of length
	buckets       []bucket
	capacity      int // the population that the buckets were cut for
	population    int

	grain   Vec     // coarse units to a unit of length
	weights uint32  // of a vec.Disc; they undo the difference between the grains
	weighed float64 // its weighted units to a unit of length
	sifted  []int32
	held    int // how much of sifted the loops now running are reading
	nearest []Neighbor
}

// A bucket's lists have a capacity of whole blocks.
type bucket struct {
	slots  []int32
	coarse []uint32
}

type seat struct {
	at            Vec   // NaN after a removal, so that a running query passes it by
	bucket, index int32 // the bucket is -1 off the plane
}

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
	if p.torus {
		p.turns = Vec{1 / width, 1 / height}
	}
	longest := max(width, height)
	p.grain, p.weighed = Vec{0x1p16 / width, 0x1p16 / height}, math.MaxInt16/longest
	p.weights = uint32(width/longest*math.MaxInt16) | uint32(height/longest*math.MaxInt16)<<16
	p.cut(perBucket)
	roster.OnDeath(p.Remove)
	return p, nil
}

// perBucket is the mean number of agents in a bucket at which the buckets are cut smaller.
const perBucket = 64

// cut makes buckets for a population, and moves everyone into them.
func (p *Plane) cut(capacity int) {
	most := float64(capacity / perBucket)
	side := math.Sqrt(p.size.X * p.size.Y / most)
	if 2*p.reach > side {
		side = 2 * p.reach
	}
	count := func(length float64) int { return int(min(max(math.Round(length/side), 1), most)) }
	old := p.buckets
	p.capacity, p.columns, p.rows = capacity, count(p.size.X), count(p.size.Y)
	p.scale = Vec{float64(p.columns) / p.size.X, float64(p.rows) / p.size.Y}
	p.buckets, p.population = make([]bucket, p.columns*p.rows), 0
	for _, b := range old {
		for _, s := range b.slots {
			p.seats[s].bucket = -1
			p.Place(agent.Slot(s), p.seats[s].at)
		}
	}
}

// Size returns the width and the height.
func (p *Plane) Size() Vec { return p.size }

// Has reports whether an agent is on the plane.
func (p *Plane) Has(s agent.Slot) bool { return uint(s) < uint(len(p.seats)) && p.seats[s].bucket >= 0 }

// Where returns the position of an agent that is on the plane. The dead have none.
func (p *Plane) Where(s agent.Slot) Vec { return p.seats[s].at }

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
func (p *Plane) Offset(from, to Vec) Vec { return p.shorten(to.Sub(from)) }

// shorten takes the nearest whole number of turns off a displacement, without a branch.
func (p *Plane) shorten(d Vec) Vec {
	const whole = 0x1.8p52 // adding it rounds away any fraction
	return Vec{
		d.X - float64((float64(d.X*p.turns.X)+whole-whole)*p.size.X),
		d.Y - float64((float64(d.Y*p.turns.Y)+whole-whole)*p.size.Y),
	}
}

// Place puts a living agent at a finite point, from wherever it was. A point beyond the rim wraps on a
// torus, and stops at a wall.
func (p *Plane) Place(s agent.Slot, at Vec) {
	at = p.inside(at)
	if int(s) >= len(p.seats) {
		p.seats = extend(p.seats, p.roster.Slots(), seat{bucket: -1})
	}
	i, place := min(int(at.Y*p.scale.Y), p.rows-1)*p.columns+min(int(at.X*p.scale.X), p.columns-1), &p.seats[s]
	b := &p.buckets[i]
	if int(place.bucket) == i {
		place.at, b.coarse[place.index] = at, p.coarsen(at)
		return
	}
	p.Remove(s)
	n := len(b.slots)
	if n == cap(b.slots) {
		room := vec.Pad(2*n + 1)
		b.slots, b.coarse = append(make([]int32, 0, room), b.slots...), append(make([]uint32, 0, room), b.coarse...)
	}
	b.slots, b.coarse = append(b.slots, int32(s)), append(b.coarse, p.coarsen(at))
	*place = seat{at, int32(i), int32(n)}
	if p.population++; p.population > p.capacity {
		p.cut(4 * p.capacity)
	}
}

func (p *Plane) coarsen(at Vec) uint32 {
	return uint32(uint16(int32(at.X*p.grain.X))) | uint32(int32(at.Y*p.grain.Y))<<16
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
	place := &p.seats[s]
	b := &p.buckets[place.bucket]
	last := len(b.slots) - 1
	b.slots[place.index], b.coarse[place.index] = b.slots[last], b.coarse[last]
	p.seats[b.slots[last]].index = place.index
	b.slots, b.coarse, *place = b.slots[:last], b.coarse[:last], seat{at: Vec{math.NaN(), math.NaN()}, bucket: -1}
	p.population--
}

// State saves or restores where everyone is, and the order in which queries find them.
func (p *Plane) State(a *state.Archive) {
	var slots []int32
	var points []Vec
	for _, b := range p.buckets {
		for _, s := range b.slots {
			slots, points = append(slots, s), append(points, p.seats[s].at)
		}
	}
	capacity := p.capacity
	state.Value(a, &capacity)
	state.Value(a, &p.reach) // it shapes the buckets, and may come from a parameter that has since changed
	state.Slice(a, &slots)
	if state.Slice(a, &points); !a.Restoring() {
		return
	}
	if capacity < perBucket || capacity > perBucket+4*p.roster.Slots() || len(slots) != len(points) {
		a.Fail(errDamaged)
		return
	}
	p.buckets, p.seats = nil, nil
	p.cut(capacity)
	for i, s := range slots {
		if uint(s) >= uint(p.roster.Slots()) || !(points[i].Dot(points[i]) <= p.size.Dot(p.size)) {
			a.Fail(errDamaged)
			return
		}
		p.Place(agent.Slot(s), points[i])
	}
}
