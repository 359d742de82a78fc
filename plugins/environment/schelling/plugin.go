// Package schelling is the environment "schelling": segregation from a mild wish for like neighbours.
package schelling

import (
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/space"
)

// Params are the settings of a town.
type Params struct {
	Width     int         `default:"40" min:"1" max:"30000" unit:"cells" source:"benchmark" help:"Width of the grid."`
	Height    int         `default:"40" min:"1" max:"30000" unit:"cells" source:"benchmark" help:"Height of the grid."`
	Edges     space.Edges `default:"walls" choices:"walls,torus" source:"benchmark" help:"What lies at the rim."`
	Radius    int         `default:"1" min:"1" max:"100" unit:"cells" source:"benchmark" help:"How far the square of neighbours reaches."`
	Threshold int         `default:"3" min:"0" unit:"agents" live:"true" source:"benchmark" help:"Neighbours of its own group that make an agent happy."`
}

// Memory estimates the bytes needed.
func (p Params) Memory(agents int) float64 { return 12*float64(p.Width*p.Height) + 5*float64(agents) }

// Plugin is the environment "schelling".
var Plugin = sdk.NewEnvironment(sdk.About{
	Name:      "schelling",
	Summary:   "Agents on a grid move until enough of their neighbours are of their own group.",
	Citations: []string{"Schelling, T. C. (1971). Dynamic models of segregation. Journal of Mathematical Sociology 1, 143–186."},
}, New,
	sdk.PerAgent("happy", "", "Whether the agent was content at its last turn: 1 or 0.", (*Town).isHappy),
	sdk.PerAgent("alike", "", "Share of the agent's neighbours that are of its group; 1 if it has none.", (*Town).alike),
	sdk.Attribute("x", "cells", "Column.", func(t *Town, s agent.Slot) float64 { return t.grid.Center(t.grid.Where(s)).X }),
	sdk.Attribute("y", "cells", "Row.", func(t *Town, s agent.Slot) float64 { return t.grid.Center(t.grid.Where(s)).Y }),
)

func (t *Town) isHappy(s agent.Slot) float64 {
	if *t.happy.At(s) {
		return 1
	}
	return 0
}

func (t *Town) alike(s agent.Slot) float64 {
	c := t.grid.Where(s)
	if all := t.grid.CountAround(c, t.block, agent.All); all > 0 {
		return float64(t.grid.CountAround(c, t.block, t.roster.Group(s))) / float64(all)
	}
	return 1
}

// Reconfigure adopts a new threshold.
func (t *Town) Reconfigure(_ sdk.Tick, p Params) error {
	t.Params = p
	return nil
}

// Scene colours each cell by its holder's group.
func (t *Town) Scene() ([]figure.Panel, error) {
	legend := make([]figure.Series, len(t.groups))
	for g, group := range t.groups {
		legend[g] = figure.Series{Mark: figure.Points, Name: group.Name}
	}
	return t.grid.Scene(t.grid.PaintGroups(), legend...), nil
}
