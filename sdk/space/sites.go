package space

import (
	"iter"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/state"
)

// Sites are numbered places that each hold any number of agents: the cells of a [MultiGrid], or the
// nodes of a [Network].
type Sites struct {
	roster *agent.Roster
	count  int32
	// Each place and its agents form a ring, so that coming and going need no branch. The places'
	// links come first, and then one for each slot.
	links []link
	cells []Cell // by slot
}

type link struct{ previous, next int32 }

func (p *Sites) bind(roster *agent.Roster, count int) {
	p.roster, p.count, p.links = roster, int32(count), make([]link, count)
	p.clear()
	roster.OnDeath(p.Remove)
}

func (p *Sites) clear() {
	p.links, p.cells = p.links[:p.count], p.cells[:0]
	for c := range p.count {
		p.links[c] = link{c, c}
	}
}

// Where returns an agent's place, or Nowhere.
func (p *Sites) Where(s agent.Slot) Cell {
	if uint(s) >= uint(len(p.cells)) {
		return Nowhere
	}
	return p.cells[s]
}

// Place puts a living agent in a place, from wherever it was.
func (p *Sites) Place(s agent.Slot, c Cell) {
	if int(s) >= len(p.cells) {
		p.grow()
	}
	links, i := p.links, p.count+int32(s)
	unlink(links, i)
	first := links[:p.count][c].next
	links[i] = link{int32(c), first}
	links[first].previous, links[c].next, p.cells[s] = i, i, c
}

func (p *Sites) grow() {
	p.cells = extend(p.cells, p.roster.Slots(), Nowhere)
	for i := int32(len(p.links)); int(i-p.count) < len(p.cells); i++ {
		p.links = append(p.links, link{i, i})
	}
}

func unlink(links []link, i int32) {
	l := links[i]
	links[l.previous].next, links[l.next].previous = l.next, l.previous
}

// Scatter puts each agent in a random place.
func (p *Sites) Scatter(slots []agent.Slot, key rng.Key) {
	for _, s := range slots {
		r := key.With(uint64(p.roster.ID(s))).With(0).Stream()
		p.Place(s, Cell(r.IntN(int(p.count))))
	}
}

// Remove takes an agent out of the space, if it is in it.
func (p *Sites) Remove(s agent.Slot) {
	if p.Where(s) != Nowhere {
		i := p.count + int32(s)
		unlink(p.links, i)
		p.links[i], p.cells[s] = link{i, i}, Nowhere
	}
}

// Latest returns the last to arrive of the agents in a place, or agent.None.
func (p *Sites) Latest(c Cell) agent.Slot { return agent.Slot(max(p.links[c].next-p.count, -1)) }

// At yields the agents in a place, the latest first. The loop may move or kill the agent that it has
// been given, but no other in that place.
func (p *Sites) At(c Cell) iter.Seq[agent.Slot] {
	return func(yield func(agent.Slot) bool) {
		for i := p.links[c].next; i >= p.count; {
			next := p.links[i].next
			if !yield(agent.Slot(i - p.count)) {
				return
			}
			i = next
		}
	}
}

// Count returns the number of agents in a place, by visiting them.
func (p *Sites) Count(c Cell) int {
	n := 0
	for range p.At(c) {
		n++
	}
	return n
}

// State saves or restores where everyone is, and their order of arrival.
func (p *Sites) State(a *state.Archive) {
	type arrival struct {
		slot agent.Slot
		cell Cell
	}
	var arrivals []arrival
	for c := range p.count {
		for i := p.links[c].previous; i != c; i = p.links[i].previous {
			arrivals = append(arrivals, arrival{agent.Slot(i - p.count), Cell(c)})
		}
	}
	if state.Slice(a, &arrivals); !a.Restoring() {
		return
	}
	p.clear()
	for _, x := range arrivals {
		if uint(x.slot) >= uint(p.roster.Slots()) || uint32(x.cell) >= uint32(p.count) {
			a.Fail(errDamaged)
			return
		}
		p.Place(x.slot, x.cell)
	}
}

// A MultiGrid is a grid with any number of agents in a cell.
type MultiGrid struct {
	*Grid
	Sites
}

// NewMultiGrid returns an empty grid for a roster's agents.
func NewMultiGrid(roster *agent.Roster, width, height int, edges Edges) (*MultiGrid, error) {
	grid, err := NewGrid(width, height, edges)
	if err != nil {
		return nil, err
	}
	return grid.Multi(roster), nil
}

// Multi returns an empty MultiGrid on g. One for each species lets a hunter find prey without a search.
func (g *Grid) Multi(roster *agent.Roster) *MultiGrid {
	m := &MultiGrid{Grid: g}
	m.bind(roster, g.Cells())
	return m
}

// Around yields the agents in the neighbourhood of a cell, on the terms of At.
func (g *MultiGrid) Around(c Cell, n *Neighborhood) iter.Seq[agent.Slot] {
	return func(yield func(agent.Slot) bool) {
		for near := range n.Of(c) {
			for s := range g.At(near) {
				if !yield(s) {
					return
				}
			}
		}
	}
}
