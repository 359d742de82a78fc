package neuralmaps

import (
	"math"
	"slices"

	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/vec"
)

// An ear is a perceptual map.
//
// Neurons that have come to prefer the same sound respond and move alike for ever after, so they are
// fused into one unit, whose weights and mean activity are the sums of theirs.
type ear struct {
	axes  [2][]float32 // preferred sounds
	size  []float32    // how many neurons each unit stands for
	units int
}

func newEar(n int) ear {
	return ear{axes: [2][]float32{filled(n, far), filled(n, far)}, size: vec.Make(n)}
}

func (e *ear) sound(u int) tract.Sound {
	return tract.Sound{float64(e.axes[0][u]), float64(e.axes[1][u])}
}

// listen plays the bench's samples in order, and returns the activity at its keys, with a row to spare:
//
//	Pᵢ = G(vᵢ, s, σp),  vᵢ += ηp·Pᵢ·(s − vᵢ)
func (e *ear) listen(b *bench, width, rate float32) vec.Matrix {
	n := vec.Pad(e.units)
	axes, heard := [2][]float32{e.axes[0][:n], e.axes[1][:n]}, view(b.heard, len(b.keys)+1, n)
	for k := range b.keys {
		activity := heard.Row(k)
		for t, end := b.span(k); t < end; t++ {
			sound := b.samples.Row(t)[speech.Sound:speech.Articulation]
			if vec.Gaussian(activity, axes[:], sound, width); rate == 0 {
				break
			}
			vec.Pull(axes[0], activity, rate, sound[0])
			vec.Pull(axes[1], activity, rate, sound[1])
			activity = b.row[:n]
		}
	}
	return heard
}

// total turns the activity of each unit into the sum over its neurons, in place.
func (e *ear) total(heard vec.Matrix) vec.Matrix {
	for k := range heard.Rows - 1 {
		vec.Rectify(heard.Row(k), heard.Row(k), e.size[:heard.Cols])
	}
	return heard
}

// State implements state.Keeper.
func (e *ear) State(a *state.Archive) {
	state.Value(a, &e.units)
	state.Slice(a, &e.axes[0])
	state.Slice(a, &e.axes[1])
	state.Slice(a, &e.size)
}

// tidy sorts the perceptual units along a curve that fills the plane, so that those which respond
// together lie together in memory. It fuses neighbours within tolerance·σp, whose activity cannot
// differ by as much as the tolerance.
func (a *speaker) tidy(b *bench) {
	const indexBits = 16
	from, to := a, b.spare
	b.order = b.order[:0]
	for u := range from.ear.units {
		b.order = append(b.order, zOrder(from.ear.sound(u))<<indexBits|uint64(u))
	}
	slices.Sort(b.order)

	v, radius := -1, float64(b.Tolerance*b.PerceptualWidth)
	for _, key := range b.order {
		u := int(key & (1<<indexBits - 1))
		if v < 0 || tract.Distance(from.ear.sound(u), to.ear.sound(v)) > radius {
			v++
			to.ear.axes[0][v], to.ear.axes[1][v], to.ear.size[v], to.link.pre[v] = 0, 0, 0, 0
			copy(to.link.weights.Row(v), from.link.weights.Row(u))
		} else {
			vec.AddScaled(to.link.weights.Row(v), from.link.weights.Row(u), 1)
		}
		to.link.pre[v] += from.link.pre[u]
		to.ear.size[v] += from.ear.size[u]
		for d, axis := range to.ear.axes {
			axis[v] += float32(from.ear.size[u] / to.ear.size[v] * (from.ear.axes[d][u] - axis[v]))
		}
		b.moved[u] = int32(v)
	}
	to.ear.units = v + 1
	for v++; v < len(to.ear.size); v++ {
		to.ear.axes[0][v], to.ear.axes[1][v], to.ear.size[v], to.link.pre[v] = far, far, 0, 0
		if v < vec.Pad(to.ear.units) {
			clear(to.link.weights.Row(v))
		}
	}
	for i, u := range a.unit {
		a.unit[i] = b.moved[u]
	}
	from.ear, to.ear = to.ear, from.ear
	from.link.weights, to.link.weights = to.link.weights, from.link.weights
	from.link.pre, to.link.pre = to.link.pre, from.link.pre
}

// zOrder returns a sound's place on Morton's curve through [−1, 3]², in 48 bits.
func zOrder(s tract.Sound) (place uint64) {
	for d, value := range s {
		x := uint64(math.Min(math.Max(value+1, 0), 3.99) * (1 << 22))
		x = (x | x<<16) & 0x0000ffff0000ffff
		x = (x | x<<8) & 0x00ff00ff00ff00ff
		x = (x | x<<4) & 0x0f0f0f0f0f0f0f0f
		x = (x | x<<2) & 0x3333333333333333
		x = (x | x<<1) & 0x5555555555555555
		place |= x << d
	}
	return place
}
