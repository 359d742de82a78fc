package forager

import (
	"math/bits"

	"github.com/biotope/biotope/sdk/rng"
)

const (
	// MaxFood is the most that a cell holds, and the number of sensors in a field.
	MaxFood = 9
	// Fields is the number of cells in view: ahead to the left, ahead, ahead to the right, and underfoot.
	Fields = 4
)

// A Field is the nine sensors that look at one cell, in pieces that are each copied in one instruction.
type Field struct {
	low, high [4]float32
	last      float32
}

// Sensors are one agent's row of observations.
type Sensors [Fields]Field

// Eyes turn quantities into the activity of sensors.
type Eyes struct {
	// The patterns that stand for n are patterns[first[n]:][:count[n]]. Any byte is a valid index.
	patterns     [1 << MaxFood]Field
	first, count [256]uint16
}

// NewEyes returns the eyes for the code that p names.
func NewEyes(p Params) *Eyes {
	e, next := new(Eyes), uint16(0)
	for n := range MaxFood + 1 {
		e.first[n] = next
		for pattern := range uint16(len(e.patterns)) {
			if shows(p.Code, pattern, n) {
				on := func(sensor int) float32 { return float32(pattern >> sensor & 1) }
				e.patterns[next] = Field{[4]float32{on(0), on(1), on(2), on(3)}, [4]float32{on(4), on(5), on(6), on(7)}, on(8)}
				next++
			}
		}
		e.count[n] = next - e.first[n]
	}
	return e
}

// shows reports whether a pattern stands for n in a code.
func shows(code string, pattern uint16, n int) bool {
	switch code {
	case "thermometer":
		return pattern == 1<<n-1
	case "one-hot":
		return pattern == 1<<n>>1
	}
	return bits.OnesCount16(pattern) == n
}

// Glance returns the random bits for all of one look, from the keys of the call and of the agent.
func Glance(call, agent rng.Key) uint64 {
	r := (call ^ agent).Stream()
	return r.Uint64()
}

// Show sets a field to a pattern for n food, and returns the random bits for the next field. The
// pattern is chosen by the high word of a product and the low word is passed on, so that 64 bits serve
// four fields with a bias below 126⁴/2⁶⁴.
func (e *Eyes) Show(out *Field, n uint8, random uint64) uint64 {
	i, rest := bits.Mul64(random, uint64(e.count[n]))
	p := &e.patterns[(uint64(e.first[n])+i)%(1<<MaxFood)]
	out.low = p.low
	out.high = p.high
	out.last = p.last
	return rest
}
