package pil

import (
	"math"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/rng"
)

// These sums steer trials, so they are written out unfused and in order: gonum's differ by CPU.

func dot(x, y []float64) float64 {
	sum := 0.0
	for i := range x {
		sum += float64(x[i] * y[i])
	}
	return sum
}

// plus returns x + scale·y.
func plus(x []float64, scale float64, y []float64) []float64 {
	sum := make([]float64, len(x))
	for i := range x {
		sum[i] = x[i] + float64(scale*y[i])
	}
	return sum
}

// normal returns x at length 1, or 0 if x is.
func normal(x []float64) []float64 {
	length := math.Sqrt(dot(x, x))
	if length == 0 {
		return x
	}
	return plus(make([]float64, len(x)), 1/length, x)
}

// slopes returns the direction of the regression of the units' mean activity on the quantity.
func (t tuning) slopes(quantities []float64) []float64 {
	total := 0.0
	for _, q := range quantities {
		total += q
	}
	slopes := make([]float64, len(t.means[0]))
	for level, q := range quantities {
		slopes = plus(slopes, q-total/float64(len(quantities)), plus(t.means[level], -1, t.means[0]))
	}
	return normal(slopes)
}

// along returns the plant that holds the activity's component in a direction at its mean for each
// level, and leaves the rest free. The direction 0 holds nothing.
func (t tuning) along(m method, direction []float64) plant {
	p := plant{method: m, window: t.window, direction: direction, lesions: make([]sdk.Lesion, len(t.means))}
	if dot(direction, direction) == 0 {
		return p
	}
	d, holds := make([]float32, len(direction)), make([]sdk.Hold, len(t.means))
	for unit, x := range direction {
		d[unit] = float32(x)
	}
	for level, means := range t.means {
		holds[level] = sdk.Hold{Direction: d, Value: float32(dot(direction, means))}
		p.lesions[level] = holds[level : level+1]
	}
	return p
}

// The search for a direction. Distances are on the sphere of radius 1.
const (
	probesARound = 256  // random offsets, each tried both ways
	trialsAProbe = 8    // each way
	probeRadius  = 0.35 // root mean square length of an offset
	firstStride  = 0.3
	lastStride   = 0.05
)

// fitDirection turns the regression direction toward more agreement, by an evolution strategy:
//
//	g = Σ (agreement(d + e) − agreement(d − e))·e,  over random offsets e
//
// Only the direction is free. The value held is always the intact subject's own mean along it.
func fitDirection(c *contest, t tuning, rounds int, key rng.Key) ([]float64, error) {
	s := c.side
	triples, drawn, offsets := s.triples(), make([]triple, trialsAProbe), make([][]float64, probesARound)
	// The onset is the better start: what is sensed has not yet been mixed with what is done about it.
	d := s.onset.slopes(s.quantities)
	if dot(d, d) == 0 {
		d = s.whole.slopes(s.quantities)
	}
	spread := probeRadius / math.Sqrt(float64(len(d)))
	for round := range rounds {
		for probe := range offsets {
			key := key.With(uint64(round)).With(uint64(probe))
			random := key.Stream()
			offsets[probe] = make([]float64, len(d))
			for unit := range d {
				offsets[probe][unit] = random.Normal()
			}
			for i := range drawn {
				drawn[i] = triples[random.IntN(len(triples))]
			}
			for _, scale := range [2]float64{spread, -spread} {
				c.enter(t.along(fitted, normal(plus(d, scale, offsets[probe]))).lesions, drawn, key)
			}
		}
		scores, err := c.run()
		if err != nil {
			return nil, err
		}
		gradient := make([]float64, len(d))
		for probe, offset := range offsets {
			gradient = plus(gradient, float64(scores[2*probe].agreement.yes-scores[2*probe+1].agreement.yes), offset)
		}
		stride := firstStride + (lastStride-firstStride)*float64(round)/float64(rounds)
		d = normal(plus(d, stride, normal(plus(gradient, -dot(gradient, d), d))))
	}
	return d, nil
}
