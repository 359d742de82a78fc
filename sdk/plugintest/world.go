package plugintest

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/table"
	"github.com/biotope/biotope/sdk/work"
)

// A manner is one way to play a case. The zero manner is the plainest.
type manner struct {
	workers      int
	singly       bool  // batches have one member wherever the host could make it so
	unwatched    bool  // measures and scenes are read at the last step only
	bits         bool  // observations pass as words wherever they can
	restoreEvery int64 // steps between moves to a new instance
	order        order
	record       script // gets what an environment shows, if it is not nil
}

// A world has one real plugin. Noise stands in for the rest: for observations, actions and fitness.
type world struct {
	*subject
	manner
	trace   *trace
	pool    *work.Pool
	roster  *agent.Roster
	in      *sdk.Instance
	stages  []sdk.Stage
	step    int64
	decided map[agent.ID]bool // of an apparatus's trials
}

const seed rng.Key = 1

func (s *subject) play(m manner) (*trace, error) {
	var t *trace
	err := s.within(m, func(w *world) error {
		t = w.trace
		return nil
	})
	return t, err
}

// inspect plays the case, and then looks into the world.
func (s *subject) inspect(look func(*world) error) error { return s.within(manner{}, look) }

func (s *subject) within(m manner, then func(*world) error) (err error) {
	w := &world{subject: s, manner: m, pool: work.NewPool(m.workers), trace: &trace{digests: map[moment]uint64{}}, decided: map[agent.ID]bool{}}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("at step %d: panic: %v\n%s", w.step, cause, debug.Stack())
		}
		err = errors.Join(err, w.close())
		w.pool.Close()
	}()
	if err := w.build(); err != nil {
		return err
	}
	for err = w.found(); err == nil && w.step < int64(s.Steps); {
		err = w.advance()
	}
	if err != nil {
		return fmt.Errorf("at step %d: %w", w.step, err)
	}
	return then(w)
}

func (w *world) build() (err error) {
	w.roster, w.stages = agent.NewRoster(len(w.Groups)), nil
	if w.Role == sdk.RoleBrain {
		w.stages = w.Stages
	}
	setup := sdk.Setup{Key: seed.Named("setup"), Roster: w.roster, Groups: w.Groups, Stages: w.stages, Workers: w.pool}
	if w.in, err = w.Build(setup, w.params); err != nil || w.Role != sdk.RoleEnvironment {
		return err
	}
	w.stages = w.in.Environment.Stages()
	for _, s := range w.stages {
		w.trace.ported = w.trace.ported || s.HasPorts()
		w.trace.placed = w.trace.placed || (s.HasPorts() && s.Places > 0)
		if (len(s.Observations) > 0 && w.in.Observer == nil) || (s.Picked && w.in.Picker == nil) || (s.Places > 0 && w.in.Footprinter == nil) {
			return fmt.Errorf("the stage %q needs a method that is missing: Observe for observations, Pick if it is picked, Footprints for places", s.Name)
		}
	}
	return nil
}

func (w *world) close() error {
	in := w.in
	if w.in = nil; in == nil || in.Closer == nil {
		return nil
	}
	return in.Closer.Close()
}

func (w *world) tick(purpose string) sdk.Tick {
	return sdk.Tick{Step: w.step, Key: seed.Named(purpose).With(uint64(w.step))}
}

func (w *world) batch(purpose string, stage int, slots []agent.Slot) sdk.Batch {
	t := w.tick(purpose)
	t.Key = t.Key.With(uint64(stage))
	return sdk.Batch{Tick: t, Stage: stage, Slots: slots, Roster: w.roster}
}

func (w *world) found() error {
	var slots []agent.Slot
	for g, group := range w.Groups {
		for range group.Count {
			slots = append(slots, w.roster.Add(agent.Group(g), agent.Orphan))
		}
	}
	if err := w.welcome(slots, slices.Repeat([]agent.Parents{agent.Orphan}, len(slots))); err != nil {
		return err
	}
	w.roster.Settle()
	if w.in.Apparatus != nil {
		return w.beginTrials(slots)
	}
	return nil
}

