package monitor

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/report/timeline"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/sdk/figure"
)

const (
	// publishEvery is the time between two snapshots of a run that is stepping.
	publishEvery = 100 * time.Millisecond
	// thrift is how many times longer a run works than it spends on reading measures, and again on frames.
	// A big world is thus seen less often, and no more dearly.
	thrift = 250
)

// A budget is the last two durations of a task. The lesser counts, as either may include a wait for a core.
type budget [2]time.Duration

// spend notes a duration, and returns how long to leave before the next.
func (b *budget) spend(d time.Duration) time.Duration {
	*b = budget{d, b[0]}
	return thrift * min(b[0], b[1])
}

// A Run is the engine.Monitor of one run.
type Run struct {
	board     *Board
	name      string
	due       atomic.Bool // set by timer
	published atomic.Pointer[Snapshot]
	camera    camera

	mu      sync.Mutex
	history *timeline.History

	// The rest belongs to the run's goroutine.
	timer    *time.Timer
	measures []scenario.Measure
	charted  int // how many of the first measures change during the run
	periodic []scenario.Analysis
	meter    meter
	budget   budget
	ready    time.Time // for the next reading of the measures
	idled    bool      // the run has waited for the pace since the last snapshot
	grants   int64     // of the pace's single steps, those used or passed over
	slot     time.Time // of the last step, when the speed is limited
}

var _ engine.Monitor = (*Run)(nil)

// Monitor returns the monitor of a run. With no name, it takes that of the run's folder.
func (b *Board) Monitor(name string) *Run {
	return &Run{board: b, name: name, camera: camera{wake: make(chan struct{}, 1), next: make(chan struct{})}}
}

// Start implements engine.Monitor.
func (r *Run) Start(run *engine.Run) {
	sc := run.Scenario
	r.name = cmp.Or(r.name, filepath.Base(run.Dir))
	r.measures, r.charted = Measures(sc)
	r.history = timeline.New(r.measures[:r.charted], run.World.Groups)
	r.periodic = slices.DeleteFunc(slices.Clone(sc.Analyses), func(a scenario.Analysis) bool { return !a.Periodic() })
	_, r.grants, _ = r.board.Pace.read()
	r.timer = time.AfterFunc(time.Hour, func() { r.due.Store(true) })
	r.meter.start(run)
	r.publish(run, Running, "")
	r.board.enter(r)
	r.meter.resume(run.World)
}

// Step implements engine.Monitor.
func (r *Run) Step(ctx context.Context, run *engine.Run) {
	w := run.World
	// Analyses are long and rare, so each is timed, where steps are only sampled.
	analysing := slices.ContainsFunc(r.periodic, func(a scenario.Analysis) bool { return a.Due(w.Now) })
	due, limited := r.due.Load(), r.board.Pace.limited.Load()
	if !due && !limited && !analysing && (!w.Timing || r.meter.sampling()) {
		return
	}
	r.meter.suspend(w)
	if due {
		r.publish(run, Running, "")
		r.camera.shootIfWanted(r, w, false)
	}
	if limited {
		r.hold(ctx, run)
	}
	if r.meter.resume(w); !due && !limited && !analysing {
		w.Timing = false
	}
}

// hold returns when the pace allows the next step.
func (r *Run) hold(ctx context.Context, run *engine.Run) {
	for ctx.Err() == nil {
		setting, grants, changed := r.board.Pace.read()
		var alarm <-chan time.Time
		switch last := r.published.Load(); {
		case setting.Paused && r.grants < grants:
			r.grants++
			return
		case setting.Paused:
			if last.State != Paused || last.Step != run.World.Now {
				r.publish(run, Paused, "")
			}
		default:
			if r.grants = grants; last.State == Paused {
				r.publish(run, Running, "")
			}
			wait := r.untilSlot(setting.Speed)
			if wait <= 0 {
				return
			}
			alarm, r.idled = time.After(wait), true
			if last.Step != run.World.Now { // there is time to chart every step
				r.publish(run, Running, "")
			}
		}
		r.idled = true
		r.camera.shootIfWanted(r, run.World, true)
		select {
		case <-alarm:
		case <-changed:
		case <-r.camera.wake:
		case <-ctx.Done():
		}
	}
}

// untilSlot returns the time to the next step at a speed, and takes that step's slot if it has come.
// Slots missed within the last twentieth of a second are made up, as timers are coarser than steps.
func (r *Run) untilSlot(speed float64) time.Duration {
	if speed == 0 {
		return 0
	}
	next := r.slot.Add(time.Duration(float64(time.Second) / speed))
	wait := time.Until(next)
	if wait < -time.Second/20 {
		r.slot = time.Now()
	} else if wait <= 0 {
		r.slot = next
	}
	return wait
}

// Analyzing implements engine.Monitor.
func (r *Run) Analyzing(run *engine.Run, name string) {
	r.meter.suspend(run.World)
	r.publish(run, Analysing, name)
	r.camera.shootLast(r, run.World)
	r.meter.resume(run.World)
}

// End implements engine.Monitor.
func (r *Run) End(run *engine.Run, err error) {
	r.blame(err)
	if r.timer == nil {
		r.board.FailedToStart(cmp.Or(r.name, filepath.Base(run.Dir)), err)
		return
	}
	r.meter.suspend(run.World)
	switch {
	case err == nil:
		r.publish(run, Done, "")
		r.camera.shootLast(r, run.World)
	case errors.Is(err, engine.ErrInterrupted):
		r.publish(run, Interrupted, "")
	default:
		r.publish(run, Failed, err.Error())
	}
	r.timer.Stop()
	r.board.leave(r, r.published.Load().Status)
}

// blame counts an error against its plugin. One that only watching has provoked does not end the run.
func (r *Run) blame(err error) {
	if f, ok := errors.AsType[*world.Failure](err); ok {
		r.board.count(func(t *Totals) { t.charge(Place{f.Path, f.Plugin}, 0, 1) })
	}
}

// publish reads the measures afresh too, unless the run is busy and they have had their share of its time.
func (r *Run) publish(run *engine.Run, state State, detail string) {
	began := time.Now()
	s := &Snapshot{Scenario: run.Scenario, Measures: r.measures}
	s.Status = Status{Name: r.name, State: state, Detail: detail, Step: run.World.Now, Steps: run.Scenario.Steps}
	r.board.count(func(t *Totals) { r.meter.settle(run, t) })
	if state == Running {
		s.Rate, s.AgentRate = r.meter.rates()
	}
	// After a failure the world may not be fit to read.
	if busy := state == Running && !r.idled; state == Failed || (busy && began.Before(r.ready)) {
		last := r.published.Load()
		s.Values, s.Spreads = last.Values, last.Spreads
	} else {
		s.Values, s.Spreads = r.values(run), r.spreads(run.World)
		r.mu.Lock()
		r.history.Add(float64(s.Step), s.Values[:r.charted])
		r.mu.Unlock()
		r.ready = began.Add(r.budget.spend(time.Since(began)))
	}
	r.published.Store(s)
	r.idled = false
	r.due.Store(false)
	r.timer.Reset(publishEvery)
}

// Charts returns a time plot of each measure since the run was started or resumed, with changes marked.
func (r *Run) Charts() []figure.Panel {
	r.mu.Lock()
	panels := r.history.Panels()
	r.mu.Unlock()
	s := r.published.Load()
	for i, p := range panels {
		panels[i].Rules = timeline.Rules(engine.Marks(s.Scenario.Changes), p.Series[0].X[0], float64(s.Step), i == 0)
	}
	return panels
}
