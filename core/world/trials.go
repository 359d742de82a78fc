package world

import (
	"errors"
	"fmt"
	"slices"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
)

// A Bench is a world of one apparatus and one brain, in which every slot is a trial.
type Bench struct {
	w      *World
	brain  *brain
	Design sdk.Design

	beginKey, choiceKey rng.Key
	active              []agent.Slot
	choices             []int32
	lesions             []sdk.Lesion
	rows                sdk.Rows
}

// NewBench builds the world of a scenario from scenario.ForTrials.
func NewBench(sc *scenario.Scenario) (*Bench, error) {
	if plugin := sc.Environment.Plugin; !plugin.Has(sdk.CanTrial) {
		return nil, fmt.Errorf("the environment %q cannot run trials; `runner plugins` lists those that can", plugin.Name)
	}
	w, err := New(sc, 1)
	if err != nil {
		return nil, err
	}
	env := w.environment
	b := &Bench{w: w, brain: w.brains[0], beginKey: env.key.Named("begin"), choiceKey: env.key.Named("choices")}
	err = w.Call(env, func() error {
		b.Design = env.Apparatus.Design()
		return nil
	})
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return b, nil
}

// Close ends the instances.
func (b *Bench) Close() error { return b.w.Close() }

// seat puts a copy of a subject in a slot for each trial.
func (b *Bench) seat(subject sdk.Subject, trials []sdk.Trial) error {
	w := b.w
	w.Now, b.active = 0, resize(b.active, len(trials))
	for i, t := range trials {
		b.active[i] = agent.Slot(i)
		// An id is never 0, and leaves room for a next.
		id := agent.ID(t.Key.With(0)>>2) + 1
		w.Roster.Apply(agent.Event{Kind: agent.Born, Slot: agent.Slot(i), ID: id, Parents: agent.Orphan})
	}
	if len(subject.Genome) > 0 {
		b.brain.forget()
		if w.enter(b.brain.Part); b.brain.Genetic == nil {
			return errors.New("it cannot read a genome")
		}
		if err := b.brain.Genetic.Decode(subject.Genome, b.active); err != nil {
			return fmt.Errorf("agent %d: %w", subject.ID, err)
		}
	}
	return w.settle()
}

func (b *Bench) needProbe() error {
	if b.brain.Probe == nil {
		return fmt.Errorf("the brain %q has no probe, so its units cannot be recorded or lesioned; `runner plugins` lists the brains that have one", b.brain.Use.Plugin.Name)
	}
	return nil
}

// Units names a subject's units.
func (b *Bench) Units(subject sdk.Subject) (units []string, err error) {
	if err := b.needProbe(); err != nil {
		return nil, err
	}
	defer b.w.guard(nil, &err)
	if err := b.seat(subject, []sdk.Trial{{}}); err != nil {
		return nil, err
	}
	b.w.enter(b.brain.Part)
	units, err = b.brain.Probe.Units(0)
	return slices.Clone(units), err
}

// Run runs the trials [from, to) of a block, which share a subject, and writes their outcomes.
func (b *Bench) Run(block sdk.Block, from, to int, out sdk.Outcomes) (err error) {
	w, trials := b.w, block.Trials[from:to]
	lesioned := slices.ContainsFunc(trials, func(t sdk.Trial) bool { return t.Lesion != sdk.Intact })
	if lesioned || block.Record != sdk.RecordNothing {
		if err := b.needProbe(); err != nil {
			return err
		}
	}
	defer w.guard(nil, &err)
	if err := b.seat(block.Subjects[trials[0].Subject], trials); err != nil {
		return err
	}
	if err := b.begin(block, trials, lesioned); err != nil {
		return err
	}
	var recorder *recorder
	if block.Record != sdk.RecordNothing {
		if recorder, err = b.newRecorder(block.Record, out.Activity[from:to]); err != nil {
			return err
		}
	}
	for len(b.active) > 0 {
		if err := b.step(recorder); err != nil {
			return err
		}
		going := b.active[:0]
		for i, s := range b.active {
			choice := b.choices[i]
			if choice < sdk.Undecided || int(choice) >= len(b.Design.Choices) {
				return fmt.Errorf("it reported the choice %d, and has %d", choice, len(b.Design.Choices))
			}
			out.Choices[from+int(s)], out.Steps[from+int(s)] = choice, int32(w.Now)
			if choice == sdk.Undecided && w.Now < int64(b.Design.MaxSteps) {
				going = append(going, s)
			}
		}
		b.active = going
	}
	if block.Record == sdk.RecordMean {
		recorder.average(out.Steps[from:to])
	}
	return nil
}

func (b *Bench) begin(block sdk.Block, trials []sdk.Trial, lesioned bool) error {
	w := b.w
	b.lesions = b.lesions[:0]
	b.rows.Resize(len(trials), block.Conditions.Width)
	for i, t := range trials {
		copy(b.rows.Row(i), block.Conditions.Row(int(t.Condition)))
		if t.Lesion != sdk.Intact {
			b.lesions = append(b.lesions, block.Lesions[t.Lesion])
		} else if lesioned {
			b.lesions = append(b.lesions, nil)
		}
	}
	if lesioned {
		w.enter(b.brain.Part)
		if err := b.brain.Probe.Clamp(b.active, b.lesions); err != nil {
			return err
		}
	}
	if err := w.embody(b.active); err != nil {
		return err
	}
	return w.environment.Apparatus.Begin(w.batch(b.beginKey, 0, b.active), b.rows)
}

// step moves the undecided trials on, and asks for their choices.
func (b *Bench) step(r *recorder) error {
	w := b.w
	w.Now++
	for _, s := range w.stages {
		if err := w.play(s, b.active); err != nil {
			return err
		}
	}
	if r != nil {
		b.rows.Resize(len(b.active), r.units)
		w.enter(b.brain.Part)
		if err := b.brain.Probe.Read(b.active, b.rows); err != nil {
			return err
		}
		r.add(b.active, b.rows)
	}
	b.choices = resize(b.choices, len(b.active))
	w.enter(w.environment)
	return w.environment.Apparatus.Choices(w.batch(b.choiceKey, 0, b.active), b.choices)
}

// A recorder keeps the activity of each trial's units.
type recorder struct {
	kind     sdk.Recording
	units    int
	activity [][]float32 // by slot
}

func (b *Bench) newRecorder(kind sdk.Recording, activity [][]float32) (*recorder, error) {
	b.w.enter(b.brain.Part)
	names, err := b.brain.Probe.Units(0)
	if kind == sdk.RecordMean {
		sums := sdk.Rows{Data: make([]float32, len(activity)*len(names)), Width: len(names)}
		for i := range activity {
			activity[i] = sums.Row(i)
		}
	}
	return &recorder{kind, len(names), activity}, err
}

func (r *recorder) add(slots []agent.Slot, rows sdk.Rows) {
	for i, s := range slots {
		if r.kind == sdk.RecordTrace {
			r.activity[s] = append(r.activity[s], rows.Row(i)...)
			continue
		}
		sums := r.activity[s]
		for unit, x := range rows.Row(i) {
			sums[unit] += x
		}
	}
}

func (r *recorder) average(steps []int32) {
	for i, sums := range r.activity {
		for unit := range sums {
			sums[unit] /= float32(steps[i])
		}
	}
}
