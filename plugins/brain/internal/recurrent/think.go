package recurrent

import (
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/vec"
)

const (
	// tileSize networks are updated together: enough to pay for the calls, and few enough for their
	// state to stay in the cache between one pass and the next.
	tileSize = 256
	// grainGenes is about 25 microseconds of thinking. Less is not worth another worker, whose core may share no cache.
	grainGenes = 600_000
	// Sorting a batch by slot pays if it has so many members and one in so many slots, in a group of two grains.
	sortedFrom = 32
)

// call is the arguments of the Think in progress, for the workers.
type call struct {
	*wiring
	slots                 []agent.Slot
	observations, actions sdk.Rows
	bits                  []uint64 // in place of the observations, if not nil
	foresee               bool
}

// Think updates each member's hidden units, and then the stage's effectors:
//
//	e ← m·e + (1−m)·S(Σ w·u)
func (n *Networks) Think(b sdk.Batch, observations, actions sdk.Rows) error {
	n.call.observations, n.call.bits = observations, nil
	return n.think(&b, actions)
}

// TakesBits reports whether a stage's observations are all of a network's inputs, and few.
func (n *Networks) TakesBits(stage int) bool {
	return n.stages[stage].sensors == n.shape.inputs() && n.shape.inputs() <= vec.MostBits
}

// ThinkBits implements sdk.BitThinker.
func (n *Networks) ThinkBits(b sdk.Batch, bits []uint64, actions sdk.Rows) error {
	n.call.bits = bits
	return n.think(&b, actions)
}

func (n *Networks) think(b *sdk.Batch, actions sdk.Rows) error {
	if len(b.Slots) == 0 {
		return nil
	}
	first, err := n.network(b.Slots[0])
	if err != nil {
		return err
	}
	// Trials share one genome, which stays in the cache, and a lesion would spoil what was foreseen.
	c, shared, grain := &n.call, first.genome.users > 1, grainGenes/len(first.genome.genes)
	c.wiring, c.slots, c.actions = &n.stages[b.Stage], b.Slots, actions
	c.foresee = b.Step%2 == 0 && !shared && n.lesions == nil
	if shared || len(n.networks) < 2*grain || len(b.Slots) < max(sortedFrom, len(n.networks)/sortedFrom) {
		n.workers.Split(len(b.Slots), grain, n.byRow)
		return nil
	}
	// In the order of slots, memory is read in order, and each worker keeps to the same networks.
	n.mail.post(b.Slots, c.bits, len(n.networks))
	n.actions.Resize(len(n.networks), actions.Width)
	n.workers.Split(len(n.networks), grain, n.bySlot)
	gather(actions, n.actions, b.Slots)
	return nil
}

// thinkRows takes some of the batch's rows.
func (n *Networks) thinkRows(worker, from, to int) {
	c, t := &n.call, n.tile(worker)
	for ; from < to; from += tileSize {
		end := min(from+tileSize, to)
		if t.pick(c.slots[from:end]); c.bits != nil {
			t.stepper.FeedBits(c.bits[from:end])
		} else {
			t.feed(c.observations.Slice(from, end))
		}
		t.update(c.actions.Slice(from, end))
	}
}

// thinkSlots takes the members of the batch that have some slots.
func (n *Networks) thinkSlots(worker, from, to int) {
	c, t := &n.call, n.tile(worker)
	for ; from < to; from += tileSize {
		slots, words := n.mail.collect(&t.delivery, from, min(from+tileSize, to))
		if t.pick(slots); c.bits != nil {
			t.stepper.FeedBits(words)
		} else {
			t.observations.Resize(len(slots), c.observations.Width)
			gather(t.observations, c.observations, words)
			t.feed(t.observations)
		}
		t.actions.Resize(len(slots), c.actions.Width)
		t.update(t.actions)
		scatter(n.actions, t.actions, slots)
	}
}