// welcome tells the plugin of agents that the host has added.
func (w *world) welcome(slots []agent.Slot, parents []agent.Parents) error {
	for i := len(slots) - 1; i >= 0; i-- {
		if w.Group != agent.All && w.roster.Group(slots[i]) != w.Group {
			slots, parents = slices.Delete(slots, i, i+1), slices.Delete(parents, i, i+1)
		}
	}
	switch {
	case len(slots) == 0:
	case w.Role == sdk.RoleEnvironment:
		return w.in.Environment.Enter(w.batch("enter", 0, slots))
	case w.in.Nursery != nil:
		return w.cut(len(slots), func(from, to int) error {
			return w.in.Nursery.Born(w.batch("born", 0, slots[from:to]), parents[from:to])
		})
	}
	return nil
}

// cut calls f with all of n rows, or with each in turn.
func (w *world) cut(n int, f func(from, to int) error) error {
	size := n
	if w.singly {
		size = 1
	}
	for from := 0; from < n; from += size {
		if err := f(from, from+size); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) advance() error {
	w.step++
	for i := range w.stages {
		if err := w.runStage(i); err != nil {
			return fmt.Errorf("in the stage %q: %w", w.stages[i].Name, err)
		}
	}
	if err := w.endStep(); err != nil {
		return err
	}
	w.roster.Settle()
	living := slices.Collect(w.roster.Living(w.Group))
	w.trace.note(moment{w.step, "who is alive", 0}, fmt.Sprint(living, w.roster.NextID()))
	if w.restoreEvery > 0 && w.step%w.restoreEvery == 0 {
		if err := w.restore(); err != nil {
			return err
		}
	}
	if w.Role == sdk.RoleAnalysis && w.step%8 == 0 {
		return w.analyze(living)
	}
	if left := int64(w.Steps) - w.step; left > 0 && (w.unwatched || left%11 != 0) {
		return nil
	}
	return w.watch(living)
}

func (w *world) endStep() error {
	if w.in.Apparatus != nil {
		return w.readChoices()
	}
	if w.in.Advancer != nil {
		if err := w.in.Advancer.Advance(w.tick("advance")); err != nil {
			return err
		}
	}
	return w.evolve()
}

// restore moves the run to a new instance, as resuming does.
func (w *world) restore() error {
	var roster, saved, again bytes.Buffer
	err := state.Save(&roster, w.roster)
	if w.in.Keeper != nil {
		err = errors.Join(err, state.Save(&saved, w.in.Keeper))
	}
	if err := errors.Join(err, w.close(), w.build()); err != nil {
		return err
	}
	if err := state.Restore(roster.Bytes(), w.roster); err != nil || w.in.Keeper == nil {
		return err
	}
	if err := state.Restore(saved.Bytes(), w.in.Keeper); err != nil {
		return fmt.Errorf("it cannot restore what it saved: %w", err)
	}
	if err := state.Save(&again, w.in.Keeper); err != nil || bytes.Equal(saved.Bytes(), again.Bytes()) {
		return err
	}
	return errors.New("state that is saved, restored and saved again is not the same")
}

// watch reads every measure, and the scene.
func (w *world) watch(living []agent.Slot) error {
	for i, m := range w.Measures {
		slots, out := []agent.Slot(nil), make([]float64, 1)
		switch m.Kind {
		case sdk.KindPerAgent:
			slots, out = living, make([]float64, len(living))
		case sdk.KindPerGroup:
			out = make([]float64, 1+len(w.Groups))
		default:
		}
		if err := w.in.Measure(i, slots, out); err != nil {
			return fmt.Errorf("the measure %q: %w", m.Name, err)
		}
		if j := slices.IndexFunc(out, faulty); j >= 0 {
			return fmt.Errorf("the measure %q is %v; where there is no number give table.Missing, or in Python None", m.Name, out[j])
		}
		w.trace.note(moment{w.step, fmt.Sprintf("the measure %q", m.Name), 0}, out)
	}
	if w.in.Scener == nil {
		return nil
	}
	panels, err := w.in.Scener.Scene()
	return errors.Join(err, w.trace.noteJSON(moment{w.step, "the scene", 0}, panels))
}

func faulty(x float64) bool { return math.IsInf(x, 0) || (math.IsNaN(x) && !table.IsMissing(x)) }
