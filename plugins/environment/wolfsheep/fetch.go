package wolfsheep

import (
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/space"
)

// fetcher reads ahead the cells that a random walk will take some animals to. Only speed depends on it.
func (w *Pasture) fetcher(b sdk.Batch, h *herd) func([]agent.Slot) {
	return func(slots []agent.Slot) {
		cells := make([]space.Cell, 0, 64) // on the stack
		for _, s := range slots {
			r := b.Rand(s)
			cells = append(cells, w.grid.Step(w.animals.At(s).cell, space.Heading(r.IntN(space.Headings))))
		}
		if w.sheep.byCell.FetchPlaces(cells); h == &w.sheep {
			w.sheep.byCell.Fetch(slots)
			w.countdown.Fetch(cells)
		}
	}
}
