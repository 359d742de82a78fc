// Package neuralmaps is a brain of two self-organising maps, one perceptual and one motor, joined by
// Hebbian weights (Oudeyer 2005).
package neuralmaps

import (
	"runtime"

	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/vec"
)

// Plugin is the brain neural-maps.
var Plugin = sdk.NewBrain(sdk.About{
	Name:         "neural-maps",
	Summary:      "A perceptual and a motor map of Gaussian neurons, which drift toward what they hear and are joined by Hebbian weights.",
	StateVersion: 1,
	Citations:    []string{"Oudeyer (2005). From holistic to discrete speech sounds: the blind snowflake-maker hypothesis."},
}, New,
	sdk.PerAgent("distinct", "neurons", "Perceptual neurons that can still be told apart; the number falls as a map crystallises.",
		func(b *Brain, s agent.Slot) float64 {
			b.catchUp()
			return float64(b.speakers[s].ear.units)
		}),
)

// Params are the settings of the maps. The defaults suit the de-boer tract.
type Params struct {
	Neurons         int     `default:"500" min:"1" max:"5000" source:"paper" help:"Neurons in each map."`
	PerceptualWidth float32 `default:"0.045" min:"0.001" max:"10" live:"true" source:"ours" help:"Tuning width σp of perceptual neurons. The paper has 0.05."`
	MotorWidth      float32 `default:"0.09" min:"0.001" max:"10" live:"true" source:"ours" help:"Tuning width σm of motor neurons. The paper has 0.05."`
	PerceptualRate  float32 `default:"0.008" min:"0" max:"1" live:"true" source:"ours" help:"Share ηp of the way to a sound that a fully active perceptual neuron moves in a sample."`
	MotorRate       float32 `default:"0.002" min:"0" max:"1" live:"true" source:"ours" help:"Share ηm of the way to the most active motor neuron that an equally active one moves in a sample."`
	Decay           float32 `default:"0.97" min:"0" max:"1" live:"true" source:"ours" help:"Share of the Hebbian weights that is kept at each vocalisation learnt from. The paper keeps all."`
	MeanRate        float32 `default:"0.001" min:"0" max:"1" live:"true" source:"ours" help:"Least rate of the running means of activity, which starts at 1/n."`
	Normalise       bool    `default:"true" live:"true" source:"ours" help:"Divide a motor neuron's input by its mean activity. The paper does not."`
	LearnOwn        bool    `default:"true" live:"true" source:"paper" help:"Learn the weights between the maps from one's own sounds. Turn it off as a control."`
	AttuneOwn       bool    `default:"true" live:"true" source:"ours" help:"Let one's own sounds move the motor map, as those of others do. The paper does not."`
	MotorLateral    bool    `default:"false" source:"ours" help:"Learn weights within the motor map, so that it can be relaxed as the perceptual one can. It doubles the memory."`
	Tolerance       float32 `default:"0.001" min:"0" max:"0.01" source:"ours" help:"Activity is resolved to this much, which saves most of the arithmetic. With 0 every term is computed."`
}

// Memory implements sdk.Sizer.
func (p Params) Memory(agents int) float64 {
	const diary = 2 * pageLength * 3 * 51 // values, for vocalisations of the usual length
	side, matrices := float64(vec.Pad(min(p.Neurons, speech.FirstSounds))+vec.Block), 1.0
	if p.MotorLateral {
		matrices++
	}
	// Each busy worker has a spare matrix; so have a newborn beside the dead, and relaxation.
	spare := float64(min(runtime.GOMAXPROCS(0), agents) + 2)
	return 4 * (float64(agents)*(matrices*side*side+diary) + spare*side*side)
}
