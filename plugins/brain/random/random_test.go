package random

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
)

func TestEachPortHasItsDistribution(t *testing.T) {
	const agents, far = 20_000, sdk.Unbounded
	ports := sdk.Ports{{Shape: []int{2}, Min: -1, Max: 5}, {Min: 2, Max: far}, {Min: -far, Max: 2}, {Min: -far, Max: far}}
	b := sdk.Batch{Stage: 1, Roster: agent.NewRoster(1)}
	for range agents {
		b.Slots = append(b.Slots, b.Roster.Add(0, agent.Orphan))
	}
	var actions sdk.Rows
	actions.Resize(agents, ports.Width())
	brain, _ := New(sdk.Setup{Stages: []sdk.Stage{{}, {Actions: ports}}}, Params{})
	_ = brain.Think(b, sdk.Rows{}, actions)
	for j, want := range [][2]float64{{2, 3}, {2, 3}, {3, 1}, {1, 1}, {0, 1}} {
		values := make([]float64, agents)
		for i := range values {
			values[i] = float64(actions.Row(i)[j])
		}
		if mean, variance := stat.MeanVariance(values, nil); math.Abs(mean-want[0]) > 0.05 || math.Abs(variance-want[1]) > 0.1 {
			t.Errorf("action %d has mean %.2f and variance %.2f; want %v", j, mean, variance, want)
		}
	}
}
