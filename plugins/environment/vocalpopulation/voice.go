package vocalpopulation

import (
	"iter"

	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/rng"
)

// The stages.
const (
	wake = iota
	babble
	speak
	hear
)

func (w *World) sampleWidth() int { return speech.Articulation + w.tract.Dimensions() }

func (w *World) vowels() bool { return w.tract == tract.DeBoer{} }

// Stages implements sdk.Environment.
func (w *World) Stages() []sdk.Stage {
	targets := func(n int) sdk.Ports {
		return sdk.Ports{{Name: speech.PortTargets, Shape: []int{n, w.MaxTargets, w.tract.Dimensions()}, Max: 1}}
	}
	vocalisations := func(n int) sdk.Ports {
		return sdk.Ports{{Name: speech.PortVocalisations, Shape: []int{n, w.samples(w.MaxTargets), w.sampleWidth()}, Min: -1, Max: 2}}
	}
	sounds := sdk.Port{Name: speech.PortSounds, Shape: []int{speech.FirstSounds, 2}, Min: -1, Max: 2}
	if w.vowels() {
		sounds.Encoding = speech.EncodingVowels
	}
	babbles := max(w.Babbles, 1) // a port cannot be empty
	return []sdk.Stage{
		wake: {
			Name: speech.StageWake, Picked: true, Observations: sdk.Ports{sounds}, Actions: targets(babbles),
			Help: "Each newborn is given the sounds of random articulations, and picks targets to babble.",
		},
		babble: {
			Name: speech.StageBabble, Picked: true, Observations: vocalisations(babbles),
			Help: "Each newborn feels and hears its own babbling.",
		},
		speak: {
			Name: speech.StageSpeak, Picked: true, Actions: targets(1),
			Help: "A random agent picks articulatory targets, and its tract glides through them.",
		},
		hear: {
			Name: speech.StageHear, Picked: true, Observations: vocalisations(1),
			Help: "The speaker and its nearest neighbours hear the trajectory; the speaker also feels it.",
		},
	}
}

// Observe implements sdk.Observer.
func (w *World) Observe(b sdk.Batch, observations sdk.Rows) error {
	if b.Stage == hear || len(b.Slots) < 2 {
		w.observe(b, observations, 0, len(b.Slots))
	} else { // a newborn is given thousands of sounds
		w.workers.Split(len(b.Slots), 1, func(_, from, to int) { w.observe(b, observations, from, to) })
	}
	return nil
}

// observe fills the rows from one up to another.
func (w *World) observe(b sdk.Batch, observations sdk.Rows, from, to int) {
	b.Slots = b.Slots[from:to]
	for i, s := range b.All() {
		switch row := observations.Row(from + i); b.Stage {
		case wake:
			for r := b.Rand(s); len(row) > 0; row = row[2:] {
				tract.Write(row[:2], w.tract.Sound(tract.Random(&r)))
			}
		case babble:
			for n, targets := range w.babbling[s] {
				w.vocalise(row[n*len(w.said):][:len(w.said)], targets)
			}
		case hear:
			if copy(row, w.said); s != w.speaker {
				w.overhear(row)
			}
		}
	}
}

// overhear leaves of a vocalisation what a listener gets: the sound alone.
func (w *World) overhear(row []float32) {
	for width := w.sampleWidth(); len(row) > 0 && row[speech.Source] != speech.Silence; row = row[width:] {
		row[speech.Source] = speech.Other
		clear(row[speech.Articulation:width])
	}
}

// Act implements sdk.Environment.
func (w *World) Act(b sdk.Batch, actions sdk.Rows) error {
	for i, s := range b.All() {
		switch r := b.Rand(s); b.Stage {
		case wake:
			planned := sdk.Rows{Data: actions.Row(i), Width: w.MaxTargets * w.tract.Dimensions()}
			for n := range w.Babbles {
				w.babbling[s] = append(w.babbling[s], w.choose(nil, planned.Row(n), &r))
			}
		case babble:
			delete(w.babbling, s)
		case speak:
			w.targets = w.choose(w.targets[:0], actions.Row(i), &r)
			w.vocalise(w.said, w.targets)
			w.bodies.At(s).Spoken++
		case hear:
			if s != w.speaker {
				w.totals.Hearings++
			}
		}
	}
	return nil
}

// choose appends the first few of the targets that a brain offers, kept within the tract's reach.
func (w *World) choose(targets []tract.Articulation, offered []float32, r *rng.Stream) []tract.Articulation {
	dimensions := w.tract.Dimensions()
	for k := range w.MinTargets + r.IntN(w.MaxTargets-w.MinTargets+1) {
		x := tract.Read[tract.Articulation](offered[k*dimensions:][:dimensions])
		for d := range x {
			x[d] = min(max(x[d], 0), 1)
		}
		targets = append(targets, x)
	}
	return targets
}

// vocalise writes a vocalisation as its speaker senses it.
func (w *World) vocalise(row []float32, targets []tract.Articulation) {
	width := w.sampleWidth()
	for x, samples := range w.trajectory(targets) {
		sound := w.tract.Sound(x)
		for range samples {
			row[speech.Source] = speech.Own
			tract.Write(row[speech.Sound:speech.Articulation], sound)
			tract.Write(row[speech.Articulation:width], x)
			row = row[width:]
		}
	}
	clear(row)
}

// trajectory yields each articulation on the way through the targets, and how many samples it lasts.
// A glide is eased by 10u³ − 15u⁴ + 6u⁵, the movement of least jerk.
func (w *World) trajectory(targets []tract.Articulation) iter.Seq2[tract.Articulation, int] {
	return func(yield func(tract.Articulation, int) bool) {
		for k, to := range targets {
			for q := 1; k > 0 && q <= w.Glide; q++ {
				u, x := float64(q)/float64(w.Glide+1), targets[k-1]
				eased := u * u * u * (10 + float64(u*(float64(6*u)-15)))
				for d := range x {
					x[d] += float64(eased * (to[d] - x[d]))
				}
				if !yield(x, 1) {
					return
				}
			}
			if !yield(to, w.Rest) {
				return
			}
		}
	}
}
