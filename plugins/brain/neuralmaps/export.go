package neuralmaps

import (
	"fmt"
	"slices"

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

// Scene shows every speaker's attractors over a sample of its perceptual neurons, and the first two
// speakers in full. Of a crowd it shows the first 200.
func (b *Brain) Scene() ([]figure.Panel, error) {
	const mostSpeakers, mostNeurons, inFull, starts, leastShare = 200, 2000, 2, 50, 0.04
	b.catchUp()
	var shown []*speaker
	for s := range b.speakers {
		if a := b.living(agent.Slot(s)); a != nil && len(shown) < mostSpeakers {
			shown = append(shown, a)
		}
	}
	panels := []figure.Panel{b.chart.Panel("All speakers")}
	// plot adds a speaker to a panel. Neurons are in no order, so the first few are a fair sample.
	plot := func(p *figure.Panel, a *speaker, neurons, attractors []tract.Sound) {
		if p.Series == nil {
			p.Series = []figure.Series{
				{Mark: figure.Points, Name: "perceptual neurons", Color: figure.Grey, Weight: figure.Faint},
				{Mark: figure.Points, Name: "attractors", Color: 1},
			}
		}
		for i, sounds := range [][]tract.Sound{neurons, attractors} {
			p.Series[i] = b.chart.Plot(p.Series[i], sounds)
		}
		p.Series[1].IDs = append(p.Series[1].IDs, slices.Repeat([]uint64{uint64(a.id)}, len(attractors))...)
	}
	for i, a := range shown {
		neurons := a.sounds()
		first := func(n int) []tract.Sound { return neurons[:min(n, len(neurons))] }
		attractors, _ := meanshift.New(neurons, float64(b.PerceptualWidth)).Clusters(first(starts), leastShare)
		if plot(&panels[0], a, first(mostNeurons/len(shown)), attractors); i < inFull {
			panels = append(panels, b.chart.Panel(fmt.Sprint("Agent ", a.id)))
			plot(&panels[i+1], a, first(mostNeurons), attractors)
		}
	}
	return panels, nil
}
