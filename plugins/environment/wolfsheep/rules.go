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
	grid             *space.Grid
	countdown        space.Layer[uint16] // steps until a cell's grass is grown
	energy           *agent.Column[float64]
	sheep, wolves    herd
	tally, lastTally tally
}

// A tally is what the sheep did in one step.
type tally struct{ moves, meals int }

// A herd is the animals of one species.
type herd struct {
	*space.MultiGrid
	*Species
	group  agent.Group
	thinks bool
}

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
	w := &Pasture{Params: p, grid: grid, countdown: space.NewLayer[uint16](grid), energy: agent.NewColumn[float64](s.Roster)}
	w.sheep = herd{grid.Multi(s.Roster), &w.Sheep, sheep, s.Groups[sheep].HasBrain}
	w.wolves = herd{grid.Multi(s.Roster), &w.Wolves, wolves, s.Groups[wolves].HasBrain}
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
		h, r := w.herd(b.Roster.Group(s)), b.Rand(s)
		h.Place(s, w.grid.RandomCell(&r))
		*w.energy.At(s) = r.Uniform(1, 2*h.Food)
	}
	return nil
}

func (w *Pasture) herd(g agent.Group) *herd {
	if g == w.sheep.group {
		return &w.sheep
	}
	return &w.wolves
}

// Act gives each animal its turn: it moves, eats, and then starves or may give birth.
func (w *Pasture) Act(b sdk.Batch, actions sdk.Rows) error {
	h := [...]*herd{&w.sheep, &w.wolves}[b.Stage]
	for row, s := range b.All() {
		r := b.Rand(s)
		heading := space.Heading(r.IntN(space.Headings))
		if h.thinks {
			heading = space.Heading(vec.ArgMax(actions.Row(row)))
		}
		c, meals := w.grid.Step(h.Where(s), heading), 0
		if h == &w.sheep {
			meals = w.graze(c)
		} else if prey := w.sheep.Latest(c); prey != agent.None {
			b.Roster.Kill(prey)
			meals = 1
		}
		energy := w.energy.At(s)
		if *energy += float64(float64(meals)*h.Food) - 1; *energy < h.Starvation {
			b.Roster.Kill(s)
		} else if h.Place(s, c); r.Chance(h.Birth) {
			child := b.Roster.Spawn(s)
			*energy /= 2
			*w.energy.At(child) = *energy
			h.Place(child, c)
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
	for c, left := range w.countdown {
		w.countdown[c] = max(left, 1) - 1
	}
	w.lastTally, w.tally = w.tally, tally{}
	return nil
}

// State lists what a checkpoint holds.
func (w *Pasture) State(a *state.Archive) {
	a.Keep(w.countdown, w.energy, w.sheep, w.wolves)
	state.Value(a, &w.lastTally)
}
