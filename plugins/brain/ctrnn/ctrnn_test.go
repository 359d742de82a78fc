package ctrnn

import (
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	rt "github.com/biotope/biotope/plugins/brain/internal/recurrenttest"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
)

// The twin is Beer's equation in float64. Odd agents have their first unit held.
func TestMatchesTwin(t *testing.T) {
	p := param.Defaults[Params]()
	p.MinHidden, p.MaxHidden, p.WeightRange, p.MinTau, p.MaxTau = 1, 40, 1, 1.5, 6
	r := rt.New(t, New, rt.Setup(t, 1), p)
	for _, s := range r.Bear(10, agent.Orphan) {
		slots, genes := []agent.Slot{s}, r.Genes(s)
		theta, slowness, fromSensor := genes[0], genes[1], genes[2:]
		toEffector, fromHidden := fromSensor[rt.Sensors:], fromSensor[rt.Sensors+rt.Effectors:]
		y, held := make([]float64, len(theta)), s%2 == 1
		output := func() []float64 {
			out := make([]float64, len(y))
			for u := range y {
				out[u] = rt.Logistic(y[u] + theta[u])
			}
			if held {
				out[0] = 0.25
			}
			return out
		}
		if held {
			r.Must(r.Clamp(slots, []sdk.Lesion{{{Value: 0.25}}}))
		}
		for step := range 12 {
			sensors, before := rt.Sights(step, rt.Sensors), output()
			r.Near("hidden units", r.Activity(s), before)
			for u := range y {
				tau := 1.5 + 4.5*rt.Logistic(slowness[u])
				y[u] += (-y[u] + rt.Weigh(before, fromHidden, u) + rt.Weigh(sensors, fromSensor, u)) / tau
			}
			effectors := make([]float64, rt.Effectors)
			for e := range effectors {
				effectors[e] = rt.Logistic(floats.Dot(toEffector[e], output()))
			}
			r.Near("actions", r.Act(0, slots, sensors), rt.Scaled(effectors))
		}
	}
}

func TestRefusesCrossedBounds(t *testing.T) {
	p := param.Defaults[Params]()
	p.MinTau = 9
	if _, err := New(rt.Setup(t, 1), p); err == nil || !strings.Contains(err.Error(), "min_tau: 9 is more than max_tau") {
		t.Errorf("got %v", err)
	}
}
