package foragetorus

import (
	"github.com/biotope/biotope/plugins/environment/internal/forager"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/state"
)

// A World is a torus with its food and its foragers' bodies.
type World struct {
	params  Params
	groups  []sdk.Group
	roster  *agent.Roster
	eyes    *forager.Eyes
	legs    forager.Legs
	views   *views
	pasture pasture
	bodies  *agent.Column[body]
	tallies []tally // by group
}

var (
	_ sdk.Observer             = (*World)(nil)
	_ sdk.Footprinter          = (*World)(nil)
	_ sdk.Advancer             = (*World)(nil)
	_ sdk.Scener               = (*World)(nil)
	_ sdk.Reconfigurer[Params] = (*World)(nil)
	_ state.Keeper             = (*World)(nil)
)

type body struct {
	view       view
	eaten, age int64
	group      agent.Group
	heading    forager.Heading
}

// New builds the torus and sows its food.
func New(s sdk.Setup, p Params) (*World, error) {
	w := &World{
		params: p, groups: s.Groups, roster: s.Roster,
		eyes: forager.NewEyes(p.Params), legs: forager.NewLegs(p.Params), views: newViews(p.Width, p.Height),
		pasture: pasture{cells: make([]uint8, p.Width*p.Height)},
		bodies:  agent.NewColumn[body](s.Roster), tallies: make([]tally, len(s.Groups)),
	}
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
	for _, s := range b.Slots {
		r, body := b.Rand(s), w.bodies.At(s)
		body.group = b.Roster.Group(s)
		w.views.place(body, int32(r.IntN(len(w.pasture.cells))), forager.Heading(r.IntN(forager.Headings)))
	}
	return nil
}

// Footprints implements sdk.Footprinter: an agent reads the cells in view, and may eat from its own.
func (w *World) Footprints(b sdk.Batch, reads, writes []int32) error {
	bodies := w.bodies
	for i, s := range b.Slots {
		seen := &bodies.At(s).view
		*(*view)(reads[i*forager.Fields:]), writes[i] = *seen, seen[here]
	}
	return nil
}

// Observe implements sdk.Observer.
func (w *World) Observe(b sdk.Batch, observations sdk.Rows) error {
	cells := w.pasture.cells
	for i, s := range b.Slots {
		seen := &w.bodies.At(s).view
		w.eyes.Look((*forager.Sensors)(observations.Row(i)), b.Key.With(uint64(b.Roster.ID(s))),
			cells[seen[0]], cells[seen[1]], cells[seen[2]], cells[seen[here]])
	}
	return nil
}

// Act has each agent eat, turn and step, in that order.
func (w *World) Act(b sdk.Batch, actions sdk.Rows) error {
	cells, bite := w.pasture.cells, int64(w.params.Bite)
	for i, s := range b.Slots {
		body, action := w.bodies.At(s), (*forager.Actions)(actions.Row(i))
		cell, tally := body.view[here], &w.tallies[body.group]

		meal := least(int64(cells[cell]), bite*int64(w.legs.Eats(action)))
		cells[cell] -= uint8(meal)
		body.eaten += meal
		body.age++
		tally.food += meal

		heading, moves := body.heading.Turned(w.legs.Turn(action)), w.legs.Moves(action)
		tally.moves += int64(moves)
		w.views.place(body, cell+int32(moves)*w.views.from(cell, heading)[ahead], heading)
	}
	return nil
}

// Advance books the step's meals as debt, and has them grow back when it is time.
func (w *World) Advance(t sdk.Tick) error {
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
	a.Keep(&w.pasture, w.bodies)
	state.Fixed(a, w.tallies)
}

func (w *World) position(s agent.Slot) (x, y float64) {
	cell := int(w.bodies.At(s).view[here])
	return float64(cell % w.params.Width), float64(cell / w.params.Width)
}
