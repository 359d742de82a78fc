package rnn

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	rt "github.com/biotope/biotope/plugins/brain/internal/recurrenttest"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
)

// twin is the model in float64, one unit at a time.
type twin struct {
	Params
	genes             [][]float64
	hidden, effectors []float64
}

func (w *twin) step(sensors []float32, lesion func([]float64)) {
	m, rest := w.Retention, w.genes[rt.Sensors:]
	var feedback []float64
	if w.Feedback {
		feedback, rest = w.effectors, rest[rt.Effectors:]
	}
	before := slices.Clone(w.hidden)
	for u := range w.hidden {
		sum := rt.Weigh(sensors, w.genes, u) + rt.Weigh(feedback, w.genes[rt.Sensors:], u) + rt.Weigh(before, rest[rt.Effectors:], u)
		w.hidden[u] = m*before[u] + (1-m)*rt.Logistic(sum)
	}
	lesion(w.hidden)
	read := w.hidden
	if w.Update == "synchronous" {
		read = before
	}
	for e := range w.effectors {
		w.effectors[e] = m*w.effectors[e] + (1-m)*rt.Logistic(floats.Dot(rest[e], read))
	}
}

func TestMatchesTwin(t *testing.T) {
	for option := range 8 {
		for _, units := range []int{3, 25, 70} {
			p := param.Defaults[Params]()
			p.MinHidden, p.MaxHidden, p.Retention, p.WeightRange = units, units, 0.3, 1
			p.Feedback, p.Update = option&1 > 0, []string{"layered", "synchronous"}[option>>1&1]
			lesioned := option&4 > 0
			t.Run(fmt.Sprint(units, p.Update, p.Feedback, lesioned), func(t *testing.T) { followTwin(t, p, lesioned) })
		}
	}
}

func followTwin(t *testing.T, p Params, lesioned bool) {
	r := rt.New(t, New, rt.Setup(t, 1), p)
	slots := r.Bear(1, agent.Orphan)
	w := twin{p, r.Genes(slots[0]), make([]float64, p.MaxHidden), make([]float64, rt.Effectors)}
	lesion := func([]float64) {}
	if lesioned {
		direction := make([]float32, p.MaxHidden)
		direction[0], direction[2] = 0.6, -0.8
		r.Must(r.Clamp(slots, []sdk.Lesion{{{Unit: 1, Value: 0.9}, {Direction: direction, Value: 0.2}}}))
		lesion = func(u []float64) {
			gap := 0.2 - (0.6*u[0] - 0.8*u[2])
			u[0], u[1], u[2] = u[0]+0.6*gap, 0.9, u[2]-0.8*gap
		}
		lesion(w.hidden)
	}
	for step := range 12 {
		r.Near("hidden units", r.Activity(slots[0]), w.hidden)
		sensors := rt.Sights(step, rt.Sensors)
		w.step(sensors, lesion)
		r.Near("actions", r.Act(0, slots, sensors), rt.Scaled(w.effectors))
	}
}

func TestWiringByHand(t *testing.T) {
	w := NewWiring(rt.Sensors, 2, rt.Effectors)
	ln3 := float32(math.Log(3))
	w.FromSensor[6][1] = ln3           // S(ln 3) = ¾
	w.FromHidden[1][0] = -8. / 3 * ln3 // so that ⅜ gives S(−ln 3) = ¼
	w.ToEffector[1][1] = 8. / 3 * ln3
	r := rt.New(t, New, rt.Setup(t, 1), param.Defaults[Params]())
	slots := r.Load(1, w.Genome())
	r.Near("actions", r.Act(0, slots, []float32{0, 0, 0, 0, 0, 0, 1}), []float64{0.25, 0.375, 0})
	r.Near("first step", r.Activity(slots[0]), []float64{0.25, 0.375})
	r.Act(0, slots, make([]float32, rt.Sensors))
	r.Near("second step", r.Activity(slots[0]), []float64{0.25, 0.4375})
}
