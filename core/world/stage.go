package world

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/biotope/biotope/core/schedule"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/vec"
)

// A stage is what the host keeps for one of the environment's stages.
type stage struct {
	sdk.Stage
	index          int
	inputs         int // the widths of the rows
	outputs        int
	brains         []*brain // of the groups that take part, if it has ports
	order          *schedule.Order
	waves          *schedule.Waves // nil without footprints
	reads, writes  []int32
	orderKey       rng.Key
	observeKey     rng.Key
	actKey         rng.Key
	thinkKeys      []rng.Key // by brain
	takesBits      []bool    // by brain
	members        []agent.Slot
	partialActions sdk.Rows
}

func (s *stage) includes(g agent.Group) bool {
	return len(s.Groups) == 0 || slices.Contains(s.Groups, g)
}

// declareStages asks for the environment's stages, and checks that it can play them.
func (w *World) declareStages() error {
	env := w.environment
	w.Stages = env.Environment.Stages()
	for i, s := range w.Stages {
		switch {
		case len(s.Observations) > 0 && env.Observer == nil:
			return fmt.Errorf("the stage %q has observations, but there is no method Observe", s.Name)
		case s.Picked && env.Picker == nil:
			return fmt.Errorf("the stage %q is picked, but there is no method Pick", s.Name)
		case s.Places > 0 && env.Footprinter == nil:
			return fmt.Errorf("the stage %q has places, but there is no method Footprints", s.Name)
		case slices.ContainsFunc(s.Groups, func(g agent.Group) bool { return g < 0 || int(g) >= len(w.Groups) }):
			return fmt.Errorf("the stage %q lists a group that the scenario does not have", s.Name)
		}
		key := env.key.With(uint64(i))
		w.stages = append(w.stages, &stage{
			Stage: s, index: i, inputs: s.Observations.Width(), outputs: s.Actions.Width(),
			order:    schedule.NewOrder(schedule.Kind(w.Scenario.Schedule), w.Roster, s.Groups, len(w.Groups)),
			orderKey: key.Named("order"), observeKey: key.Named("observe"), actKey: key.Named("act"),
		})
	}
	return nil
}

// planStages joins the stages to the brains.
func (w *World) planStages() {
	for _, s := range w.stages {
		if !s.HasPorts() {
			continue
		}
		for _, b := range w.brains {
			if b != nil && s.includes(b.group) {
				s.brains = append(s.brains, b)
				s.thinkKeys = append(s.thinkKeys, b.key.With(uint64(s.index)).Named("think"))
				s.takesBits = append(s.takesBits, w.environment.BitObserver != nil && b.BitThinker != nil && b.BitThinker.TakesBits(s.index))
			}
		}
		if s.Places > 0 && schedule.Kind(w.Scenario.Schedule) != schedule.Simultaneous {
			s.waves = schedule.NewWaves(s.Places)
		}
	}
}

func (w *World) batch(key rng.Key, stage int, slots []agent.Slot) sdk.Batch {
	return sdk.Batch{Tick: w.tick(key), Stage: stage, Slots: slots, Roster: w.Roster}
}

// runStage cuts a stage's members into batches, and plays them.
func (w *World) runStage(s *stage) error {
	if s.Picked {
		return w.runPicked(s)
	}
	w.enter(nil)
	order := s.order.Next(w.tick(s.orderKey).Key)
	if len(order) == 0 || !s.HasPorts() || schedule.Kind(w.Scenario.Schedule) == schedule.Simultaneous {
		return w.play(s, order)
	}
	if s.waves != nil {
		return w.runWaves(s, order)
	}
	for i, slot := range order {
		if !w.Roster.Alive(slot) {
			continue
		}
		if err := w.play(s, order[i:i+1]); err != nil {
			return err
		}
	}
	return nil
}

func (w *World) runWaves(s *stage, order []agent.Slot) error {
	s.reads, s.writes = resize(s.reads, len(order)*s.Reads), resize(s.writes, len(order)*s.Writes)
	w.enter(w.environment) // also to blame, if a place is out of range
	if err := w.environment.Footprinter.Footprints(w.batch(s.orderKey.With(0), s.index, order), s.reads, s.writes); err != nil {
		return err
	}
	sorted, ends := s.waves.Cut(order, s.reads, s.writes)
	start, version := 0, w.Roster.Version()
	for _, end := range ends {
		wave := sorted[start:end]
		if w.Roster.Version() != version {
			wave = slices.DeleteFunc(wave, func(slot agent.Slot) bool { return !w.Roster.Alive(slot) })
		}
		if err := w.play(s, wave); err != nil {
			return err
		}
		start = end
	}
	return nil
}

