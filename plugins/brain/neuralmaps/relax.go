package neuralmaps

import (
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/vec"
)

const (
	// pageLength is how many vocalisations fill a page of a diary. 0.97²⁵⁶ is 0.0004.
	pageLength  = 256
	relaxations = 100
)

// A diary lets the weights within the perceptual map be learnt only when somebody asks for them.
// They act on nothing else, cost more than all the rest, and forget: so it keeps the last page or two
// of what was heard, with the map as it was before, to be played again.
type diary struct{ older, newer page }

type page struct {
	before  ear
	entries []entry
	samples []float32 // of all entries, end to end
}

type entry struct {
	Values      int // in samples
	Width, Rate float32
}

// note adds the vocalisation on the bench, before the ear hears it.
func (d *diary) note(e *ear, b *bench) {
	if len(d.newer.entries) == pageLength {
		d.older, d.newer = d.newer, d.older
		d.newer.entries, d.newer.samples = d.newer.entries[:0], d.newer.samples[:0]
	}
	p := &d.newer
	if len(p.entries) == 0 {
		p.before.copyFrom(e)
	}
	p.entries = append(p.entries, entry{b.samples.Len() * soundColumns, b.PerceptualWidth, b.PerceptualRate})
	for t := range b.samples.Len() {
		p.samples = append(p.samples, b.samples.Row(t)[:soundColumns]...)
	}
}

func (e *ear) copyFrom(other *ear) {
	e.units, e.size = other.units, append(e.size[:0], other.size...)
	for d := range e.axes {
		e.axes[d] = append(e.axes[d][:0], other.axes[d]...)
	}
}

// replay returns the map at the end of the diary, and its weights: L ← decay·L + Σ dP·dPᵀ.
func (d *diary) replay(b *bench) (e ear, lateral covariance) {
	if e.copyFrom(&d.newer.before); len(d.older.entries) > 0 {
		e.copyFrom(&d.older.before)
	}
	lateral = lateral.blank(vec.Pad(e.units))
	defer func(width int) { b.samples.Width = width }(b.samples.Width)
	b.samples.Width = soundColumns
	for _, p := range []page{d.older, d.newer} {
		for _, entry := range p.entries {
			b.lay(p.samples[:entry.Values], entry.Rate)
			heard := e.total(e.listen(b, entry.Width, entry.Rate))
			lateral.learn(b, heard, heard)
			p.samples = p.samples[entry.Values:]
		}
	}
	return e, lateral
}

// State implements state.Keeper.
func (d *diary) State(a *state.Archive) {
	for _, p := range []*page{&d.older, &d.newer} {
		a.Keep(&p.before)
		state.Slice(a, &p.entries)
		state.Slice(a, &p.samples)
	}
}

// relax excites a map with each probe, passes the activity through the weights within the map,
//
//	act ← max(0, L·act), normalised
//
// and returns the population vector Σ actᵢ·vᵢ / Σ actᵢ at the end. Activity that the weights would
// put out stays as it is, and a probe that excites nothing is returned unchanged.
func relax(probes sdk.Rows, axes [][]float32, size []float32, width float32, weights vec.Matrix) sdk.Rows {
	n := weights.Cols
	activity, input, perNeuron := vec.NewMatrix(probes.Len(), n), vec.NewMatrix(probes.Len(), n), vec.Make(n)
	for u, neurons := range size {
		if neurons > 0 {
			perNeuron[u] = 1 / neurons
		}
	}
	for p := range activity.Rows {
		vec.Gaussian(activity.Row(p), axes, probes.Row(p), width)
	}
	for range relaxations {
		vec.Mul(input, activity, weights)
		for p := range activity.Rows {
			if best := vec.Rectify(input.Row(p), input.Row(p), perNeuron); best > faintest {
				clear(activity.Row(p))
				vec.AddScaled(activity.Row(p), input.Row(p), 1/best)
			}
		}
	}
	ends := sdk.Rows{Data: slices.Clone(probes.Data), Width: probes.Width}
	for p := range activity.Rows {
		if total := activity.Row(p); vec.Rectify(total, total, size) > 0 {
			for d, axis := range axes {
				ends.Row(p)[d] = vec.Dot(total, axis) / vec.Sum(total)
			}
		}
	}
	return ends
}
