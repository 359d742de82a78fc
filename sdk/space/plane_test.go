package space_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/space"
)

// Lengths are in eighths, so that the slow twin's arithmetic is exact, and points often lie on the
// rim, on each other, or exactly a radius apart.
func drawEighths(t *rapid.T, least, most float64) float64 {
	return float64(rapid.IntRange(int(8*least), int(8*most)).Draw(t, "eighths")) / 8
}

func TestPlaneMatchesBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		roster, edges := agent.NewRoster(2), drawEdges(t)
		size, reach := space.Vec{X: drawEighths(t, 1, 12), Y: drawEighths(t, 1, 12)}, drawEighths(t, 0, 4)
		p := must(space.NewPlane(roster, size.X, size.Y, edges, reach))
		inside := func(x, length float64) float64 {
			if edges == space.Torus {
				return math.Mod(x+100*length, length)
			}
			return min(max(x, 0), length)
		}
		where := map[agent.Slot]space.Vec{}
		living := churn(t, roster, func(s agent.Slot) {
			at := space.Vec{X: drawEighths(t, -3*size.X, 3*size.X), Y: drawEighths(t, 0, size.Y)}
			if p.Has(s) {
				p.Move(s, at)
				at = at.Add(where[s])
			} else {
				p.Place(s, at)
			}
			where[s] = space.Vec{X: inside(at.X, size.X), Y: inside(at.Y, size.Y)}
		})
		restored := clone(p, must(space.NewPlane(roster, size.X, size.Y, edges, reach)))
		gap := func(d, length float64) float64 {
			if edges == space.Torus {
				return min(math.Abs(d), length-math.Abs(d))
			}
			return d
		}
		check := func(query string, got []space.Neighbor, from space.Vec, except agent.Slot, radius float64, k int) {
			var want []space.Neighbor
			for _, s := range living {
				d := space.Vec{X: gap(where[s].X-from.X, size.X), Y: gap(where[s].Y-from.Y, size.Y)}
				if s != except && d.Dot(d) <= radius*radius {
					want = append(want, space.Neighbor{Slot: s, Offset: d})
				}
			}
			byDistance := func(a, b space.Neighbor) int {
				return cmp.Or(cmp.Compare(a.Offset.Len(), b.Offset.Len()), cmp.Compare(roster.ID(a.Slot), roster.ID(b.Slot)))
			}
			if slices.SortFunc(want, byDistance); k < 0 {
				slices.SortFunc(got, byDistance)
			} else {
				want = want[:min(k, len(want))]
			}
			if !slices.EqualFunc(got, want, func(g, w space.Neighbor) bool {
				end := from.Add(g.Offset)
				return g.Slot == w.Slot && g.Offset.Len() == w.Offset.Len() && g.Squared == w.Offset.Dot(w.Offset) &&
					where[g.Slot] == space.Vec{X: inside(end.X, size.X), Y: inside(end.Y, size.Y)}
			}) {
				t.Fatalf("%s from %v, radius %g, k %d: got %v, want %v", query, from, radius, k, got, want)
			}
		}
		for _, s := range living {
			radius, k := drawEighths(t, 0, 20), rapid.IntRange(0, 100).Draw(t, "k")
			if p.Where(s) != where[s] || !slices.Equal(slices.Collect(p.Around(s, radius)), slices.Collect(restored.Around(s, radius))) {
				t.Fatalf("agent %d is at %v, want %v, or its neighbours come in another order after a restore", s, p.Where(s), where[s])
			}
			check("Around", slices.Collect(p.Around(s, radius)), where[s], s, radius, -1)
			check("Around", slices.Collect(p.Around(s, reach)), where[s], s, reach, -1)
			check("Nearest", p.Nearest(s, k), where[s], s, math.Inf(1), k)
		}
		corner := space.Vec{X: inside(size.X, size.X), Y: inside(size.Y, size.Y)}
		check("Within", slices.Collect(p.Within(size, reach)), corner, agent.None, reach, -1)
		check("Within", slices.Collect(p.Within(size, math.Inf(1))), corner, agent.None, math.Inf(1), -1)
		check("NearestTo", p.NearestTo(size, 3), corner, agent.None, math.Inf(1), 3)
	})
}