func (w *World) runPicked(s *stage) error {
	w.enter(w.environment)
	picked, err := w.environment.Picker.Pick(w.tick(s.orderKey), s.index)
	if err != nil || len(picked) == 0 {
		return err
	}
	w.slots, w.picked = append(w.slots[:0], picked...), resize(w.picked, w.Roster.Slots())
	for _, slot := range w.slots {
		if !w.adult(slot) || w.picked[slot] || !s.includes(w.Roster.Group(slot)) {
			return fmt.Errorf("it picked slot %d for the stage %q; members must be distinct, of the stage's groups, and alive since the step began", slot, s.Name)
		}
		w.picked[slot] = true
	}
	for _, slot := range w.slots {
		w.picked[slot] = false
	}
	return w.play(s, w.slots)
}

func (w *World) adult(s agent.Slot) bool {
	return s >= 0 && int(s) < w.Roster.Slots() && w.Roster.Adult(s)
}

// play takes one batch through observing, thinking and acting.
func (w *World) play(s *stage, slots []agent.Slot) error {
	if len(slots) == 0 {
		return nil
	}
	w.actions.Resize(len(slots), s.outputs)
	var err error
	if len(s.brains) == 1 {
		err = w.think(s, 0, slots, w.actions)
	} else {
		err = w.thinkApart(s, slots)
	}
	if err != nil {
		return err
	}
	w.enter(w.environment)
	return w.environment.Environment.Act(w.batch(s.actKey, s.index, slots), w.actions)
}

// thinkApart gives each brain its own members of a batch, and puts the actions back in the batch's order.
func (w *World) thinkApart(s *stage, slots []agent.Slot) error {
	for i, b := range s.brains {
		s.members = s.members[:0]
		for _, slot := range slots {
			if w.Roster.Group(slot) == b.group {
				s.members = append(s.members, slot)
			}
		}
		if len(s.members) == 0 {
			continue
		}
		s.partialActions.Resize(len(s.members), s.outputs)
		if err := w.think(s, i, s.members, s.partialActions); err != nil {
			return err
		}
		next := 0
		for row, slot := range slots {
			if w.Roster.Group(slot) == b.group {
				copy(w.actions.Row(row), s.partialActions.Row(next))
				next++
			}
		}
	}
	return nil
}

func (w *World) think(s *stage, brain int, slots []agent.Slot, actions sdk.Rows) (err error) {
	if s.takesBits[brain] {
		err = w.thinkBits(s, brain, slots, actions)
	} else {
		err = w.thinkRows(s, brain, slots, actions)
	}
	if err == nil && !vec.Finite(actions.Data) {
		return w.notFinite(actions, slots, s.Actions)
	}
	return err
}

func (w *World) thinkBits(s *stage, brain int, slots []agent.Slot, actions sdk.Rows) error {
	w.bits = resize(w.bits, len(slots))
	w.enter(w.environment)
	if err := w.environment.BitObserver.ObserveBits(w.batch(s.observeKey, s.index, slots), w.bits); err != nil {
		return err
	}
	b := s.brains[brain]
	w.enter(b.Part)
	return b.BitThinker.ThinkBits(w.batch(s.thinkKeys[brain], s.index, slots), w.bits, actions)
}

func (w *World) thinkRows(s *stage, brain int, slots []agent.Slot, actions sdk.Rows) error {
	w.observations.Resize(len(slots), s.inputs)
	if s.inputs > 0 {
		w.enter(w.environment)
		if err := w.environment.Observer.Observe(w.batch(s.observeKey, s.index, slots), w.observations); err != nil {
			return err
		}
		if !vec.Finite(w.observations.Data) {
			return w.notFinite(w.observations, slots, s.Observations)
		}
	}
	b := s.brains[brain]
	w.enter(b.Part)
	return b.Brain.Think(w.batch(s.thinkKeys[brain], s.index, slots), w.observations, actions)
}

// notFinite names the first NaN or infinity in some rows.
func (w *World) notFinite(rows sdk.Rows, slots []agent.Slot, ports sdk.Ports) error {
	at := slices.IndexFunc(rows.Data, func(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) })
	for i, p := range ports {
		if at%rows.Width < ports[:i+1].Width() {
			return fmt.Errorf("it gave %v on the port %q for agent %d", rows.Data[at], p.Name, w.Roster.ID(slots[at/rows.Width]))
		}
	}
	return errors.New("it gave a number that is not finite")
}

// resize returns a slice of length n, reusing memory.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
