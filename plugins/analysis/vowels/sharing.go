package vowels

import (
	"slices"

	"github.com/biotope/biotope/plugins/internal/meanshift"
	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk/table"
)

const (
	tight    = 0.05 // a neuron or another agent's attractor this near an attractor belongs to it
	onTarget = 0.07 // a sound this near an attractor is an instance of it
	quorum   = 0.8  // the share of an island that must have an attractor for it to be shared
	// crystallised is the tightness under which categories are only ripples in a continuum.
	crystallised = 0.7
	// mostPartners bounds how many others each agent is compared with, so that time is linear in agents.
	mostPartners = 100
)

// A mean is a weighted average. That of nothing is table.Missing.
type mean struct{ sum, weight float64 }

func (m *mean) add(x float64) { m.weigh(x, 1) }

func (m *mean) weigh(x, weight float64) {
	if !table.IsMissing(x) {
		m.sum, m.weight = m.sum+float64(x*weight), m.weight+weight
	}
}

func (m *mean) count(hit bool) { m.add(number(hit)) }

func (m *mean) value() float64 { return table.Ratio(m.sum, m.weight) }

func number(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// gap returns the mean distance from a sound of c to the nearest of another cloud.
func (c cloud) gap(to cloud) float64 {
	if len(to.sounds) == 0 {
		return table.Missing
	}
	var m mean
	for i, s := range c.sounds {
		if _, d := meanshift.Nearest(to.sounds, s); c.weights == nil {
			m.add(d)
		} else {
			m.weigh(d, c.weights[i])
		}
	}
	return m.value()
}

// gaps are how far apart pairs of speakers are.
type gaps struct{ perception, production mean }

func (g *gaps) add(a, b *speaker) {
	g.perception.add(a.inventory.gap(b.inventory))
	g.production.add(a.production.gap(b.production))
}

// spread returns at most n of the items, evenly spaced.
func spread[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	some := make([]T, n)
	for i := range some {
		some[i] = items[i*len(items)/n]
	}
	return some
}

// near reports whether x is within a distance of one of the points.
func near(points []tract.Sound, x tract.Sound, distance float64) bool {
	_, d := meanshift.Nearest(points, x)
	return d <= distance
}

// sharing is how discrete and how alike the sounds of some speakers are.
type sharing struct {
	tightness, onTarget mean
	within              gaps
}

// add takes in the speakers of one island.
func (s *sharing) add(island []*speaker) {
	partners := spread(island, mostPartners)
	var shared []tract.Sound
	for _, sp := range partners {
		for _, attractor := range sp.inventory.sounds {
			var have mean
			for _, other := range partners {
				have.count(near(other.inventory.sounds, attractor, tight))
			}
			if have.value() >= quorum {
				shared = append(shared, attractor)
			}
		}
	}
	for _, sp := range island {
		for _, neuron := range sp.perceptual {
			s.tightness.count(near(sp.inventory.sounds, neuron, tight))
		}
		for _, sound := range sp.produced {
			s.onTarget.count(slices.ContainsFunc(shared, func(attractor tract.Sound) bool { return tract.Distance(attractor, sound) <= onTarget }))
		}
		for _, other := range partners {
			if other != sp {
				s.within.add(sp, other)
			}
		}
	}
}

// join takes in another island's figures.
func (s *sharing) join(other sharing) {
	for _, pair := range [][2]*mean{
		{&s.tightness, &other.tightness}, {&s.onTarget, &other.onTarget},
		{&s.within.perception, &other.within.perception}, {&s.within.production, &other.within.production},
	} {
		pair[0].sum, pair[0].weight = pair[0].sum+pair[1].sum, pair[0].weight+pair[1].weight
	}
}

// byIsland groups speakers, in the order of their islands.
func byIsland(speakers []*speaker) (islands [][]*speaker) {
	for _, sp := range slices.SortedStableFunc(slices.Values(speakers), func(a, b *speaker) int { return a.island - b.island }) {
		if last := len(islands) - 1; last >= 0 && islands[last][0].island == sp.island {
			islands[last] = append(islands[last], sp)
		} else {
			islands = append(islands, []*speaker{sp})
		}
	}
	return islands
}

// across returns the gaps between speakers on different islands.
func across(islands [][]*speaker) (g gaps) {
	for i, here := range islands {
		for j, there := range islands {
			if i == j {
				continue
			}
			for _, other := range spread(there, max(mostPartners/len(islands), 1)) {
				for _, sp := range here {
					g.add(sp, other)
				}
			}
		}
	}
	return g
}
