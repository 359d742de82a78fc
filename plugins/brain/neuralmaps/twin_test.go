package neuralmaps

import (
	"math"

	"github.com/biotope/biotope/plugins/internal/speech"
)

// A twin is one agent as the model's equations have it: float64, every term, and nothing put off.
type twin struct {
	Params
	v, m          [][]float64 // a preferred vector a neuron
	link, lateral hebbian
	motorLateral  hebbian
}

type hebbian struct {
	w         [][]float64
	pre, post []float64
	n         int
}

func (h *hebbian) learn(p Params, pre, post [][]float64) {
	if h.w == nil {
		h.pre, h.post = make([]float64, p.Neurons), make([]float64, p.Neurons)
		for range p.Neurons {
			h.w = append(h.w, make([]float64, p.Neurons))
		}
	}
	for _, row := range h.w {
		for j := range row {
			row[j] *= float64(p.Decay)
		}
	}
	for t := range pre {
		h.n++
		for i, row := range h.w {
			for j := range row {
				row[j] += (pre[t][i] - h.pre[i]) * (post[t][j] - h.post[j])
			}
		}
		rho := max(1/float64(h.n), float64(p.MeanRate))
		for i := range h.pre {
			h.pre[i] += rho * (pre[t][i] - h.pre[i])
			h.post[i] += rho * (post[t][i] - h.post[i])
		}
	}
}

func wide(x []float32) (y []float64) {
	for _, value := range x {
		y = append(y, float64(value))
	}
	return y
}

func respond(neurons [][]float64, x []float64, sigma float32) (activity []float64) {
	for _, v := range neurons {
		square := 0.0
		for d := range v {
			square += (v[d] - x[d]) * (v[d] - x[d])
		}
		activity = append(activity, math.Exp(-square/2/float64(sigma)/float64(sigma)))
	}
	return activity
}

func approach(v, target []float64, share float64) {
	for d := range v {
		v[d] += share * (target[d] - v[d])
	}
}

func (a *twin) hear(vocalisation []float32, babbling bool) {
	var p, m [][]float64
	own, width := vocalisation[speech.Source] == speech.Own, speech.Articulation+len(a.m[0])
	for ; len(vocalisation) > 0 && vocalisation[speech.Source] != speech.Silence; vocalisation = vocalisation[width:] {
		s := wide(vocalisation[speech.Sound:speech.Articulation])
		m = append(m, respond(a.m, wide(vocalisation[speech.Articulation:width]), a.MotorWidth))
		p = append(p, respond(a.v, s, a.PerceptualWidth))
		for i := 0; i < len(a.v) && !babbling; i++ {
			approach(a.v[i], s, float64(a.PerceptualRate)*p[len(p)-1][i])
		}
	}
	if !babbling {
		a.lateral.learn(a.Params, p, p)
	}
	for t := 0; t < len(p) && !babbling && a.link.w != nil && (!own || a.AttuneOwn); t++ {
		a.attune(p[t])
	}
	if own && a.LearnOwn {
		a.link.learn(a.Params, p, m)
	}
	if own && a.MotorLateral {
		a.motorLateral.learn(a.Params, m, m)
	}
}

func (a *twin) attune(p []float64) {
	activity, k := make([]float64, len(a.m)), 0
	for j := range activity {
		for i := range p {
			activity[j] += p[i] * a.link.w[i][j]
		}
		if a.Normalise {
			activity[j] /= a.link.post[j] + 0.00001
		}
		if activity[j] > activity[k] {
			k = j
		}
	}
	for j := 0; j < len(a.m) && activity[k] > 0; j++ {
		approach(a.m[j], a.m[k], float64(a.MotorRate)*max(0, activity[j]/activity[k]))
	}
}

func (h *hebbian) relax(neurons [][]float64, probe []float64, sigma float32) []float64 {
	activity := respond(neurons, probe, sigma)
	for range 100 {
		next, total := make([]float64, len(activity)), 0.0
		for i, row := range h.w {
			for j, w := range row {
				next[i] += w * activity[j]
			}
			next[i] = max(next[i], 0)
			total += next[i]
		}
		for i := range next {
			activity[i] = next[i] / total
		}
	}
	end := make([]float64, len(probe))
	for i, v := range neurons {
		for d := range end {
			end[d] += activity[i] * v[d]
		}
	}
	return end
}
