package recurrent

import (
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/vec"
)

// A Tile is the networks that one worker updates together.
type Tile struct {
	all     *Networks
	stepper *vec.Stepper
	slots   []agent.Slot
	outputs vec.Matrix

	// For members that are taken in the order of their slots.
	delivery              delivery
	observations, actions sdk.Rows

	// For a stage whose rows are not all of a network's inputs, or all of its outputs.
	allInputs, allOutputs sdk.Rows
}

func (n *Networks) tile(worker int) *Tile {
	if n.tiles[worker] == nil {
		n.tiles[worker] = &Tile{all: n, stepper: vec.NewStepper(n.layout)}
	}
	return n.tiles[worker]
}

func (t *Tile) pick(slots []agent.Slot) {
	t.slots, t.stepper.Foresee = slots, t.all.call.foresee
	vec.Pick(t.stepper, t.all.layers, slots)
}

// feed gives the networks a stage's observations, among their other inputs.
func (t *Tile) feed(observations sdk.Rows) {
	n := t.all
	inputs := t.widen(observations, n.shape.inputs(), &t.allInputs)
	if inputs.Cols != observations.Width {
		for k, s := range t.slots {
			row := inputs.Row(k)
			clear(row)
			copy(row[n.call.firstSensor:], observations.Row(k))
			copy(row[n.shape.Sensors:], n.effectorsOf(s))
		}
	}
	t.stepper.Feed(inputs)
}

// update moves the networks on, and writes a stage's actions from among their outputs.
func (t *Tile) update(actions sdk.Rows) {
	n := t.all
	t.outputs = t.widen(actions, n.layout.Outputs(), &t.allOutputs)
	if n.model.Update(t); t.outputs.Cols != actions.Width {
		for k := range t.slots {
			copy(actions.Row(k), t.outputs.Row(k)[n.call.firstEffector:])
		}
	}
}

// widen returns a row for each network: the given ones if they are of a width, and otherwise spare ones that are.
func (t *Tile) widen(rows sdk.Rows, width int, spare *sdk.Rows) vec.Matrix {
	if rows.Width != width {
		spare.Resize(t.Len(), width)
		rows = *spare
	}
	return vec.Matrix{Data: rows.Data, Rows: t.Len(), Cols: width, Stride: width}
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
