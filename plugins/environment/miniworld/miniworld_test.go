package miniworld

import (
	"slices"
	"testing"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
)

func oneTrial() (*World, sdk.Batch) {
	roster := agent.NewRoster(1)
	w, _ := New(sdk.Setup{Roster: roster}, param.Defaults[Params]())
	return w, sdk.Batch{Roster: roster, Slots: []agent.Slot{roster.Add(0, agent.Orphan)}}
}

func TestScriptedTrials(t *testing.T) {
	type step struct {
		sees   [4]float32
		does   []float32
		choice int32
	}
	const none = sdk.Undecided
	left, right, move, leftAndMove := []float32{1, 0, 0, 1}, []float32{0, 1, 0, 0}, []float32{0, 0, 1, 0}, []float32{1, 0, 1, 0}
	w, b := oneTrial()
	for name, script := range map[string][]step{
		"straight to the left": {{[4]float32{3, 0, 8}, leftAndMove, 0}},
		"blocked, then right":  {{[4]float32{3, 0, 8}, move, none}, {[4]float32{3, 0, 8}, right, none}, {[4]float32{0, 8, 0}, move, 1}},
		"past the left bundle": {{[4]float32{3, 0, 8}, left, none}, {[4]float32{0, 3, 0}, leftAndMove, none}, {[4]float32{0, 0, 3}, move, none}},
	} {
		if err := w.Begin(b, sdk.Rows{Data: []float32{3, 8}, Width: 2}); err != nil {
			t.Fatal(err)
		}
		for i, want := range script {
			observations, choices := sdk.Rows{Data: slices.Repeat([]float32{5}, 36), Width: 36}, []int32{9}
			_ = w.Observe(b, observations)
			_ = w.Act(b, sdk.Rows{Data: want.does, Width: 4})
			_ = w.Choices(b, choices)
			var seen [4]float32
			for sensor, on := range observations.Data {
				seen[sensor/9] += on
			}
			if seen != want.sees || choices[0] != want.choice {
				t.Errorf("%s, step %d: saw %v and chose %d; want %v and %d", name, i+1, seen, choices[0], want.sees, want.choice)
			}
		}
	}
}

func TestImpossibleBundlesAreRefused(t *testing.T) {
	w, b := oneTrial()
	for _, food := range []float32{-1, 2.5, 10} {
		if w.Begin(b, sdk.Rows{Data: []float32{1, food}, Width: 2}) == nil {
			t.Errorf("a bundle of %g was laid out", food)
		}
	}
}
