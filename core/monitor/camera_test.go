package monitor

import (
	"testing"

	"github.com/biotope/biotope/sdk/figure"
)

func TestAFrameDoesNotFollowThePluginsState(t *testing.T) {
	state := []float64{1}
	panels := []figure.Panel{{Cells: &figure.Cells{Width: 1, Values: state}, Series: []figure.Series{{X: state, Y: state}}}}
	detach(panels)
	if state[0] = 2; panels[0].Cells.Values[0] != 1 || panels[0].Series[0].X[0] != 1 || panels[0].Series[0].Y[0] != 1 {
		t.Errorf("the frame is now %+v", panels[0])
	}
}
