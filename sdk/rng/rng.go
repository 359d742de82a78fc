// Package rng gives random streams that are pure functions of a key.
//
// A run has one seed. The host derives a [Key] from it for each plugin, stage and step, and a plugin
// derives a [Stream] from that for each agent. So no generator is shared or saved, and what an agent
// draws does not depend on who drew before it. Every method gives the same bits on every CPU.
// This package imports only sdk/exact.
package rng

import (
	"math"
	"math/bits"

	"github.com/biotope/biotope/sdk/exact"
)

// A Key names a family of streams. Convert a seed to get the first.
type Key uint64

// With derives the key for a number, such as a step, an id or a repeat.
// The mixing function is the finaliser of SplitMix64 (Steele, Lea and Flood 2014).
func (k Key) With(n uint64) Key {
	z := uint64(k) + (n+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return Key(z ^ z>>31)
}

// Named derives the key for a purpose. It costs a mix a byte, so call it outside the step.
func (k Key) Named(purpose string) Key {
	k = k.With(1<<63 | uint64(len(purpose)))
	for i := range len(purpose) {
		k = k.With(uint64(purpose[i]))
	}
	return k
}

// Stream starts the stream of this key.
func (k Key) Stream() Stream { return Stream{uint64(k)} }

// A Stream is a sequence of random numbers, from the wyrand generator (Wang Yi 2019).
// It is a small value: a copy replays the same numbers. A *Stream is a math/rand/v2 Source.
type Stream struct{ state uint64 }

// Uint64 returns 64 random bits.
func (s *Stream) Uint64() uint64 {
	s.state += 0x2d358dccaa6c78a5
	high, low := bits.Mul64(s.state, s.state^0x8bb84b93962eacc9)
	return high ^ low
}

// IntN returns an integer uniform in [0, n), with a bias below n/2⁶⁴. n must be positive.
func (s *Stream) IntN(n int) int {
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(high)
}

// Float64 returns a number uniform in [0, 1).
func (s *Stream) Float64() float64 { return float64(float64(int64(s.Uint64()>>11)) * 0x1p-53) }

// Float32 returns a number uniform in [0, 1).
func (s *Stream) Float32() float32 { return float32(float32(int32(s.Uint64()>>40)) * 0x1p-24) }

// Uniform returns a number uniform between low and high.
func (s *Stream) Uniform(low, high float64) float64 { return low + float64((high-low)*s.Float64()) }

// Chance returns true with probability p.
func (s *Stream) Chance(p float64) bool { return s.Float64() < p }

// Normal returns a standard normal number, by Marsaglia's polar method.
func (s *Stream) Normal() float64 {
	for {
		x, y := s.Uniform(-1, 1), s.Uniform(-1, 1)
		if r := float64(x*x) + float64(y*y); r > 0 && r < 1 {
			return float64(x * math.Sqrt(-2*exact.Log(r)/r))
		}
	}
}

// Exponential returns an exponential number of mean 1.
func (s *Stream) Exponential() float64 { return 0 - exact.Log(1-s.Float64()) }

// Shuffle puts items in a uniformly random order, by Fisher and Yates's method.
func Shuffle[T any](s *Stream, items []T) {
	local := *s // stays in a register
	for i := len(items) - 1; i > 0; i-- {
		j := local.IntN(i + 1)
		items[i], items[j] = items[j], items[i]
	}
	*s = local
}
