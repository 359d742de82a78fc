package foragetorus

import (
	"github.com/biotope/biotope/plugins/environment/internal/forager"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/space"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/work"
)

// A World is a torus with its food and its foragers' bodies.
type World struct {
	params  Params
	groups  []sdk.Group
	roster  *agent.Roster
	eyes    *forager.Eyes
	legs    *forager.Legs
	grid    *space.Grid
	pasture pasture
	step    int64   // the last that has ended
	bodies  []body  // by slot; the hot loops index a slice faster than an agent.Column
	tallies []tally // by group

	workers    *work.Pool
	turn       turn
	look, walk func(worker, from, to int)
}

var (
	_ sdk.BitObserver          = (*World)(nil)
	_ sdk.Footprinter          = (*World)(nil)
	_ sdk.Advancer             = (*World)(nil)
	_ sdk.Scener               = (*World)(nil)
	_ sdk.Reconfigurer[Params] = (*World)(nil)
	_ state.Keeper             = (*World)(nil)
)

// A view is the cells that an agent senses, in the order of its fields.
type view = [forager.Fields]int32

// here is the field of an agent's own cell.
const here = 3

type body struct {
	view        view
	key         rng.Key
	eaten, born int64
	group       agent.Group
	heading     space.Heading
}

// New builds the torus and sows its food.
func New(s sdk.Setup, p Params) (*World, error) {
	grid, err := space.NewGrid(p.Width, p.Height, space.Torus)
	if err != nil {
		return nil, err
	}
	w := &World{
		params: p, groups: s.Groups, roster: s.Roster,
		eyes: forager.NewEyes(p.Params), legs: forager.NewLegs(p.Params), grid: grid,
		pasture: pasture{cells: space.NewLayer[uint8](grid)},
		tallies: make([]tally, len(s.Groups)),
	}
	w.workers, w.look, w.walk = s.Workers, w.lookPart, w.walkPart
	w.pasture.sow(s.Key.Stream(), p.Density)
	return w, nil
}

// Stages implements sdk.Environment.
func (w *World) Stages() []sdk.Stage {
	observations, actions := w.params.Ports()
	return []sdk.Stage{{
		Name: "forage", Observations: observations, Actions: actions,
		Help:   "Each agent senses the three cells ahead and its own, and then may eat, turn and step, in that order.",
		Places: len(w.pasture.cells), Reads: forager.Fields, Writes: 1,
	}}
}

// Enter gives each newcomer a random cell and heading.
func (w *World) Enter(b sdk.Batch) error {
	w.bodies = append(w.bodies, make([]body, b.Roster.Slots()-len(w.bodies))...)
	for _, s := range b.Slots {
		r := b.Rand(s)
		w.bodies[s] = body{key: rng.Key(r.Uint64()), born: w.step, group: b.Roster.Group(s)}
		w.bodies[s].view[here], w.bodies[s].heading = int32(w.grid.RandomCell(&r)), space.Heading(r.IntN(space.Headings))
	}
	w.lookAround(b.Slots)
	return nil
}

// lookAround completes the views of bodies that have been given a cell and a heading.
func (w *World) lookAround(slots []agent.Slot) {
	bodies, grid := w.bodies, w.grid
	for _, s := range slots {
		b := &bodies[s]
		left, ahead, right := grid.Ahead(space.Cell(b.view[here]), b.heading)
		b.view[0], b.view[1], b.view[2] = int32(left), int32(ahead), int32(right)
	}
}

// Advance books the step's meals as debt, and has them grow back when it is time.
func (w *World) Advance(t sdk.Tick) error {
	w.step = t.Step
	for g := range w.tallies {
		w.pasture.debt += w.tallies[g].food
		w.tallies[g].close(1 - 1/w.params.Window)
	}
	if t.Step%w.params.RegrowEvery == 0 {
		w.pasture.regrow(t.Key.Stream())
	}
	return nil
}

// Reconfigure implements sdk.Reconfigurer.
func (w *World) Reconfigure(t sdk.Tick, p Params) error {
	if p.Density != w.params.Density {
		w.pasture.restock(t.Key.Stream(), p.Density)
	}
	w.params = p
	return nil
}

// State implements state.Keeper.
func (w *World) State(a *state.Archive) {
	a.Keep(&w.pasture)
	state.Value(a, &w.step)
	state.Slice(a, &w.bodies)
	state.Fixed(a, w.tallies)
}

// Scene pictures the food, and each group's agents with their headings.
func (w *World) Scene() ([]figure.Panel, error) {
	heading := func(s agent.Slot) space.Vec {
		dx, dy := w.bodies[s].heading.Delta()
		return space.Vec{X: float64(dx), Y: float64(dy)}
	}
	series := make([]figure.Series, len(w.groups))
	for g, group := range w.groups {
		series[g] = space.Marks(w.roster, group.Name, agent.Group(g), w.locate, heading)
		series[g].Color = figure.Color(g + 2) // the first is the hue of the food
	}
	return w.grid.Scene(space.PaintLayer(w.grid, "food", 0, forager.MaxFood, w.pasture.cells), series...), nil
}

func (w *World) locate(s agent.Slot) (space.Vec, bool) {
	return w.grid.Point(space.Cell(w.bodies[s].view[here]))
}
