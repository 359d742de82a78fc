package recurrent

import (
	"unsafe"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/vec"
)

const (
	// tileSize networks are updated together: enough for the kernel to choose those that are still
	// in the cache, and few enough for their scratch rows to stay there.
	tileSize = 256
	// grainGenes is about ten microseconds of thinking, the least that is worth another worker.
	grainGenes = 160_000
)

// effectorGroup is the multiple that vec.PadOutputs rounds to. A group is copied in one instruction.
const effectorGroup = 4

type group [effectorGroup]float32

func groups(values []float32) []group {
	return unsafe.Slice((*group)(unsafe.Pointer(&values[0])), len(values)/effectorGroup)
}

// gather copies the first group of each picked row into a tile, where rows have that many groups. Inlined,
// its loop would run short of registers.
//
//go:noinline
func gather(tile, all []group, picks []int32, each int) {
	for k, s := range picks {
		tile[k*each] = all[int(s)*each]
	}
}

// scatter copies them back.
//
//go:noinline
func scatter(all, tile []group, picks []int32, each int) {
	for k, s := range picks {
		all[int(s)*each] = tile[k*each]
	}
}

// call is the arguments of the Think in progress, for the workers.
type call struct {
	*wiring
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
	n.call = call{&n.stages[b.Stage], b.Slots, observations, actions}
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
	effectors                      []float32
}

func (n *Networks) newTile() *Tile {
	packed := func(cols int) vec.Matrix {
		return vec.Matrix{Data: vec.Make(tileSize * cols), Rows: tileSize, Cols: cols, Stride: cols}
	}
	outputs := vec.PadOutputs(n.shape.Effectors)
	return &Tile{
		all: n, picks: make([]int32, tileSize),
		gathered: packed(n.shape.inputs()), drives: packed(outputs), unread: packed(outputs), effectors: packed(outputs).Data,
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

// act updates the effectors and scales them to actions. A network has too few of them to fill a
// vector, so it gathers those of the whole tile.
func (t *Tile) act(from int) {
	n, c := t.all, &t.all.call
	width := t.drives.Cols
	size := vec.Pad(len(t.picks) * width)
	drives, effectors := t.drives.Data[:size], t.effectors[:size]
	all, tile, each := groups(n.effectors), groups(effectors), width/effectorGroup
	for i := range each {
		gather(tile[i:], all[i:], t.picks, each)
	}
	vec.Logistic(drives, drives)
	vec.Approach(effectors, drives, c.gains[:size])
	for i := range each {
		scatter(all[i:], tile[i:], t.picks, each)
	}
	scaled := drives
	copy(scaled, c.lows)
	vec.Approach(scaled, c.highs[:size], effectors)
	if c.actions.Width == width {
		copy(c.actions.Data[from*width:], scaled[:len(t.picks)*width])
		return
	}
	for k := range t.picks {
		copy(c.actions.Row(from+k), scaled[k*width+c.firstEffector:])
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
