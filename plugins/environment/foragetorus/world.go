package foragetorus

import (
	"github.com/biotope/biotope/plugins/environment/internal/forager"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/space"
	"github.com/biotope/biotope/sdk/state"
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

// Footprints implements sdk.Footprinter: an agent reads the cells in view, and may eat from its own.
func (w *World) Footprints(b sdk.Batch, reads, writes []int32) error {
	bodies, writes := w.bodies, writes[:len(b.Slots)]
	for i, s := range b.Slots {
		seen := &bodies[s].view
		*(*view)(reads) = *seen
		reads, writes[i] = reads[forager.Fields:], seen[here]
	}
	return nil
}

// Observe implements sdk.Observer.
func (w *World) Observe(b sdk.Batch, rows sdk.Rows) error { return w.eyes.Observe(w, b, rows) }

// ObserveBits implements sdk.BitObserver.
func (w *World) ObserveBits(b sdk.Batch, bits []uint64) error {
	glances := w.eyes.Open(len(b.Slots))
	w.look(b.Key, b.Slots, glances)
	w.eyes.Show(bits)
	return nil
}

func (w *World) look(key rng.Key, slots []agent.Slot, glances []forager.Glance) {
	bodies, cells, glances := w.bodies, w.pasture.cells, glances[:len(slots)]
	for i, s := range slots {
		body, g := &bodies[s], &glances[i]
		g.Random = forager.Random(key, body.key)
		g.Food[0] = cells[body.view[0]]
		g.Food[1] = cells[body.view[1]]
		g.Food[2] = cells[body.view[2]]
		g.Food[here] = cells[body.view[here]]
	}
}

// Act has each agent eat, turn and step, in that order.
func (w *World) Act(b sdk.Batch, actions sdk.Rows) error {
	deeds := w.legs.Decide(actions, len(b.Slots))
	w.eat(b.Slots, deeds)
	w.count(b.Slots, deeds)
	w.walk(b.Slots, deeds)
	return nil
}

// eat notes in each deed how much was eaten. Like the other passes it is short, so that the CPU works on many agents at once.
func (w *World) eat(slots []agent.Slot, deeds []forager.Deed) {
	bodies, cells, bite := w.bodies, w.pasture.cells, uint8(w.params.Bite)
	deeds = deeds[:len(slots)]
	for i, s := range slots {
		body := &bodies[s]
		food := &cells[body.view[here]]
		meal := uint8(min(uint32(*food), uint32(bite&-deeds[i].Eats)))
		*food -= meal
		body.eaten += int64(meal)
		deeds[i].Eats = meal
	}
}

func (w *World) count(slots []agent.Slot, deeds []forager.Deed) {
	if len(w.tallies) > 1 {
		for i, s := range slots {
			t := &w.tallies[w.bodies[s].group]
			t.food, t.moves = t.food+int64(deeds[i].Eats), t.moves+int64(deeds[i].Moves)
		}
		return
	}
	t := w.tallies[0]
	for _, d := range deeds {
		t.food, t.moves = t.food+int64(d.Eats), t.moves+int64(d.Moves)
	}
	w.tallies[0] = t
}

func (w *World) walk(slots []agent.Slot, deeds []forager.Deed) {
	bodies, grid := w.bodies, w.grid
	for i, d := range deeds[:len(slots)] {
		b := &bodies[slots[i]]
		// After a turn, the cell ahead is one of the three in view: 1 − Turn, which is here − 2 − Turn.
		at, heading := b.view[(here-d.Moves*uint8(2+d.Turn))%forager.Fields], (b.heading+d.Turn)%space.Headings
		left, ahead, right := grid.Ahead(space.Cell(at), heading)
		b.view[0], b.view[1], b.view[2], b.view[here], b.heading = int32(left), int32(ahead), int32(right), at, heading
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
