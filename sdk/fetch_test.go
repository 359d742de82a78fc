package sdk_test

import (
	"slices"
	"testing"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/space"
)

func TestFetchingYieldsTheLivingAndFetchesFirstInALargeWorld(t *testing.T) {
	for agents, large := range map[int]bool{1000: false, 150_001: true} {
		b := sdk.Batch{Roster: agent.NewRoster(1)}
		agent.NewColumn[struct{}](b.Roster)
		fetched := agent.NewColumn[int](b.Roster)
		grid, err := space.NewMultiGrid(b.Roster, 3, 3, space.Walls)
		if err != nil {
			t.Fatal(err)
		}
		for i := range agents {
			if b.Slots = append(b.Slots, b.Roster.Add(0, agent.Orphan)); i < 100 { // the grid never hears of the rest
				grid.Place(b.Slots[i], space.Cell(i%9))
			}
		}
		slices.Reverse(b.Slots)
		next := 0
		for row, s := range b.Fetching(func(slots []agent.Slot) {
			grid.Fetch(slots)
			grid.FetchPlaces([]space.Cell{space.Nowhere, 8})
			for _, s := range slots {
				*fetched.At(s)++
			}
		}) {
			if n := *fetched.At(s); row != next || s != b.Slots[row] || n > 1 || (n == 1) != large {
				t.Fatalf("%d agents: got slot %d in row %d, fetched %d times; want row %d", agents, s, row, n, next)
			}
			if next += 2; row+1 < agents {
				b.Roster.Kill(b.Slots[row+1])
			}
		}
		if next < agents {
			t.Errorf("%d agents: the loop stopped before row %d", agents, next)
		}
	}
}
