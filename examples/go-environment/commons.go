package main

import (
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/state"
)

// Plugin is the environment "commons".
var Plugin = sdk.NewEnvironment(sdk.About{
	Name:    "commons",
	Summary: "Grazers share a ring of pastures, whose grass grows back fastest when half is left.",
	Version: "1.0",
}, New,
	sdk.Gauge("grass", "", "Mean share of a pasture that has grass.", (*Commons).meanGrass),
	sdk.PerAgent("fitness", "pastures a step", "Grass eaten over age.", func(c *Commons, s agent.Slot) float64 {
		return c.grazers.At(s).Eaten / max(c.grazers.At(s).Age, 1)
	}),
)

// Params are the settings of the commons.
type Params struct {
	Pastures int     `default:"400" min:"2" max:"1000000" help:"Pastures in the ring."`
	Growth   float64 `default:"0.2" min:"0" max:"1" live:"true" unit:"a step" help:"Rate of logistic growth."`
}

// Commons is the ring and its grazers.
type Commons struct {
	Params
	grass   []float64 // by pasture, from 0 to 1
	grazers *agent.Column[grazer]
}

type grazer struct {
	Pasture    int
	Eaten, Age float64
}

// New returns a ring of full pastures.
func New(s sdk.Setup, p Params) (*Commons, error) {
	c := &Commons{p, make([]float64, p.Pastures), agent.NewColumn[grazer](s.Roster)}
	for i := range c.grass {
		c.grass[i] = 1
	}
	return c, nil
}

// Stages implements sdk.Environment.
func (c *Commons) Stages() []sdk.Stage {
	return []sdk.Stage{{
		Name:         "graze",
		Observations: sdk.Ports{{Name: "here", Max: 1}, {Name: "ahead", Max: 1}},
		Actions:      sdk.Ports{{Name: "bite", Max: 1}, {Name: "move", Max: 1}},
		Places:       c.Pastures, Reads: 2, Writes: 1,
	}}
}

// Enter puts each newcomer on a random pasture.
func (c *Commons) Enter(b sdk.Batch) error {
	for _, s := range b.All() {
		r := b.Rand(s)
		c.grazers.At(s).Pasture = r.IntN(c.Pastures)
	}
	return nil
}

func (c *Commons) around(s agent.Slot) (here, ahead int) {
	here = c.grazers.At(s).Pasture
	return here, (here + 1) % c.Pastures
}

// Footprints says that a grazer looks at two pastures, and changes only its own.
func (c *Commons) Footprints(b sdk.Batch, reads, writes []int32) error {
	for i, s := range b.All() {
		here, ahead := c.around(s)
		reads[2*i], reads[2*i+1], writes[i] = int32(here), int32(ahead), int32(here)
	}
	return nil
}

// Observe implements sdk.Observer.
func (c *Commons) Observe(b sdk.Batch, observations sdk.Rows) error {
	for i, s := range b.All() {
		here, ahead := c.around(s)
		copy(observations.Row(i), []float32{float32(c.grass[here]), float32(c.grass[ahead])})
	}
	return nil
}

// Act lets each grazer eat a share of its pasture, and then perhaps move on.
func (c *Commons) Act(b sdk.Batch, actions sdk.Rows) error {
	for i, s := range b.All() {
		g, action := c.grazers.At(s), actions.Row(i)
		here, ahead := c.around(s)
		bite := float64(float64(action[0]) * c.grass[here])
		c.grass[here] -= bite
		g.Eaten, g.Age = g.Eaten+bite, g.Age+1
		if action[1] > 0.5 {
			g.Pasture = ahead
		}
	}
	return nil
}

// Advance grows the grass. A little seed lets a bare pasture recover:
//
//	g ← g + growth·(g + seed)·(1 − g)
func (c *Commons) Advance(sdk.Tick) error {
	const seed = 0.01
	for i, g := range c.grass {
		c.grass[i] = min(g+float64(c.Growth*(g+seed)*(1-g)), 1)
	}
	return nil
}

// Reconfigure implements sdk.Reconfigurer.
func (c *Commons) Reconfigure(_ sdk.Tick, p Params) error {
	c.Params = p
	return nil
}

// State implements state.Keeper.
func (c *Commons) State(a *state.Archive) {
	state.Fixed(a, c.grass)
	a.Keep(c.grazers)
}

// Scene implements sdk.Scener.
func (c *Commons) Scene() ([]figure.Panel, error) {
	line := figure.Series{Mark: figure.Line}
	for i, g := range c.grass {
		line.Add(float64(i), g)
	}
	return []figure.Panel{{X: figure.Axis{Label: "pasture"}, Y: figure.Axis{Label: "grass", Max: 1}, Series: []figure.Series{line}}}, nil
}

func (c *Commons) meanGrass() float64 {
	sum := 0.0
	for _, g := range c.grass {
		sum += g
	}
	return sum / float64(c.Pastures)
}
