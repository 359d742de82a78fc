package space_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/space"
)

func TestAPictureOfFineStripesIsHalfOfEach(t *testing.T) {
	g := must(space.NewGrid(512, 40, space.Walls))
	cells := g.Paint("", 0, 1, func(c space.Cell) float64 { return float64(c % 2) })
	if mean := stat.Mean(cells.Values, nil); cells.Width != 256 || math.Abs(mean-0.5) > 0.03 {
		t.Errorf("%d across, with a mean of %g", cells.Width, mean)
	}
}

func TestASampleKeepsTheGroupsInProportion(t *testing.T) {
	roster := agent.NewRoster(2)
	g := must(space.NewMultiGrid(roster, 1, 1, space.Walls))
	for group, count := range []int{16000, 4000} {
		for range count {
			g.Place(roster.Add(agent.Group(group), agent.Orphan), 0)
		}
	}
	if many, few := len(g.Marks("", 0).X), len(g.Marks("", 1).X); many != 4000 || few != 1000 {
		t.Errorf("%d and %d are shown", many, few)
	}
}
