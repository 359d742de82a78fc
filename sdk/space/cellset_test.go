package space_test

import (
	"testing"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/space"
)

func TestCountAroundRowsLongerThanAWord(t *testing.T) {
	for _, edges := range []space.Edges{space.Walls, space.Torus} {
		roster := agent.NewRoster(4)
		g := must(space.NewSingleGrid(roster, 131, 3, edges))
		var slots []agent.Slot
		for i := range 300 {
			slots = append(slots, roster.Add(agent.Group(i%2*2), agent.Orphan)) // groups 1 and 3 stay empty
		}
		if err := g.Scatter(slots, 1); err != nil {
			t.Fatal(err)
		}
		for _, radius := range []int{7, 28, 29, 60} {
			n := g.Moore(radius)
			for c := range space.Cell(g.Cells()) {
				want := map[agent.Group]int{}
				for s := range g.Around(c, n) {
					want[roster.Group(s)]++
					want[agent.All]++
				}
				for group := agent.All; group < 4; group++ {
					if got := g.CountAround(c, n, group); got != want[group] {
						t.Fatalf("%s, radius %d, group %d around %d: got %d, want %d", edges, radius, group, c, got, want[group])
					}
				}
			}
		}
	}
}
