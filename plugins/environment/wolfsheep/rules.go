package wolfsheep

import (
	"errors"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/space"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/vec"
)

// A Pasture is grass, sheep and wolves on a grid.
type Pasture struct {
	Params
	roster           *agent.Roster
	grid             *space.Grid
	countdown        space.Layer[uint16] // steps until a cell's grass is grown
	animals          *agent.Column[animal]
	sheep, wolves    herd
	tally, lastTally tally
}

type animal struct {
	energy float64
	cell   space.Cell
	_      int32 // in place of padding, whose bytes a checkpoint would hold
}

// A herd is the animals of one species.
type herd struct {
	*Species
	group  agent.Group
	thinks bool
	byCell *space.MultiGrid // nil if nobody ever looks for them
}

// A tally is what the sheep did in one step.
type tally struct{ moves, meals int }

// New returns a pasture with half of its grass grown, and no animals.
func New(s sdk.Setup, p Params) (*Pasture, error) {
	sheep, hasSheep := s.Group("sheep")
	wolves, hasWolves := s.Group("wolves")
	if !hasSheep || !hasWolves || len(s.Groups) != 2 {
		return nil, errors.New("the groups must be [agents.sheep] and [agents.wolves]; either may have count = 0")
	}
	grid, err := space.NewGrid(p.Width, p.Height, p.Edges)
	if err != nil {
		return nil, err
	}
	w := &Pasture{Params: p, roster: s.Roster, grid: grid, countdown: space.NewLayer[uint16](grid), animals: agent.NewColumn[animal](s.Roster)}
	w.sheep = herd{&w.Sheep, sheep, s.Groups[sheep].HasBrain, grid.Multi(s.Roster)}
	w.wolves = herd{&w.Wolves, wolves, s.Groups[wolves].HasBrain, nil}
	if w.sheep.thinks || w.wolves.thinks {
		w.wolves.byCell = grid.Multi(s.Roster)
	}
	r := s.Key.Stream()
	for c := range w.countdown {
		w.countdown[c] = uint16(r.IntN(2) * (1 + r.IntN(p.Regrowth)))
	}
	return w, nil
}

// Stages has the sheep act, and then the wolves.
func (w *Pasture) Stages() []sdk.Stage {
	return []sdk.Stage{
		w.sheep.stage("graze", "Each sheep moves, eats any grown grass, and then starves or may give birth."),
		w.wolves.stage("hunt", "Each wolf moves, eats a sheep if there is one, and then starves or may give birth."),
	}
}

// Enter starts animals in random cells, with energy between 1 and two meals.
func (w *Pasture) Enter(b sdk.Batch) error {
	for _, s := range b.All() {
		h, r := &w.wolves, b.Rand(s)
		if b.Roster.Group(s) == w.sheep.group {
			h = &w.sheep
		}
		me := animal{energy: r.Uniform(1, 2*h.Food), cell: w.grid.RandomCell(&r)}
		*w.animals.At(s) = me
		h.index(s, me.cell)
	}
	return nil
}

func (h *herd) index(s agent.Slot, c space.Cell) {
	if h.byCell != nil {
		h.byCell.Place(s, c)
	}
}

// Act gives each animal its turn: it moves, eats, and then starves or may give birth.
func (w *Pasture) Act(b sdk.Batch, actions sdk.Rows) error {
	h := [...]*herd{&w.sheep, &w.wolves}[b.Stage]
	for row, s := range b.Fetching(w.fetcher(b, h)) {
		r := b.Rand(s)
		me, heading, meals := w.animals.At(s), r.IntN(space.Headings), 0
		if h.thinks {
			heading = vec.ArgMax(actions.Row(row))
		}
		if me.cell = w.grid.Step(me.cell, space.Heading(heading)); h == &w.sheep {
			meals = w.graze(me.cell)
		} else if prey := w.sheep.byCell.Latest(me.cell); prey != agent.None {
			b.Roster.Kill(prey)
			meals = 1
		}
		if me.energy += float64(float64(meals)*h.Food) - 1; me.energy < h.Starvation {
			b.Roster.Kill(s)
			continue
		}
		if h.index(s, me.cell); r.Chance(h.Birth) {
			child := b.Roster.Spawn(s)
			me.energy /= 2
			*w.animals.At(child) = *me
			h.index(child, me.cell)
		}
	}
	return nil
}

// graze eats a cell's grass if it is grown, and returns the number of meals: 1 or 0.
func (w *Pasture) graze(c space.Cell) int {
	meals := 0
	if w.countdown[c] == 0 {
		meals = 1
	}
	w.countdown[c] += uint16(meals * w.Regrowth)
	w.tally.moves++
	w.tally.meals += meals
	return meals
}

// Advance lets the grass grow.
func (w *Pasture) Advance(sdk.Tick) error {
	space.CountDown(w.countdown)
	w.lastTally, w.tally = w.tally, tally{}
	return nil
}

// State lists what a checkpoint holds.
func (w *Pasture) State(a *state.Archive) {
	state.Value(a, &w.lastTally)
	if a.Keep(w.countdown, w.animals, w.sheep.byCell); w.wolves.byCell != nil {
		a.Keep(w.wolves.byCell)
	}
}
