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
	// grainGenes is about ten microseconds of thinking, the least that is worth another worker.
	grainGenes = 200_000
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
	n.call.foresee = b.Step%2 == 0 && first.genome.users == 1 && n.lesions == nil
	n.call.wiring, n.call.slots, n.call.actions = &n.stages[b.Stage], b.Slots, actions
	n.workers.Split(len(b.Slots), grainGenes/len(first.genome.genes), n.part)
	return nil
}

func (n *Networks) thinkPart(worker, from, to int) {
	if n.tiles[worker] == nil {
		n.tiles[worker] = &Tile{all: n, stepper: vec.NewStepper(n.layout)}
	}
	t := n.tiles[worker]
	for ; from < to; from += tileSize {
		t.load(from, min(from+tileSize, to))
		n.model.Update(t)
		t.unload(from)
	}
}

// A Tile is the networks that one worker updates together.
type Tile struct {
	all     *Networks
	stepper *vec.Stepper
	slots   []agent.Slot
	outputs vec.Matrix

	// For a stage whose rows are not all of a network's inputs, or all of its outputs.
	ownInputs, ownOutputs sdk.Rows
}

func (t *Tile) load(from, to int) {
	n, c := t.all, &t.all.call
	t.slots, t.stepper.Foresee = c.slots[from:to], c.foresee
	vec.Pick(t.stepper, n.layers, t.slots)
	t.outputs = matrix(c.actions, from, to, n.layout.Outputs(), &t.ownOutputs)
	if c.bits != nil {
		t.stepper.FeedBits(c.bits[from:to])
		return
	}
	inputs := matrix(c.observations, from, to, n.shape.inputs(), &t.ownInputs)
	if c.observations.Width != inputs.Cols {
		for k, s := range t.slots {
			row := inputs.Row(k)
			clear(row)
			copy(row[c.firstSensor:], c.observations.Row(from+k))
			copy(row[n.shape.Sensors:], n.effectorsOf(s))
		}
	}
	t.stepper.Feed(inputs)
}

// matrix returns some of a batch's rows if they are of a width, and otherwise as many spare ones that are.
func matrix(batch sdk.Rows, from, to, width int, spare *sdk.Rows) vec.Matrix {
	data := batch.Data[from*batch.Width : to*batch.Width]
	if batch.Width != width {
		spare.Resize(to-from, width)
		data = spare.Data
	}
	return vec.Matrix{Data: data, Rows: to - from, Cols: width, Stride: width}
}

func (t *Tile) unload(from int) {
	if c := &t.all.call; c.actions.Width != t.outputs.Cols {
		for k := range t.slots {
			copy(c.actions.Row(from+k), t.outputs.Row(k)[c.firstEffector:])
		}
	}
}

// Len returns the number of networks.
func (t *Tile) Len() int { return len(t.slots) }

// Network returns one of the networks.
func (t *Tile) Network(k int) Network { return t.all.networks[t.slots[k]] }

// Drive writes each network's Sums: its hidden units' weighted sums of hidden units and sensors.
func (t *Tile) Drive() { t.stepper.Drive() }

// Relax sets u ← m·u + (1−m)·S(sum) for every hidden unit.
func (t *Tile) Relax(m float32) { t.stepper.Relax(m) }

// Act updates the effectors from the present activity, and scales them to actions.
func (t *Tile) Act() { t.stepper.Read(t.outputs, t.all.call.effectors) }

// Step is Relax, Hold and Act, which without lesions take one pass over the weights.
func (t *Tile) Step(m float32) {
	if t.all.lesions == nil {
		t.stepper.Step(t.outputs, t.all.call.effectors, m)
		return
	}
	t.Relax(m)
	t.Hold()
	t.Act()
}
