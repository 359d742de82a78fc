package monitor

import (
	"math"
	"time"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/sdk"
)

const (
	// sampleFor is how long plugin calls are timed after each snapshot, in whole steps. Reading the
	// clock around every call would slow a small world by a tenth.
	sampleFor = time.Millisecond
	// rateMemory is the time constant with which rates forget.
	rateMemory = 3 * time.Second
)

// A meter measures a run's work. It is suspended while the run is held or being read.
type meter struct {
	resumed     time.Time
	busy, timed time.Duration // since the last settlement: in all, and with World.Timing on

	// As they were at the last settlement.
	settled          time.Time
	step, agentSteps int64
	checkpoints      int
	spent            []time.Duration // by part
	recent           struct{ seconds, steps, agentSteps float64 }
}

func (m *meter) start(run *engine.Run) {
	m.settled, m.step, m.agentSteps = time.Now(), run.World.Now, run.World.AgentSteps
	m.spent = make([]time.Duration, len(run.World.Parts))
}

func (m *meter) resume(w *world.World) { m.resumed, w.Timing = time.Now(), true }

func (m *meter) sampling() bool { return time.Since(m.resumed) < sampleFor }

func (m *meter) suspend(w *world.World) {
	elapsed := time.Since(m.resumed)
	if m.busy += elapsed; w.Timing {
		m.timed += elapsed
	}
	w.Timing = false
}

// settle adds the work since the last settlement to the totals. The time of analyses is exact.
// That of other plugins is scaled up from the timed steps to all.
func (m *meter) settle(run *engine.Run, t *Totals) {
	w := run.World
	for i, p := range w.Parts {
		if p.Use.Plugin.Role == sdk.RoleAnalysis {
			m.busy, m.timed = m.busy-(p.Spent-m.spent[i]), m.timed-(p.Spent-m.spent[i])
		}
	}
	for i, p := range w.Parts {
		seconds := (p.Spent - m.spent[i]).Seconds()
		if p.Use.Plugin.Role != sdk.RoleAnalysis && m.timed > 0 {
			seconds *= float64(m.busy) / float64(m.timed)
		}
		t.charge(Place{p.Use.Path, p.Use.Plugin.Name}, seconds, 0)
		m.spent[i] = p.Spent
	}
	steps, agentSteps, elapsed := w.Now-m.step, w.AgentSteps-m.agentSteps, time.Since(m.settled)
	t.Steps, t.AgentSteps, t.Checkpoints = t.Steps+steps, t.AgentSteps+agentSteps, t.Checkpoints+run.Checkpoints-m.checkpoints

	keep, r := math.Exp(-float64(elapsed)/float64(rateMemory)), &m.recent
	if steps == 0 { // a pause says nothing of the rate to come
		keep, elapsed = 0, 0
	}
	r.seconds, r.steps, r.agentSteps = keep*r.seconds+elapsed.Seconds(), keep*r.steps+float64(steps), keep*r.agentSteps+float64(agentSteps)
	m.busy, m.timed, m.settled = 0, 0, time.Now()
	m.step, m.agentSteps, m.checkpoints = w.Now, w.AgentSteps, run.Checkpoints
}

// rates returns the steps and agent-steps a second of late, or 0 if there have been none.
func (m *meter) rates() (steps, agentSteps float64) {
	if m.recent.seconds == 0 {
		return 0, 0
	}
	return m.recent.steps / m.recent.seconds, m.recent.agentSteps / m.recent.seconds
}
