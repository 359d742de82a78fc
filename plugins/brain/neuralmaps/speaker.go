package neuralmaps

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/vec"
)

const (
	// far is the preferred value of the neurons that pad a map to whole vectors. They never respond.
	far = 1e6
	// tidyEvery is how many vocalisations an agent hears between two sortings of its perceptual map.
	tidyEvery = 50
	// faintest is the least input that counts as activity. The inverse of less could overflow.
	faintest = 1e-30
	// soundColumns is the width of a sample without its articulation.
	soundColumns = speech.Articulation
)

// A speaker is one agent's maps.
type speaker struct {
	id      agent.ID
	ear     ear
	unit    []int32     // of each perceptual neuron
	motor   [][]float32 // preferred articulations, by axis
	link    covariance  // from perceptual units to motor neurons
	lateral covariance  // within the motor map, if that is asked for
	diary   diary
	heard   int // vocalisations

	waking          []float32 // first sounds that wait
	babbling, queue []float32 // vocalisations that wait, end to end
	backlog         int       // a rough measure of the work that waits; 0 if there is none
}

// newSpeaker returns blank maps. They take over the memory of old, which may be nil.
func newSpeaker(b *Brain, id agent.ID, old *speaker) *speaker {
	n := vec.Pad(b.Neurons)
	if old == nil {
		old = &speaker{}
	}
	a := &speaker{id: id, ear: newEar(n), unit: make([]int32, b.Neurons), link: old.link.blank(n)}
	for range b.dimensions {
		a.motor = append(a.motor, filled(n, far))
	}
	if b.MotorLateral && id != 0 {
		a.lateral = old.lateral.blank(n)
	}
	return a
}

func filled(n int, value float32) []float32 {
	values := vec.Make(n)
	for i := range values {
		values[i] = value
	}
	return values
}

// wake tunes each perceptual neuron to one of the sounds.
func (a *speaker) wake(sounds []float32, b *bench) {
	// The weights are zero already, but fresh memory that is read before it is written faults twice.
	clear(a.link.weights.Data)
	a.ear.units = len(a.unit)
	for i := range a.unit {
		a.unit[i], a.ear.axes[0][i], a.ear.axes[1][i], a.ear.size[i] = int32(i), sounds[2*i], sounds[2*i+1], 1
	}
	a.tidy(b)
}

// enqueue has a vocalisation wait. One's own is twice the work, as it is also learnt from.
func (a *speaker) enqueue(vocalisation []float32) {
	a.queue = append(a.queue, vocalisation...)
	if a.backlog++; vocalisation[speech.Source] == speech.Own {
		a.backlog++
	}
}

// drain goes through all that waits.
func (a *speaker) drain(b *bench) {
	if a.waking != nil {
		a.wake(a.waking, b)
	}
	width := (b.mix.Rows - 1) * b.samples.Width
	for vocalisation := range slices.Chunk(a.babbling, width) {
		if b.lay(vocalisation, 0); len(b.keys) > 0 {
			a.feel(b)
			a.learn(b, a.ear.listen(b, b.PerceptualWidth, 0))
		}
	}
	for vocalisation := range slices.Chunk(a.queue, width) {
		if b.lay(vocalisation, b.PerceptualRate); len(b.keys) > 0 {
			a.hear(b, vocalisation[speech.Source] == speech.Own)
		}
	}
	a.waking, a.babbling, a.queue, a.backlog = nil, nil, a.queue[:0], 0
}

// hear is all that one vocalisation does to an agent.
func (a *speaker) hear(b *bench, own bool) {
	a.diary.note(&a.ear, b)
	if own {
		a.feel(b)
	}
	heard := a.ear.listen(b, b.PerceptualWidth, b.PerceptualRate)
	if !own || b.AttuneOwn {
		a.attune(b, a.propagate(b, heard))
	}
	if own {
		a.learn(b, heard)
	}
	if a.heard++; a.heard%tidyEvery == 0 {
		a.tidy(b)
	}
}

// feel records the motor activity of one's own articulation: Mⱼ = G(mⱼ, x, σm).
func (a *speaker) feel(b *bench) {
	for k, t := range b.keys {
		vec.Gaussian(b.said.Row(k), a.motor, b.samples.Row(t)[speech.Articulation:], b.MotorWidth)
	}
}

// propagate returns Σᵢ Pᵢ·Wᵢⱼ for each key. A few keys at a time, it skips the units that none of them excites.
func (a *speaker) propagate(b *bench, heard vec.Matrix) vec.Matrix {
	weights, one, union := a.link.weights.Slice(0, heard.Cols), b.bits[:words(heard.Cols)], b.union[:words(heard.Cols)]
	for from := 0; from < len(b.keys); from += tile {
		to := min(from+tile, len(b.keys))
		clear(union)
		for k := from; k < to; k++ {
			vec.AtLeast(one, heard.Row(k), b.Tolerance)
			for w, word := range one {
				union[w] |= word
			}
		}
		active := b.active[:0]
		for w, word := range union {
			for ; word != 0; word &= word - 1 {
				active = append(active, int32(64*w+bits.TrailingZeros64(word)))
			}
		}
		vec.MulRows(b.drive.Slice(from, to), heard.Slice(from, to), weights, active)
		b.active = active
	}
	return b.drive
}

// attune draws the motor neurons toward the most active one, k, for each sample in turn:
//
//	aⱼ = driveⱼ / (M̄ⱼ + 0.00001),  mⱼ += ηm·max(0, aⱼ/aₖ)·(mₖ − mⱼ)
func (a *speaker) attune(b *bench, drive vec.Matrix) {
	gain := b.gain[:b.Neurons]
	for j, mean := range a.link.post[:len(gain)] {
		if gain[j] = 1; b.Normalise {
			gain[j] = 1 / (mean + 0.00001)
		}
	}
	for k := range b.keys {
		samples := drive.Slice(k, k+1)
		if from, to := b.span(k); to-from > 1 {
			samples = b.between.Slice(0, to-from)
			vec.Mul(samples, b.mix.Slice(from, to).Columns(k, k+2), drive.Slice(k, k+2))
		}
		for t := range samples.Rows {
			if best := vec.Rectify(b.row, samples.Row(t), b.gain); best > faintest {
				winner := vec.Index(b.row, best)
				for _, axis := range a.motor {
					vec.Pull(axis, b.row, b.MotorRate/best, axis[winner])
				}
			}
		}
	}
}

// learn strengthens the weights between neurons that were active together in one's own vocalisation.
func (a *speaker) learn(b *bench, heard vec.Matrix) {
	said := b.said.Slice(0, heard.Rows)
	if b.LearnOwn {
		a.link.learn(b, a.ear.total(heard), said)
	}
	if b.MotorLateral {
		a.lateral.learn(b, said, said)
	}
}

var errDamaged = errors.New("the saved maps are damaged")

// State implements state.Keeper.
func (a *speaker) State(archive *state.Archive) {
	archive.Keep(&a.ear, &a.diary)
	state.Value(archive, &a.heard)
	state.Fixed(archive, a.unit)
	for _, axis := range a.motor {
		state.Fixed(archive, axis)
	}
	if a.ear.units < 0 || a.ear.units > len(a.unit) {
		archive.Fail(errDamaged)
		return
	}
	a.link.state(archive, vec.Pad(a.ear.units))
	a.lateral.state(archive, a.lateral.weights.Rows)
}
