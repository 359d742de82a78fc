package greedy

import (
	"slices"
	"strings"
	"testing"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
)

// stage has the ports in an order of its own, and three sensors to a field.
func stage(encoding string) sdk.Stage {
	return sdk.Stage{
		Observations: sdk.Ports{{Name: "light"}, {Name: "food", Shape: []int{3, 3}, Encoding: encoding}},
		Actions:      sdk.Ports{{Name: "eat"}, {Name: "call"}, {Name: "right"}, {Name: "left"}, {Name: "move"}},
	}
}

func TestGoesForMore(t *testing.T) {
	left, straight, right := []float32{1, 0, 0, 1, 1}, []float32{1, 0, 0, 0, 1}, []float32{1, 0, 1, 0, 1}
	for _, c := range []struct {
		encoding   string
		sees, want []float32
	}{
		{"random-position", []float32{9, 0, 0, 1, 0, 0, 0, 1, 1, 0}, right},
		{"thermometer", []float32{9, 1, 1, 1, 1, 1, 0, 1, 0, 0}, left},
		{"thermometer", []float32{9, 1, 1, 0, 1, 1, 0, 1, 1, 0}, straight},
		{"one-hot", []float32{9, 0, 0, 1, 1, 0, 0, 0, 1, 0}, left},
	} {
		brain, err := New(sdk.Setup{Stages: []sdk.Stage{stage(c.encoding)}}, Params{})
		if err != nil {
			t.Fatal(err)
		}
		roster, got := agent.NewRoster(1), []float32{7, 7, 7, 7, 7}
		b := sdk.Batch{Roster: roster, Slots: []agent.Slot{roster.Add(0, agent.Orphan)}}
		_ = brain.Think(b, sdk.Rows{Data: c.sees, Width: 10}, sdk.Rows{Data: got, Width: 5})
		if !slices.Equal(got, c.want) {
			t.Errorf("%s %v: did %v, not %v", c.encoding, c.sees, got, c.want)
		}
	}
}

func TestRefusesOtherPorts(t *testing.T) {
	blind, lame := stage("one-hot"), stage("one-hot")
	blind.Observations, lame.Actions = blind.Observations[:1], lame.Actions[:4]
	for want, s := range map[string]sdk.Stage{`observation "food"`: blind, `action "move"`: lame, `encoding "binary"`: stage("binary")} {
		if _, err := New(sdk.Setup{Stages: []sdk.Stage{s}}, Params{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error %v does not name the %s", err, want)
		}
	}
}
