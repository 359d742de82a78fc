// Package wolfsheep is the environment "wolf-sheep": predators, prey and grass on a grid.
package wolfsheep

import (
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/space"
	"github.com/biotope/biotope/sdk/table"
)

// Params are the settings of a pasture.
type Params struct {
	Width    int         `default:"25" min:"1" max:"30000" unit:"cells" source:"benchmark" help:"Width of the grid."`
	Height   int         `default:"25" min:"1" max:"30000" unit:"cells" source:"benchmark" help:"Height of the grid."`
	Edges    space.Edges `default:"walls" choices:"walls,torus" source:"benchmark" help:"What lies at the rim."`
	Regrowth int         `default:"20" min:"1" max:"65535" unit:"steps" live:"true" source:"benchmark" help:"Time that eaten grass takes to grow."`
	Sheep    Species     `default:"food=5,birth=0.2,starvation=1" source:"benchmark" help:"How sheep live."`
	Wolves   Species     `default:"food=13,birth=0.1,starvation=0" source:"benchmark" help:"How wolves live."`
}

// A Species is the budget of one kind of animal. A move costs 1 energy.
type Species struct {
	Food       float64 `min:"0.5" max:"1e6" unit:"energy" live:"true" source:"benchmark" help:"Worth of one meal."`
	Birth      float64 `min:"0" max:"1" live:"true" source:"benchmark" help:"Chance in a step of giving birth, which halves the energy."`
	Starvation float64 `min:"0" max:"1e6" unit:"energy" live:"true" source:"benchmark" help:"An animal with less energy dies."`
}

// Memory estimates the bytes needed, with as many sheep as the grass can feed.
func (p Params) Memory(agents int) float64 {
	cells := float64(p.Width * p.Height)
	return 19*cells + 64*max(float64(agents), cells*p.Sheep.Food/float64(p.Regrowth))
}

// Plugin is the environment "wolf-sheep".
var Plugin = sdk.NewEnvironment(sdk.About{
	Name:      "wolf-sheep",
	Summary:   "Sheep eat grass and wolves eat sheep; each walks at random, or where its brain says.",
	Citations: []string{"Wilensky, U. (1997). NetLogo Wolf Sheep Predation model. Northwestern University."},
}, New,
	sdk.Gauge("grass", "", "Share of cells with grown grass.", (*Pasture).cover),
	sdk.Gauge("grazing", "", "Share of the sheep's moves in the last step that found grass.", func(w *Pasture) float64 {
		return table.Ratio(float64(w.lastTally.meals), float64(w.lastTally.moves))
	}),
	sdk.Gauge("skill", "", "Grazing over grass: 1 for a sheep dropped on a random cell, and less for a random walk, which retraces its steps.", func(w *Pasture) float64 {
		return table.Ratio(float64(w.lastTally.meals), float64(w.lastTally.moves)*w.cover())
	}),
	sdk.PerAgent("energy", "energy", "What the animal has left to move on.", func(w *Pasture, s agent.Slot) float64 { return w.animals.At(s).energy }),
	sdk.Attribute("x", "cells", "Column.", func(w *Pasture, s agent.Slot) float64 { return w.grid.Center(w.animals.At(s).cell).X }),
	sdk.Attribute("y", "cells", "Row.", func(w *Pasture, s agent.Slot) float64 { return w.grid.Center(w.animals.At(s).cell).Y }),
)

func (w *Pasture) cover() float64 {
	grown := 0
	for _, left := range w.countdown {
		if left == 0 {
			grown++
		}
	}
	return float64(grown) / float64(len(w.countdown))
}

// Reconfigure adopts new budgets, and a new regrowth time for grass eaten from now on.
func (w *Pasture) Reconfigure(_ sdk.Tick, p Params) error {
	w.Params = p
	return nil
}

// Scene shows the animals on the grass.
func (w *Pasture) Scene() ([]figure.Panel, error) {
	// The scale runs to 4 so that the grass stays pale under the animals.
	grass := w.grid.Paint("", 0, 4, func(c space.Cell) float64 { return float64(1 - min(w.countdown[c], 1)) })
	locate := func(s agent.Slot) (space.Vec, bool) { return w.grid.Point(w.animals.At(s).cell) }
	wolves := space.Marks(w.roster, "wolves", w.wolves.group, locate, nil)
	return w.grid.Scene(grass, w.sheep.byCell.Marks("sheep", w.sheep.group), wolves), nil
}
