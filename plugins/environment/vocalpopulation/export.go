package vocalpopulation

import (
	"fmt"

	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
)

// Export implements sdk.Exporter.
func (w *World) Export(name string, s agent.Slot, in sdk.Rows) (sdk.Rows, error) {
	out := sdk.Rows{Width: 1}
	switch {
	case name == speech.ExportSpace:
		if out.Data = []float32{0}; w.vowels() {
			out.Data[0] = 1
		}
	case name == speech.ExportIsland && s != agent.None:
		out.Data = []float32{float32(w.bodies.At(s).Island)}
	case name == speech.ExportSound:
		out.Resize(in.Len(), 2)
		for i, x := range tract.Points[tract.Articulation](in) {
			tract.Write(out.Row(i), w.tract.Sound(x))
		}
	case name == speech.ExportUtterance:
		out.Width = len(tract.Formants{})
		for x, samples := range w.trajectory(tract.Points[tract.Articulation](in)) {
			f := w.tract.Formants(x)
			for range samples {
				out.Data = append(out.Data, float32(f[0]), float32(f[1]), float32(f[2]), float32(f[3]))
			}
		}
	default:
		return sdk.Rows{}, sdk.ErrNoExport
	}
	return out, nil
}

// Scene shows where everyone is, in the colour of their island.
func (w *World) Scene() ([]figure.Panel, error) {
	var islands []figure.Series
	for i, plane := range w.planes {
		name := "speakers"
		if w.Islands > 1 {
			name = fmt.Sprint("island ", i)
		}
		islands = append(islands, plane.Marks(name, agent.All, nil))
	}
	return w.planes[0].Scene(islands...), nil
}
