package recurrent

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/vec"
)

const (
	// tileSize networks are updated together: enough to spread the cost of a call, and few enough
	// for their scratch rows to stay in the first cache.
	tileSize = 64
	// grainGenes is about ten microseconds of thinking, the least that is worth another worker.
	grainGenes = 160_000
)

// wiring joins a stage's ports to sensors and effectors. Every stage has its own of both.
type wiring struct {
	firstSensor, firstEffector int
	scales                     []scale // by action
}

// A scale turns activity in [0, 1] into an action within its port's bounds.
type scale struct{ low, span float32 }

func (n *Networks) wire(stages []sdk.Stage) error {
	for _, stage := range stages {
		w := wiring{firstSensor: n.shape.Sensors, firstEffector: n.shape.Effectors}
		for _, port := range stage.Actions {
			span := port.Max - port.Min
			if !(port.Min > -sdk.Unbounded && port.Max < sdk.Unbounded && span >= 0 && span <= math.MaxFloat32) {
				return fmt.Errorf("the action %q of stage %q needs a finite Min and Max, to scale a logistic effector to; "+
					"bound it in the environment, or use another brain", port.Name, stage.Name)
			}
			for port.Min+span > port.Max {
				span = math.Nextafter32(span, 0)
			}
			w.scales = append(w.scales, slices.Repeat([]scale{{port.Min, span}}, port.Size())...)
		}
		n.shape.Sensors += stage.Observations.Width()
		n.shape.Effectors += len(w.scales)
		n.stages = append(n.stages, w)
	}
	if n.shape.Effectors == 0 {
		return errors.New("the environment has no action for a network to drive; leave the brain out")
	}
	return nil
}

// call is the arguments of the Think in progress, for the workers.
type call struct {
	wiring
	slots                 []agent.Slot
	observations, actions sdk.Rows
}

// Think updates each member's hidden units, and then the stage's effectors:
//
//	e ← m·e + (1−m)·S(Σ w·u)
func (n *Networks) Think(b sdk.Batch, observations, actions sdk.Rows) error {
	if len(b.Slots) == 0 {
		return nil
	}
	first, err := n.network(b.Slots[0])
	if err != nil {
		return err
	}
	n.call = call{n.stages[b.Stage], b.Slots, observations, actions}
	n.workers.Split(len(b.Slots), grainGenes/len(first.genome.genes), n.part)
	return nil
}

func (n *Networks) thinkPart(worker, from, to int) {
	if n.tiles[worker] == nil {
		n.tiles[worker] = n.newTile()
	}
	t := n.tiles[worker]
	for ; from < to; from += tileSize {
		t.load(from, min(from+tileSize, to))
		n.model.Update(t)
		t.act(from)
	}
}

// A Tile is the networks that one worker updates together.
type Tile struct {
	all     *Networks
	stepper vec.Stepper
	picks   []int32
	inputs  vec.Matrix

	// Scratch, with room for tileSize rows.
	gathered, sums, drives, unread vec.Matrix
}

func (n *Networks) newTile() *Tile {
	packed := func(cols int) vec.Matrix {
		return vec.Matrix{Data: vec.Make(tileSize * cols), Rows: tileSize, Cols: cols, Stride: cols}
	}
	outputs := vec.PadOutputs(n.shape.Effectors)
	return &Tile{
		all: n, picks: make([]int32, tileSize),
		gathered: packed(n.shape.inputs()), drives: packed(outputs), unread: packed(outputs),
	}
}

func (t *Tile) load(from, to int) {
	n, c := t.all, &t.all.call
	slots := c.slots[from:to]
	t.picks = t.picks[:len(slots)]
	for k, s := range slots {
		t.picks[k] = int32(s)
	}
	t.drives.Rows, t.unread.Rows = len(slots), len(slots)
	if width := c.observations.Width; width == n.shape.inputs() {
		t.inputs = vec.Matrix{Data: c.observations.Data[from*width : to*width], Rows: len(slots), Cols: width, Stride: width}
		return
	}
	t.inputs = t.gathered.Slice(0, len(slots))
	for k, s := range slots {
		row := t.inputs.Row(k)
		clear(row)
		copy(row[c.firstSensor:], c.observations.Row(from+k))
		copy(row[n.shape.Sensors:], n.effectorsOf(s))
	}
}

func (t *Tile) act(from int) {
	n, c := t.all, &t.all.call
	drives := t.drives.Data[:vec.Pad(len(t.picks)*t.drives.Stride)]
	vec.Logistic(drives, drives)
	keep, gain, scales := n.model.Retention, 1-n.model.Retention, c.scales
	drives, actions, all := drives[c.firstEffector:], c.actions.Data[from*len(scales):], n.effectors[c.firstEffector:]
	for k, s := range t.picks {
		effectors := all[int(s)*n.shape.Effectors:][:len(scales)]
		drive, action := drives[k*t.drives.Stride:][:len(scales)], actions[k*len(scales):][:len(scales)]
		for i, scale := range scales {
			e := float32(keep*effectors[i]) + float32(gain*drive[i])
			effectors[i], action[i] = e, scale.low+float32(scale.span*e)
		}
	}
}

// Len returns the number of networks.
func (t *Tile) Len() int { return len(t.picks) }

// Network returns one of the networks.
func (t *Tile) Network(k int) Network { return t.all.networks[t.picks[k]] }

// Sums returns a row for each network: its hidden units' weighted sums of sensors and hidden units.
func (t *Tile) Sums() vec.Matrix {
	if widest := (len(t.all.bins) - 1) * vec.Block; widest > t.sums.Cols {
		t.sums = vec.NewMatrix(tileSize, widest)
	}
	sums := t.sums.Slice(0, t.Len())
	t.stepper.Drive(sums, t.all.layers, t.picks, t.inputs)
	return sums
}

// Relax sets u ← m·u + (1−m)·S(sum) for every hidden unit.
func (t *Tile) Relax(m float32) { t.stepper.Step(t.unread, t.all.layers, t.picks, t.inputs, m) }

// DriveEffectors writes the effectors' weighted sums of the present activity.
func (t *Tile) DriveEffectors() { t.stepper.Read(t.drives, t.all.layers, t.picks) }

// RelaxAndDrive is Relax and then DriveEffectors, in one pass over the weights.
func (t *Tile) RelaxAndDrive(m float32) { t.stepper.Step(t.drives, t.all.layers, t.picks, t.inputs, m) }
