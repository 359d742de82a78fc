// Package flocking is the environment "flocking": Reynolds's boids on a continuous torus.
package flocking

import (
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/space"
	"github.com/biotope/biotope/sdk/table"
)

// Params are the settings of a sky.
type Params struct {
	Width  float64 `default:"100" min:"1e-6" max:"1e9" source:"benchmark" help:"Width of the torus."`
	Height float64 `default:"100" min:"1e-6" max:"1e9" source:"benchmark" help:"Height of the torus."`
	Traits
}

// Traits are how a bird flies. Each bird has a copy of its own.
type Traits struct {
	Sight      float64 `default:"5" min:"0" max:"1e9" live:"true" source:"benchmark" help:"Distance up to which a bird sees others."`
	Speed      float64 `default:"1" min:"0" max:"1e9" live:"true" source:"benchmark" help:"Distance flown in a step."`
	Cohesion   float64 `default:"0.03" min:"0" max:"1000" live:"true" source:"benchmark" help:"Weight of the pull toward those in sight."`
	Spacing    float64 `default:"1" min:"0" max:"1e9" live:"true" source:"benchmark" help:"Distance below which another bird is too close."`
	Separation float64 `default:"0.015" min:"0" max:"1000" live:"true" source:"benchmark" help:"Weight of the push from those too close."`
	Matching   float64 `default:"0.05" min:"0" max:"1000" live:"true" source:"benchmark" help:"Weight of the velocities of those in sight."`
}

// Memory estimates the bytes needed.
func (Params) Memory(agents int) float64 { return 300 * float64(agents) }

// Plugin is the environment "flocking".
var Plugin = sdk.NewEnvironment(sdk.About{
	Name:      "flocking",
	Summary:   "Birds on a continuous torus form flocks by cohesion, separation and matching.",
	Citations: []string{"Reynolds, C. W. (1987). Flocks, herds and schools: a distributed behavioral model. Computer Graphics 21(4), 25–34."},
}, New,
	sdk.Gauge("order", "", "Length of the mean heading: near 0 in disorder, and 1 when all fly one way.", (*Sky).order),
	sdk.PerAgent("neighbors", "birds", "Other birds in sight.", (*Sky).neighbors),
	sdk.Attribute("x", "", "Position along the width.", func(k *Sky, s agent.Slot) float64 { return k.plane.Where(s).X }),
	sdk.Attribute("y", "", "Position along the height.", func(k *Sky, s agent.Slot) float64 { return k.plane.Where(s).Y }),
	sdk.Attribute("vx", "", "Velocity along the width, before it is scaled by the speed.", func(k *Sky, s agent.Slot) float64 { return k.velocity.At(s).X }),
	sdk.Attribute("vy", "", "Velocity along the height, likewise.", func(k *Sky, s agent.Slot) float64 { return k.velocity.At(s).Y }),
)

func (k *Sky) heading(s agent.Slot) space.Vec { return k.velocity.At(s).Unit() }

func (k *Sky) neighbors(s agent.Slot) (n float64) {
	for range k.plane.Around(s, k.Sight) {
		n++
	}
	return n
}

func (k *Sky) order() float64 {
	var sum space.Vec
	for s := range k.roster.Living(agent.All) {
		sum = sum.Add(k.heading(s))
	}
	return table.Ratio(sum.Len(), float64(k.roster.Count(agent.All)))
}

// Reconfigure gives every bird the new traits.
func (k *Sky) Reconfigure(_ sdk.Tick, p Params) error {
	k.Params = p
	for s := range k.roster.Living(agent.All) {
		*k.traits.At(s) = p.Traits
	}
	return nil
}

// Scene shows each bird with its heading.
func (k *Sky) Scene() ([]figure.Panel, error) {
	return k.plane.Scene(k.plane.Marks("", agent.All, k.heading)), nil
}
