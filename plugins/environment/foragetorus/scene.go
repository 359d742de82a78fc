package foragetorus

import (
	"github.com/biotope/biotope/plugins/environment/internal/forager"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
)

// A scene shows at most this many cells a side, and this many agents of a group.
const (
	sceneSide   = 200
	sceneAgents = 2000
)

// Scene pictures the food, and each group's agents with their headings. A large torus is sampled.
func (w *World) Scene() ([]figure.Panel, error) {
	width, height := w.params.Width, w.params.Height
	food := &figure.Cells{
		Width: min(width, sceneSide), Label: "food", Max: forager.MaxFood,
		X0: -0.5, X1: float64(width) - 0.5, Y0: -0.5, Y1: float64(height) - 0.5,
	}
	rows := min(height, sceneSide)
	for y := range rows {
		for x := range food.Width {
			food.Values = append(food.Values, float64(w.pasture.cells[y*height/rows*width+x*width/food.Width]))
		}
	}
	panel := figure.Panel{
		Square: width == height, Cells: food,
		X: figure.Axis{Min: food.X0, Max: food.X1, Hidden: true}, Y: figure.Axis{Min: food.Y0, Max: food.Y1, Hidden: true},
	}
	for g, group := range w.groups {
		agents := figure.Series{Mark: figure.Points, Name: group.Name, Color: figure.Color(g + 2)} // 1 is the hue of the food
		for s := range w.roster.Living(agent.Group(g)) {
			if len(agents.X) == sceneAgents {
				break
			}
			dx, dy := w.bodies[s].heading.Step()
			agents.Add(w.position(s))
			agents.DX, agents.DY = append(agents.DX, float64(dx)), append(agents.DY, float64(dy))
			agents.IDs = append(agents.IDs, uint64(w.roster.ID(s)))
		}
		panel.Series = append(panel.Series, agents)
	}
	return []figure.Panel{panel}, nil
}
