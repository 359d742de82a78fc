// Package foragetorus is the environment "forage-torus", in which agents roam a torus and eat
// bundles of food that grow back elsewhere.
package foragetorus

import (
	"github.com/biotope/biotope/plugins/environment/internal/forager"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/space"
	"github.com/biotope/biotope/sdk/table"
)

// Plugin is the environment "forage-torus".
var Plugin = sdk.NewEnvironment(sdk.About{
	Name:         "forage-torus",
	Summary:      "Foragers roam a torus, sense the food in four cells, and eat bundles that grow back elsewhere.",
	Citations:    []string{forager.Citation},
	StateVersion: 1,
	Bits:         true,
}, New,
	sdk.PerGroup("efficiency", "food a move", "Food eaten per move, over the recent past.", (*World).efficiency),
	sdk.Gauge("blind_efficiency", "food a move", "The mean food in a cell with all grown back: about the most that a blind forager gets per move.",
		func(w *World) float64 { return float64(w.pasture.total) / float64(len(w.pasture.cells)) }),
	sdk.Gauge("food", "food", "Food on the grid.", func(w *World) float64 { return float64(w.pasture.standing()) }),
	sdk.Gauge("debt", "food", "Food that has been eaten and has not yet grown back.", func(w *World) float64 { return float64(w.pasture.debt) }),
	sdk.PerAgent("fitness", "food a step", "Food eaten over age.", func(w *World, s agent.Slot) float64 {
		b := &w.bodies[s]
		return float64(b.eaten) / float64(max(w.step-b.born, 1))
	}),
	sdk.PerAgent("age", "steps", "Time since birth.", func(w *World, s agent.Slot) float64 { return float64(w.step - w.bodies[s].born) }),
	sdk.Attribute("eaten", "food", "Food eaten since birth.", func(w *World, s agent.Slot) float64 { return float64(w.bodies[s].eaten) }),
	sdk.Attribute("x", "cells", "Column, from the left.", func(w *World, s agent.Slot) float64 { at, _ := w.locate(s); return at.X }),
	sdk.Attribute("y", "cells", "Row, from the bottom.", func(w *World, s agent.Slot) float64 { at, _ := w.locate(s); return at.Y }),
	sdk.Attribute("heading", "degrees", "Direction, anticlockwise from the x axis.", func(w *World, s agent.Slot) float64 {
		return float64(w.bodies[s].heading) * 360 / space.Headings
	}),
)

// Params are the settings of forage-torus.
type Params struct {
	Width       int     `default:"100" min:"3" max:"10000" unit:"cells" source:"paper" help:"Width of the torus."`
	Height      int     `default:"100" min:"3" max:"10000" unit:"cells" source:"paper" help:"Height of the torus."`
	Density     float64 `default:"0.8" min:"0" max:"1" source:"ours" live:"true" help:"Share of cells that start with a bundle of 1 to 9. A change adds or removes food to match."`
	RegrowEvery int64   `default:"10" min:"1" unit:"steps" source:"ours" live:"true" help:"Time between regrowths, each of which puts back all that was eaten."`
	Bite        int     `default:"9" min:"1" max:"9" unit:"food" source:"ours" live:"true" help:"The most that an agent eats in a step; 9 takes any bundle whole."`
	Window      float64 `default:"10000" min:"1" unit:"steps" source:"ours" live:"true" help:"How far back efficiency looks: food and moves each decay by one part in this many a step."`
	forager.Params
}

// Memory implements sdk.Sizer: two bytes a cell, and a body an agent.
func (p Params) Memory(agents int) float64 {
	return 2*float64(p.Width)*float64(p.Height) + 48*float64(agents)
}

// A tally is a group's food and moves: whole numbers for this step, whose sums do not depend on the
// order of acting, and decayed totals for the past.
type tally struct {
	food, moves         int64
	pastFood, pastMoves float64
}

// close adds the step to the past, of which it keeps a share.
func (t *tally) close(keep float64) {
	*t = tally{pastFood: decayed(t.pastFood, keep) + float64(t.food), pastMoves: decayed(t.pastMoves, keep) + float64(t.moves)}
}

// decayed ends at 0, so that a total to which nothing is added neither lingers nor turns denormal.
func decayed(total, keep float64) float64 {
	if total < 1e-9 {
		return 0
	}
	return float64(total * keep)
}

// efficiency is missing for a group that has died out or has not moved.
func (w *World) efficiency(g agent.Group) float64 {
	if w.roster.Count(g) == 0 {
		return table.Missing
	}
	var food, moves float64
	for i, t := range w.tallies {
		if g == agent.All || g == agent.Group(i) {
			food, moves = food+t.pastFood, moves+t.pastMoves
		}
	}
	return table.Ratio(food, moves)
}
