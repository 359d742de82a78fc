// Package vocalpopulation is a world in which agents wander, vocalise at random and overhear their
// neighbours (Oudeyer 2005).
package vocalpopulation

import (
	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/table"
)

// Plugin is the environment vocal-population.
var Plugin = sdk.NewEnvironment(sdk.About{
	Name:         "vocal-population",
	Summary:      "Agents wander, vocalise at random and are heard by their neighbours, with no game and no feedback.",
	StateVersion: 2,
	Citations: []string{
		"Oudeyer (2005). From holistic to discrete speech sounds: the blind snowflake-maker hypothesis.",
		"de Boer (2000). Self-organization in vowel systems. Journal of Phonetics 28.",
	},
}, New,
	sdk.Counter("hearings", "vocalisations", "Vocalisations heard by agents other than their speakers.",
		func(w *World) float64 { return float64(w.totals.Hearings) }),
	sdk.Counter("migrations", "agents", "Moves from one island to another.",
		func(w *World) float64 { return float64(w.totals.Migrations) }),
	sdk.Gauge("founders", "share", "Share of the living who were there at the start.", (*World).founders),
	sdk.PerAgent("spoken", "vocalisations", "Vocalisations that an agent has made, babbling apart.",
		func(w *World, s agent.Slot) float64 { return float64(w.bodies.At(s).Spoken) }),
	sdk.Attribute("island", "", "An agent's island, from 0.", func(w *World, s agent.Slot) float64 { return float64(w.bodies.At(s).Island) }),
	sdk.Attribute("x", "", "Position on the unit torus.", func(w *World, s agent.Slot) float64 { return w.plane(s).Where(s).X }),
	sdk.Attribute("y", "", "Position on the unit torus.", func(w *World, s agent.Slot) float64 { return w.plane(s).Where(s).Y }),
)

// Params are the settings of the world.
type Params struct {
	Tract      string  `default:"de-boer" choices:"de-boer,linear" source:"paper" help:"The vocal tract: de Boer's vowel synthesizer, or a random linear map of the plane."`
	Hearers    int     `default:"4" min:"0" max:"1000" live:"true" source:"ours" help:"How many of its nearest neighbours hear a speaker, who also hears itself."`
	Wander     float64 `default:"0.05" min:"0" max:"0.5" live:"true" source:"ours" help:"Longest move along each axis of the unit torus in a step."`
	MinTargets int     `default:"2" min:"1" max:"8" source:"paper" help:"Fewest articulatory targets in a vocalisation."`
	MaxTargets int     `default:"4" min:"1" max:"8" source:"paper" help:"Most articulatory targets in a vocalisation."`
	Rest       int     `default:"6" min:"1" max:"30" unit:"samples" source:"ours" help:"Time spent on each target."`
	Glide      int     `default:"9" min:"0" max:"30" unit:"samples" source:"ours" help:"Time spent between two targets."`
	Babbles    int     `default:"100" min:"0" max:"1000" unit:"vocalisations" source:"ours" help:"What each newborn says alone, before it meets anyone."`
	Islands    int     `default:"1" min:"1" max:"100" source:"ours" help:"Number of separate tori. Agents hear only those on their own."`
	Migration  float64 `default:"0" min:"0" max:"1" live:"true" source:"ours" help:"Chance in each step that two agents on different islands change places."`
}

func (p Params) samples(targets int) int { return targets*p.Rest + (targets-1)*p.Glide }

// Memory implements sdk.Sizer. The ports of the newborn take nearly all of it.
func (p Params) Memory(agents int) float64 {
	return 4 * float64(agents) * float64(2*speech.FirstSounds+p.Babbles*p.samples(p.MaxTargets)*(speech.Articulation+3))
}

func (p Params) check() error {
	if p.MinTargets > p.MaxTargets {
		return param.Invalid("min_targets", "%d is more than max_targets, which is %d", p.MinTargets, p.MaxTargets)
	}
	return nil
}

func (w *World) founders() float64 {
	n := 0
	for s := range w.roster.Living(agent.All) {
		if w.bodies.At(s).BornAt == 0 {
			n++
		}
	}
	return table.Ratio(float64(n), float64(w.roster.Count(agent.All)))
}
