package space

import (
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/internal/cache"
)

// Fetch brings the values of some cells into the cache, for sdk.Batch.Fetching.
func (l Layer[T]) Fetch(cells []Cell) { cache.Fetch(l, cells) }

// Fetch brings the cells of some agents into the cache, for sdk.Batch.Fetching.
func (g *SingleGrid) Fetch(slots []agent.Slot) { cache.Fetch(g.cells, slots) }

// Fetch brings into the cache what it takes for some agents to leave their places, for sdk.Batch.Fetching.
func (p *Sites) Fetch(slots []agent.Slot) {
	own := p.links[p.count:]
	cache.Fetch(p.cells, slots)
	cache.Fetch(own, slots)
	var sum byte
	for _, s := range slots {
		if uint(s) < uint(len(own)) {
			sum += cache.Touch(&p.links[own[s].previous]) + cache.Touch(&p.links[own[s].next])
		}
	}
	cache.Keep(sum)
}

// FetchPlaces is Fetch for looking into some places, or arriving there.
func (p *Sites) FetchPlaces(cells []Cell) { cache.Fetch(p.links, cells) }
