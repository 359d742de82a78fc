package sdk

import (
	"iter"
	"math"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
)

// A Tick is the moment of a call, with randomness that no other call or plugin gets.
type Tick struct {
	Step int64   // from 1; 0 while the founders enter. In a trial, the step of that trial
	Key  rng.Key // a function of the seed, the plugin, the kind of call, the stage and the step
}

// A Batch is the agents that one call is about, in order.
type Batch struct {
	Tick
	Stage  int // index into the environment's Stages
	Slots  []agent.Slot
	Roster *agent.Roster
}

// All yields the row and the slot of each member, skipping any that has died before its turn.
func (b Batch) All() iter.Seq2[int, agent.Slot] {
	return func(yield func(int, agent.Slot) bool) {
		for row, s := range b.Slots {
			if b.Roster.Alive(s) && !yield(row, s) {
				return
			}
		}
	}
}

// Rand starts a living member's own stream for this call. It is the same however the host cuts
// its batches, and the same each time that it is asked for.
func (b *Batch) Rand(s agent.Slot) rng.Stream { return b.Key.With(uint64(b.Roster.ID(s))).Stream() }

// Rows are a matrix, stored row by row. In a batch, row i belongs to Slots[i].
type Rows struct {
	Data  []float32
	Width int
}

// Row returns row i.
func (r Rows) Row(i int) []float32 { return r.Data[i*r.Width : (i+1)*r.Width] }

// Slice returns the rows in [from, to). They share r's memory, and cannot grow into the rows after them.
func (r Rows) Slice(from, to int) Rows {
	return Rows{Data: r.Data[from*r.Width : to*r.Width : to*r.Width], Width: r.Width}
}

// Len returns the number of rows, or 0 if they have no width.
func (r Rows) Len() int { return len(r.Data) / max(r.Width, 1) }

// Resize makes room for n rows of a width, reusing memory. Their contents are undefined.
func (r *Rows) Resize(n, width int) {
	if cap(r.Data) < n*width {
		r.Data = make([]float32, n*width, n*width+n*width/4)
	}
	r.Data, r.Width = r.Data[:n*width], width
}

// Unbounded is the Max, and negated the Min, of a port with no bound.
const Unbounded = math.MaxFloat32

// A Port is a named part of an agent's row of observations or actions.
type Port struct {
	Name     string  `json:"name"`
	Shape    []int   `json:"shape,omitempty"` // empty for one number
	Min      float32 `json:"min"`
	Max      float32 `json:"max"`
	Encoding string  `json:"encoding,omitempty"` // how the numbers stand for a value, for rule-based brains
}

// Size returns how many numbers the port holds.
func (p Port) Size() int {
	size := 1
	for _, n := range p.Shape {
		size *= n
	}
	return size
}

// Ports lie end to end in a row.
type Ports []Port

// Width returns the length of a row.
func (ps Ports) Width() int {
	width := 0
	for _, p := range ps {
		width += p.Size()
	}
	return width
}

// Find returns the named port, its offset in a row, and whether there is one.
func (ps Ports) Find(name string) (port Port, offset int, ok bool) {
	for i, p := range ps {
		if p.Name == name {
			return p, ps[:i].Width(), true
		}
	}
	return Port{}, 0, false
}
