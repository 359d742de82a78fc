package timeline

import (
	"math"
	"slices"
	"testing"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/table"
)

func TestAShortHistoryIsExactAndByGroup(t *testing.T) {
	h := New([]scenario.Measure{
		{Base: "environment.energy", Group: agent.All}, {Base: "agents.count", Group: 1}, {Base: "environment.energy", Group: 1},
	}, []sdk.Group{{Name: "sheep"}, {Name: "wolves"}})
	h.Add(10, []float64{1, 2, 3})
	h.Add(11, []float64{4, 0, table.Missing})
	panels := h.Panels()
	if len(panels) != 2 || panels[0].Title != "energy" || len(panels[0].Series) != 2 {
		t.Fatalf("got %+v", panels)
	}
	all, wolves := panels[0].Series[0], panels[0].Series[1]
	if all.Name != "all" || !slices.Equal(all.X, []float64{10, 11}) || !slices.Equal(all.Y, []float64{1, 4}) {
		t.Errorf("everyone's line is %+v", all)
	}
	if wolves.Name != "wolves" || wolves.Y[0] != 3 || !table.IsMissing(wolves.Y[1]) || wolves.Color != panels[1].Series[0].Color {
		t.Errorf("the wolves' lines are %+v and %+v", wolves, panels[1].Series[0])
	}
}

func TestALongHistoryStaysSmallAndKeepsItsPeaks(t *testing.T) {
	h := New([]scenario.Measure{{Group: agent.All}}, nil)
	peaks := map[int]float64{17: 9, 654_321: -9}
	for step := range 1_000_000 {
		value := float64(step%3) + peaks[step]
		if step > 900_000 {
			value = table.Missing
		}
		h.Add(float64(step), []float64{value})
	}
	line := h.Panels()[0].Series[0]
	if len(line.X) > 2*maxSpans || len(line.X) < maxSpans || !slices.IsSorted(line.X) || !math.IsNaN(line.Y[len(line.Y)-1]) {
		t.Errorf("%d points, in order %v, ending in %v", len(line.X), slices.IsSorted(line.X), line.Y[len(line.Y)-1])
	}
	for step, peak := range peaks {
		if i := slices.Index(line.X, float64(step)); i < 0 || line.Y[i] != float64(step%3)+peak {
			t.Errorf("the peak at step %d is lost", step)
		}
	}
}
