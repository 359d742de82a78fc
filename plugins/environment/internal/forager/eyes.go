package forager

import (
	"math/bits"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/vec"
)

const (
	// MaxFood is the most that a cell holds, and the number of sensors in a field.
	MaxFood = 9
	// Fields is the number of cells in view: ahead to the left, ahead, ahead to the right, and underfoot.
	Fields = 4
)

// A Glance is what one agent has in view, with the random bits that choose how it sees that.
type Glance struct {
	Random uint64
	Food   [Fields]uint8
}

// Eyes turn quantities into the activity of sensors.
type Eyes struct {
	// The patterns that stand for n are patterns[first[n]:][:count[n]]. Any byte is a valid index.
	patterns     [1 << MaxFood]uint16
	first, count [256]uint16

	glances []Glance
	sensors vec.Bits
}

// NewEyes returns the eyes for the code that p names.
func NewEyes(p Params) *Eyes {
	e, next := new(Eyes), uint16(0)
	for n := range MaxFood + 1 {
		e.first[n] = next
		for pattern := range uint16(len(e.patterns)) {
			if shows(p.Code, pattern, n) {
				e.patterns[next] = pattern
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

// Random returns the random bits for one glance, from the keys of the call and of the agent.
func Random(call, agent rng.Key) uint64 {
	r := (call ^ agent).Stream()
	return r.Uint64()
}

// Open returns n glances, for the caller to fill before Show.
func (e *Eyes) Open(n int) []Glance {
	e.glances = slices.Grow(e.glances[:0], n)[:n]
	return e.glances
}

// Show writes a row of observations for each glance.
func (e *Eyes) Show(observations sdk.Rows) {
	const width = Fields * MaxFood
	sensors := e.sensors.Reset(len(e.glances) * width)
	for i := range e.glances {
		g := &e.glances[i]
		left, random := e.pattern(g.Food[0], g.Random)
		ahead, random := e.pattern(g.Food[1], random)
		right, random := e.pattern(g.Food[2], random)
		here, _ := e.pattern(g.Food[3], random)
		sensors = sensors.Append(left|ahead<<MaxFood|right<<(2*MaxFood)|here<<(3*MaxFood), width)
	}
	e.sensors = sensors
	vec.Unpack(observations.Data[:len(e.glances)*width], sensors.Words())
}

// pattern returns one for n food, and the random bits for the next field. The pattern is chosen by
// the high word of a product and the low word is passed on, so that 64 bits serve four fields with a
// bias below 126⁴/2⁶⁴.
func (e *Eyes) pattern(n uint8, random uint64) (pattern, rest uint64) {
	i, rest := bits.Mul64(random, uint64(e.count[n]))
	return uint64(e.patterns[(uint64(e.first[n])+i)%(1<<MaxFood)]), rest
}
