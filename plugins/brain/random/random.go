// Package random is the brain "random", the baseline that ignores what it senses.
package random

import (
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/rng"
)

// Plugin is the brain "random".
var Plugin = sdk.NewBrain(sdk.About{
	Name:      "random",
	Summary:   "Draws every action afresh at random, in any environment.",
	Stateless: true,
}, New)

// Params is empty: random has no settings.
type Params struct{}

// A Brain acts at random.
type Brain struct{ stages []sdk.Stage }

// New builds the brain. It accepts any ports.
func New(s sdk.Setup, _ Params) (*Brain, error) { return &Brain{s.Stages}, nil }

// Think implements sdk.Brain.
func (br *Brain) Think(b sdk.Batch, _, actions sdk.Rows) error {
	for i, s := range b.All() {
		r, row := b.Rand(s), actions.Row(i)
		for _, port := range br.stages[b.Stage].Actions {
			size := port.Size()
			for j := range size {
				row[j] = float32(draw(&r, float64(port.Min), float64(port.Max)))
			}
			row = row[size:]
		}
	}
	return nil
}

// draw is uniform between two bounds, exponential away from one, and standard normal with none.
func draw(r *rng.Stream, low, high float64) float64 {
	switch hasLow, hasHigh := low > -sdk.Unbounded, high < sdk.Unbounded; {
	case hasLow && hasHigh:
		return r.Uniform(low, high)
	case hasLow:
		return low + r.Exponential()
	case hasHigh:
		return high - r.Exponential()
	}
	return r.Normal()
}
