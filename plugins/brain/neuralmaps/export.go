package neuralmaps

import (
	"fmt"

	"github.com/biotope/biotope/plugins/internal/meanshift"
	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/vec"
)

// Export implements sdk.Exporter.
func (b *Brain) Export(name string, s agent.Slot, in sdk.Rows) (sdk.Rows, error) {
	a := b.living(s)
	if a == nil {
		return sdk.Rows{}, sdk.ErrNoExport
	}
	b.attend(a)
	switch {
	case name == speech.ExportWidths:
		return sdk.Rows{Data: []float32{b.PerceptualWidth, b.MotorWidth}, Width: 2}, nil
	case name == speech.ExportPerceptual:
		return tract.Rows(a.sounds(), 2), nil
	case name == speech.ExportMotor:
		var out sdk.Rows
		out.Resize(b.Neurons, b.dimensions)
		for i := range out.Data {
			out.Data[i] = a.motor[i%b.dimensions][i/b.dimensions]
		}
		return out, nil
	case name == speech.ExportRelaxPerceptual:
		if err := checkProbes(name, in, 2); err != nil {
			return sdk.Rows{}, err
		}
		e, lateral := a.diary.replay(b.bench(0))
		n := lateral.weights.Cols
		return relax(in, [][]float32{e.axes[0][:n], e.axes[1][:n]}, e.size[:n], b.PerceptualWidth, lateral.weights), nil
	case name == speech.ExportRelaxMotor && b.MotorLateral:
		if err := checkProbes(name, in, b.dimensions); err != nil {
			return sdk.Rows{}, err
		}
		size := filled(vec.Pad(b.Neurons), 1)
		clear(size[b.Neurons:])
		return relax(in, a.motor, size, b.MotorWidth, a.lateral.weights), nil
	}
	return sdk.Rows{}, sdk.ErrNoExport
}

func checkProbes(name string, in sdk.Rows, width int) error {
	if in.Width != width {
		return fmt.Errorf("the export %s takes rows of %d numbers, not %d", name, width, in.Width)
	}
	return nil
}

// sounds returns the preferred sound of each perceptual neuron. A newborn has none until it wakes.
func (a *speaker) sounds() []tract.Sound {
	if a.ear.units == 0 {
		return nil
	}
	sounds := make([]tract.Sound, len(a.unit))
	for i, u := range a.unit {
		sounds[i] = a.ear.sound(int(u))
	}
	return sounds
}

// Scene shows the attractors of all speakers together, and the perceptual neurons of the first two.
func (b *Brain) Scene() ([]figure.Panel, error) {
	const mostSpeakers, mostMaps, starts, leastShare = 50, 2, 50, 0.04
	b.catchUp()
	all := figure.Series{Mark: figure.Points}
	panels := []figure.Panel{b.chart.Panel("Everyone's attractors")}
	shown := 0
	for s := range b.speakers {
		a := b.living(agent.Slot(s))
		if a == nil {
			continue
		}
		if shown++; shown > mostSpeakers {
			break
		}
		neurons := a.sounds()
		attractors, _ := meanshift.New(neurons, float64(b.PerceptualWidth)).Clusters(neurons[:min(starts, len(neurons))], leastShare)
		for all = b.chart.Plot(all, attractors); len(all.IDs) < len(all.X); {
			all.IDs = append(all.IDs, uint64(a.id))
		}
		if shown <= mostMaps {
			cloud := figure.Series{Mark: figure.Points, Weight: figure.Faint, Color: figure.Grey}
			for u := range a.ear.units {
				cloud.Add(b.chart.Place(a.ear.sound(u)))
			}
			panel := b.chart.Panel(fmt.Sprintf("Perceptual neurons of agent %d", a.id))
			panel.Series = []figure.Series{cloud, b.chart.Plot(figure.Series{Mark: figure.Points, Color: 1}, attractors)}
			panels = append(panels, panel)
		}
	}
	panels[0].Series = []figure.Series{all}
	return panels, nil
}
