package space

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/state"
)

var errDamaged = errors.New("a saved space is damaged, or has another size than the scenario's")

// A SingleGrid is a grid with at most one agent in a cell.
type SingleGrid struct {
	*Grid
	roster  *agent.Roster
	cells   []Cell  // by slot
	holders []int32 // by cell: a slot, or the complement of the cell's index in empty
	empty   []Cell
	held    []cellSet // by group plus 1, and so for agent.All first; nil until a member is placed
}

// NewSingleGrid returns an empty grid for a roster's agents.
func NewSingleGrid(roster *agent.Roster, width, height int, edges Edges) (*SingleGrid, error) {
	grid, err := NewGrid(width, height, edges)
	if err != nil {
		return nil, err
	}
	n := grid.Cells()
	g := &SingleGrid{Grid: grid, roster: roster, holders: make([]int32, n), empty: make([]Cell, n), held: []cellSet{newCellSet(grid)}}
	for c := range n {
		g.holders[c], g.empty[c] = ^int32(c), Cell(c)
	}
	roster.OnDeath(g.Remove)
	return g, nil
}

// extend makes a list by slot as long as the roster, with blank in the new places.
func extend[T any](list []T, length int, blank T) []T {
	n := len(list)
	list = slices.Grow(list, length-n)[:length]
	for i := n; i < length; i++ {
		list[i] = blank
	}
	return list
}

// Where returns an agent's cell, or Nowhere.
func (g *SingleGrid) Where(s agent.Slot) Cell {
	if uint(s) >= uint(len(g.cells)) {
		return Nowhere
	}
	return g.cells[s]
}

// At returns the agent in a cell, or agent.None.
func (g *SingleGrid) At(c Cell) agent.Slot { return agent.Slot(max(g.holders[c], -1)) }

// Vacancies returns the number of empty cells.
func (g *SingleGrid) Vacancies() int { return len(g.empty) }

// RandomEmpty returns any empty cell, with equal chances and in constant time, or Nowhere if there is none.
func (g *SingleGrid) RandomEmpty(r *rng.Stream) Cell {
	if len(g.empty) == 0 {
		return Nowhere
	}
	return g.empty[r.IntN(len(g.empty))]
}

// Place puts a living agent in a cell, from wherever it was. If the cell is taken or Nowhere, it does
// nothing and returns false.
func (g *SingleGrid) Place(s agent.Slot, c Cell) bool {
	if c == Nowhere || g.holders[c] >= 0 {
		return false
	}
	if int(s) >= len(g.cells) {
		g.cells = extend(g.cells, g.roster.Slots(), Nowhere)
	}
	// The cell's place in the list of empty ones goes to the cell just left, or else to the last in the list.
	heir, i := g.cells[s], ^g.holders[c]
	if heir == Nowhere {
		last := len(g.empty) - 1
		heir = g.empty[last]
		g.empty[i] = heir
		g.empty = g.empty[:last]
	} else {
		g.empty[i] = heir
		g.flip(s, heir)
	}
	g.holders[heir] = ^i
	g.holders[c], g.cells[s] = int32(s), c
	g.flip(s, c)
	return true
}

// flip notes in held that an agent has entered or left a cell.
func (g *SingleGrid) flip(s agent.Slot, c Cell) {
	i := int(g.roster.Group(s)) + 1
	if i >= len(g.held) {
		g.held = extend(g.held, i+1, nil)
	}
	if g.held[i] == nil {
		g.held[i] = newCellSet(g.Grid)
	}
	g.held[0].flip(c)
	g.held[i].flip(c)
}

// Scatter puts each agent in a random empty cell. It is an error if there are too few.
func (g *SingleGrid) Scatter(slots []agent.Slot, key rng.Key) error {
	for _, s := range slots {
		r := key.With(uint64(g.roster.ID(s))).With(0).Stream()
		if !g.Place(s, g.RandomEmpty(&r)) {
			return fmt.Errorf("%d agents do not fit on a grid of %d by %d with one to a cell; widen it, or lower the count",
				g.roster.Count(agent.All), g.width, g.height)
		}
	}
	return nil
}

// Remove takes an agent off the grid, if it is on it.
func (g *SingleGrid) Remove(s agent.Slot) {
	if c := g.Where(s); c != Nowhere {
		g.holders[c], g.cells[s] = ^int32(len(g.empty)), Nowhere
		g.flip(s, c)
		g.empty = append(g.empty, c)
	}
}

// Around yields the agents in the neighbourhood of a cell.
func (g *SingleGrid) Around(c Cell, n *Neighborhood) iter.Seq[agent.Slot] {
	return func(yield func(agent.Slot) bool) {
		for near := range n.Of(c) {
			if s := g.holders[near]; s >= 0 && !yield(agent.Slot(s)) {
				return
			}
		}
	}
}

// CountAround returns how many agents of a group, or of agent.All, are in the neighbourhood of a cell.
// It is several times as fast as a loop over Around, as it counts a row of cells at once.
func (g *SingleGrid) CountAround(c Cell, n *Neighborhood, group agent.Group) int {
	if int(group)+1 >= len(g.held) {
		return 0
	}
	return g.held[int(group)+1].count(c, n.stripsAt(c))
}

// State saves or restores where everyone is.
func (g *SingleGrid) State(a *state.Archive) {
	state.Slice(a, &g.cells)
	state.Slice(a, &g.empty)
	if a.Restoring() && !g.reindex() {
		a.Fail(errDamaged)
	}
}

// reindex rebuilds what is kept by cell, and reports whether every cell is accounted for once.
func (g *SingleGrid) reindex() bool {
	seen, count := make([]bool, g.Cells()), 0
	claim := func(c Cell, holder int32) bool {
		if c < 0 || int(c) >= len(seen) || seen[c] {
			return false
		}
		seen[c], g.holders[c] = true, holder
		count++
		return true
	}
	for _, set := range g.held {
		clear(set)
	}
	for i, c := range g.empty {
		if !claim(c, ^int32(i)) {
			return false
		}
	}
	for s, c := range g.cells {
		if c == Nowhere {
			continue
		}
		if s >= g.roster.Slots() || !claim(c, int32(s)) {
			return false
		}
		g.flip(agent.Slot(s), c)
	}
	return count == len(seen)
}
