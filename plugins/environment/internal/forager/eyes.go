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
	// The patterns that stand for n are patterns[n][:count[n]]. The sizes spare checks of indexes.
	patterns [16][256]uint16
	count    [16]uint64

	glances []Glance
	words   []uint64
	sensors vec.Bits
}

// NewEyes returns the eyes for the code that p names.
func NewEyes(p Params) *Eyes {
	e := new(Eyes)
	for n := range MaxFood + 1 {
		for pattern := range uint16(1 << MaxFood) {
			if shows(p.Code, pattern, n) {
				e.patterns[n][e.count[n]] = pattern
				e.count[n]++
			}
		}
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

// Open returns n glances, for the caller to fill and pass to Show.
func (e *Eyes) Open(n int) []Glance {
	e.glances = slices.Grow(e.glances[:0], n)[:n]
	return e.glances
}

// Show writes the sensors of each glance, as a word. Several workers may call it at once.
func (e *Eyes) Show(words []uint64, glances []Glance) {
	glances = glances[:len(words)]
	for i := range words {
		g := &glances[i]
		word, random := e.pattern(g.Food[0], g.Random)
		next, random := e.pattern(g.Food[1], random)
		word |= next << MaxFood
		next, random = e.pattern(g.Food[2], random)
		word |= next << (2 * MaxFood)
		next, _ = e.pattern(g.Food[3], random)
		words[i] = word | next<<(3*MaxFood)
	}
}

// Observe writes as rows what an environment observes as words.
func (e *Eyes) Observe(world sdk.BitObserver, b sdk.Batch, observations sdk.Rows) error {
	const width = Fields * MaxFood
	e.words = slices.Grow(e.words[:0], len(b.Slots))[:len(b.Slots)]
	err := world.ObserveBits(b, e.words)
	sensors := e.sensors.Reset(len(e.words) * width)
	for _, word := range e.words {
		sensors = sensors.Append(word, width)
	}
	e.sensors = sensors
	vec.Unpack(observations.Data[:len(e.words)*width], sensors.Words())
	return err
}

// pattern returns one for n food, and the random bits for the next field. The pattern is chosen by
// the high word of a product and the low word is passed on, so that 64 bits serve four fields with a
// bias below 126⁴/2⁶⁴.
func (e *Eyes) pattern(n uint8, random uint64) (pattern, rest uint64) {
	food := uint(n) % uint(len(e.count))
	i, rest := bits.Mul64(random, e.count[food])
	return uint64(e.patterns[food][uint8(i)]), rest
}