// Many agents fill many buckets, and a long strip strains the coarse positions.
func TestCrowdedPlanesMatchBruteForce(t *testing.T) {
	for seed := range rng.Key(24) {
		r, roster := seed.Stream(), agent.NewRoster(1)
		size, edges := space.Vec{X: 1, Y: []float64{1, 0.37, 3e3}[seed%3]}, []space.Edges{space.Walls, space.Torus}[seed%2]
		p := must(space.NewPlane(roster, size.X, size.Y, edges, r.Uniform(0, 0.1)))
		for range 1500 {
			p.Place(roster.Add(0, agent.Orphan), p.RandomPoint(&r))
		}
		for s := range agent.Slot(1500) {
			if p.Move(s, space.Vec{X: r.Normal(), Y: r.Normal()}.Scale(0.1)); r.Chance(0.1) {
				roster.Kill(s)
			}
		}
		restored := clone(p, must(space.NewPlane(roster, size.X, size.Y, edges, 0)))
		living := slices.Collect(roster.Living(agent.All))
		for _, s := range living[:40] {
			distances := make([]float64, roster.Slots())
			for _, other := range living {
				d := p.Where(other).Sub(p.Where(s))
				if edges == space.Torus {
					d = space.Vec{X: math.Remainder(d.X, size.X), Y: math.Remainder(d.Y, size.Y)}
				}
				distances[other] = math.Hypot(d.X, d.Y)
			}
			radius := slices.Sorted(slices.Values(distances))[200+r.IntN(1+r.IntN(1300))] * (1 + 1e-12) // someone is only just inside
			want := slices.DeleteFunc(slices.Clone(living), func(o agent.Slot) bool { return o == s || distances[o] > radius })
			for _, p := range []*space.Plane{p, restored} {
				var got []agent.Slot
				for other := range p.Around(s, radius) {
					if got = append(got, other.Slot); len(got) == 1 {
						p.Nearest(other.Slot, 3) // an inner query must not disturb the outer
					}
				}
				if slices.Sort(got); !slices.Equal(got, want) {
					t.Fatalf("seed %d: found %d within %g of %v, want %d", seed, len(got), radius, p.Where(s), len(want))
				}
			}
		}
	}
}

func TestAQueryPassesByThoseKilledInItsLoop(t *testing.T) {
	roster := agent.NewRoster(1)
	p := must(space.NewPlane(roster, 1, 1, space.Torus, 0))
	p.Scatter([]agent.Slot{roster.Add(0, agent.Orphan), roster.Add(0, agent.Orphan)}, 1)
	for found := range p.Within(space.Vec{}, 1) {
		roster.Kill(1 - found.Slot)
	}
	if n := roster.Count(agent.All); n != 1 {
		t.Errorf("%d are left, want 1", n)
	}
}

func TestATinyStepOverTheRimStaysOnTheTorus(t *testing.T) {
	roster := agent.NewRoster(1)
	p, s := must(space.NewPlane(roster, 100, 100, space.Torus, 5)), roster.Add(0, agent.Orphan)
	if p.Place(s, space.Vec{X: -1e-20, Y: 100}); p.Where(s) != (space.Vec{}) {
		t.Errorf("got %v, want the origin", p.Where(s))
	}
}

func TestTheDeadHaveNoNeighbors(t *testing.T) {
	for _, edges := range []space.Edges{space.Walls, space.Torus} {
		roster := agent.NewRoster(1)
		p := must(space.NewPlane(roster, 10, 10, edges, 1))
		for range 3 {
			p.Place(roster.Add(0, agent.Orphan), space.Vec{})
		}
		roster.Kill(0)
		if found := append(slices.Collect(p.Around(0, 5)), p.Nearest(0, 1)...); len(found) > 0 {
			t.Errorf("%s: found %v", edges, found)
		}
	}
}
