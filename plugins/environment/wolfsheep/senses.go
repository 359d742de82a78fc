package wolfsheep

import (
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/space"
)

// stage returns a herd's part of a step. It has ports only if the herd has a brain.
func (h *herd) stage(name, help string) sdk.Stage {
	stage := sdk.Stage{Name: name, Help: help, Groups: []agent.Group{h.group}}
	if h.thinks {
		around := []int{space.Headings}
		for _, sight := range []string{"grass", "sheep", "wolves"} {
			stage.Observations = append(stage.Observations, sdk.Port{Name: sight, Shape: around, Max: 1})
		}
		stage.Actions = sdk.Ports{{Name: "heading", Shape: around, Max: 1}}
	}
	return stage
}

// Observe shows each animal whether the cell on each heading has grown grass, a sheep, and a wolf.
// Where a wall stops the step entirely, it sees nothing.
func (w *Pasture) Observe(b sdk.Batch, observations sdk.Rows) error {
	for row, s := range b.All() {
		here, seen := w.animals.At(s).cell, observations.Row(row)
		clear(seen)
		for heading := range space.Headings {
			c := w.grid.Step(here, space.Heading(heading))
			for sight, there := range [...]bool{w.countdown[c] == 0, w.sheep.byCell.Latest(c) != agent.None, w.wolves.byCell.Latest(c) != agent.None} {
				if there && c != here {
					seen[sight*space.Headings+heading] = 1
				}
			}
		}
	}
	return nil
}
