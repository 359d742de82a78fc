package foragetorus

import (
	"github.com/biotope/biotope/plugins/environment/internal/forager"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/space"
)

// grain is the fewest agents that are worth another worker. The bodies of fewer are in this one's cache.
const grain = 4096

// A turn is the batch at hand, for the workers. It is taken in several short passes, each of
// which keeps its values in registers and lets the CPU work on many agents at once.
type turn struct {
	key     rng.Key
	slots   []agent.Slot
	glances []forager.Glance
	bits    []uint64
	deeds   []forager.Deed
}

// Footprints implements sdk.Footprinter: an agent reads the cells in view, and may eat from its own.
func (w *World) Footprints(b sdk.Batch, reads, writes []int32) error {
	bodies, writes := w.bodies, writes[:len(b.Slots)]
	for i, s := range b.Slots {
		seen := &bodies[s].view
		*(*view)(reads[i*forager.Fields : (i+1)*forager.Fields]) = *seen
		writes[i] = seen[here]
	}
	return nil
}

// Observe implements sdk.Observer.
func (w *World) Observe(b sdk.Batch, rows sdk.Rows) error { return w.eyes.Observe(w, b, rows) }

// ObserveBits implements sdk.BitObserver.
func (w *World) ObserveBits(b sdk.Batch, bits []uint64) error {
	t := &w.turn
	t.key, t.slots, t.glances, t.bits = b.Key, b.Slots, w.eyes.Open(len(b.Slots)), bits
	w.workers.Split(len(b.Slots), grain, w.look)
	return nil
}

func (w *World) lookPart(_, from, to int) {
	t := &w.turn
	bodies, cells, key, slots := w.bodies, w.pasture.cells, t.key, t.slots[from:to]
	glances := t.glances[from:][:len(slots)]
	for i, s := range slots {
		body, g := &bodies[s], &glances[i]
		g.Random = forager.Random(key, body.key)
		g.Food[0] = cells[body.view[0]]
		g.Food[1] = cells[body.view[1]]
		g.Food[2] = cells[body.view[2]]
		g.Food[here] = cells[body.view[here]]
	}
	w.eyes.Show(t.bits[from:to], t.glances[from:to])
}

// Act has each agent eat, turn and step, in that order. Only eating depends on who came before.
func (w *World) Act(b sdk.Batch, actions sdk.Rows) error {
	t := &w.turn
	t.slots, t.deeds = b.Slots, w.legs.Decide(actions, len(b.Slots))
	w.eat(t.slots, t.deeds)
	w.count(t.slots, t.deeds)
	w.workers.Split(len(b.Slots), grain, w.walk)
	return nil
}

// eat leaves in each deed how much was eaten.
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

// count adds the meals and the moves to the tallies.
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

func (w *World) walkPart(_, from, to int) {
	bodies, grid, slots := w.bodies, w.grid, w.turn.slots[from:to]
	for i, d := range w.turn.deeds[from:][:len(slots)] {
		b := &bodies[slots[i]]
		// After a turn, the cell ahead is one of the three in view: 1 − Turn, which is here − 2 − Turn.
		at, heading := b.view[(here-d.Moves*uint8(2+d.Turn))%forager.Fields], (b.heading+d.Turn)%space.Headings
		left, ahead, right := grid.Ahead(space.Cell(at), heading)
		b.view[0], b.view[1], b.view[2], b.view[here], b.heading = int32(left), int32(ahead), int32(right), at, heading
	}
}
