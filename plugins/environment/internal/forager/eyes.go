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

// Sensors are one agent's row of observations.
type Sensors = [Fields * MaxFood]float32

// Eyes turn quantities into the activity of sensors.
type Eyes struct {
	// The patterns that stand for n are patterns[first[n]:][:count[n]], a bit a sensor. The arrays'
	// lengths are powers of two, so that a mask takes the place of a bounds check.
	first, count [16]uint16
	patterns     [1 << MaxFood]uint16
	nibbles      [16][4]float32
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
	for nibble := range e.nibbles {
		for bit := range 4 {
			e.nibbles[nibble][bit] = float32(nibble >> bit & 1)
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

// Look shows the food in the four fields. One key draws all four patterns: each takes the high word of
// a product and leaves the low word to the next, which biases the whole by less than 126⁴/2⁶⁴.
func (e *Eyes) Look(out *Sensors, key rng.Key, left, ahead, right, here uint8) {
	a, rest := e.draw(left, uint64(key))
	b, rest := e.draw(ahead, rest)
	c, rest := e.draw(right, rest)
	d, _ := e.draw(here, rest)
	on := a | b<<MaxFood | c<<(2*MaxFood) | d<<(3*MaxFood)

	// The compiler does not unroll loops, and this is the innermost one of a run.
	type four = [4]float32
	*(*four)(out[0:]) = e.nibbles[on&15]
	*(*four)(out[4:]) = e.nibbles[on>>4&15]
	*(*four)(out[8:]) = e.nibbles[on>>8&15]
	*(*four)(out[12:]) = e.nibbles[on>>12&15]
	*(*four)(out[16:]) = e.nibbles[on>>16&15]
	*(*four)(out[20:]) = e.nibbles[on>>20&15]
	*(*four)(out[24:]) = e.nibbles[on>>24&15]
	*(*four)(out[28:]) = e.nibbles[on>>28&15]
	*(*four)(out[32:]) = e.nibbles[on>>32&15]
}

func (e *Eyes) draw(n uint8, random uint64) (pattern, rest uint64) {
	i, rest := bits.Mul64(random, uint64(e.count[n&15]))
	return uint64(e.patterns[(uint64(e.first[n&15])+i)%(1<<MaxFood)]), rest
}
