package vowel

import (
	"math"

	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk/rng"
)

// closest, in Bark², keeps the energy of two vowels that coincide finite.
const closest = 1e-6

func repulsion(a, b tract.Vowel) float64 {
	d := a.Distance(b)
	return 1 / max(d*d, closest)
}

// Energy returns Σ 1/distance² over all pairs, in Bark⁻² (Liljencrants and Lindblom 1972).
func (s System) Energy() (energy float64) {
	for i, a := range s {
		for _, b := range s[:i] {
			energy += repulsion(a, b)
		}
	}
	return energy
}

// Random returns a system of n uniformly random articulations.
func Random(n int, r *rng.Stream) System {
	s := make(System, n)
	for i := range s {
		s[i] = tract.DeBoer{}.Vowel(tract.Random(r))
	}
	return s
}

// A Disperser finds the systems of least energy among the articulations of a grid. The ear's F2′
// jumps, so the energy has no gradient to follow.
type Disperser struct {
	vowels System
	costs  []float64
}

// NewDisperser returns a disperser that charges each vowel effort·|x − rest|², where the rest of the
// tract is mid, central and unrounded.
func NewDisperser(effort float64) *Disperser {
	const steps, roundings = 20, 4
	d := &Disperser{}
	for p := range steps + 1 {
		for h := range steps + 1 {
			for r := range roundings + 1 {
				x := tract.Articulation{float64(p) / steps, float64(h) / steps, float64(r) / roundings}
				reach := tract.Distance(x, tract.Articulation{0.5, 0.5, 0})
				d.vowels, d.costs = append(d.vowels, tract.DeBoer{}.Vowel(x)), append(d.costs, effort*reach*reach)
			}
		}
	}
	return d
}

// Optimum returns the best system of n vowels that some descents from random starts find.
func (d *Disperser) Optimum(n, starts int, key rng.Key) System {
	var best System
	least, r := math.Inf(1), key.With(uint64(n)).Stream()
	for range starts {
		if s, total := d.descend(n, &r); total < least {
			best, least = s, total
		}
	}
	return best.Sorted()
}

// descend moves one vowel after another to its best place, until none can do better. It returns the
// system, and its energy and effort together.
func (d *Disperser) descend(n int, r *rng.Stream) (s System, total float64) {
	const mostRounds = 100
	// The field is what a further vowel would pay in each place.
	places, field := make([]int, n), append([]float64(nil), d.costs...)
	charge := func(place int, sign float64) {
		for c, v := range d.vowels {
			field[c] += float64(sign * repulsion(v, d.vowels[place]))
		}
	}
	for i := range places {
		places[i] = r.IntN(len(field))
		charge(places[i], 1)
	}
	for round, moved := 0, true; moved && round < mostRounds; round++ {
		moved = false
		for i := range places {
			charge(places[i], -1)
			for c, cost := range field {
				if cost < field[places[i]]-1e-8 {
					places[i], moved = c, true
				}
			}
			charge(places[i], 1)
		}
	}
	for _, place := range places {
		s, total = append(s, d.vowels[place]), total+d.costs[place]
	}
	return s, total + s.Energy()
}
