package plugintest

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
)

// This file checks what trials need: an apparatus, genomes and probes.

func (w *world) beginTrials(slots []agent.Slot) error {
	design, b := w.in.Apparatus.Design(), w.batch("begin", 0, slots)
	conditions := sdk.Rows{Width: len(design.Factors)}
	for _, s := range slots {
		stream := b.Rand(s)
		for _, f := range design.Factors {
			if len(f.Levels) == 0 {
				return fmt.Errorf("the factor %q has no levels", f.Name)
			}
			conditions.Data = append(conditions.Data, f.Levels[stream.IntN(len(f.Levels))])
		}
	}
	return w.in.Apparatus.Begin(b, conditions)
}

func (w *world) readChoices() error {
	slots := slices.DeleteFunc(w.roster.Adults(nil, agent.All), func(s agent.Slot) bool { return w.decided[w.roster.ID(s)] })
	choices, offered := make([]int32, len(slots)), len(w.in.Apparatus.Design().Choices)
	err := w.cut(len(slots), func(from, to int) error {
		return w.in.Apparatus.Choices(w.batch("choices", 0, slots[from:to]), choices[from:to])
	})
	for i, choice := range choices {
		if choice < sdk.Undecided || int(choice) >= offered {
			return fmt.Errorf("it reported the choice %d, and has %d", choice, offered)
		}
		w.trace.note(moment{w.step, "choice", w.roster.ID(slots[i])}, choice)
		w.decided[w.roster.ID(slots[i])] = choice != sdk.Undecided
	}
	return err
}

// pair returns the youngest slot, whose agent has most likely been bred, and another.
func (w *world) pair() (young, other agent.Slot, err error) {
	living := slices.Collect(w.roster.Living(w.Group))
	if len(living) < 2 {
		return 0, 0, fmt.Errorf("%w: it takes two agents", ErrSkipped)
	}
	return living[len(living)-1], living[0], nil
}

func (w *world) genome(s agent.Slot) (sdk.Genome, error) {
	genomes, err := w.in.Genetic.Encode([]agent.Slot{s})
	if err == nil && len(genomes) != 1 {
		err = fmt.Errorf("it gave %d genomes for one agent", len(genomes))
	}
	if err != nil {
		return nil, err
	}
	return slices.Clone(genomes[0]), nil
}

func (w *world) checkGenome() error {
	young, other, err := w.pair()
	if err != nil {
		return err
	}
	genome, err := w.genome(young)
	if err != nil {
		return err
	}
	if err := w.in.Genetic.Decode(genome, []agent.Slot{other}); err != nil {
		return fmt.Errorf("it cannot decode its own genome: %w", err)
	}
	if again, err := w.genome(other); err != nil || !bytes.Equal(genome, again) {
		return errors.Join(err, errors.New("a genome that is decoded and encoded again is not the same"))
	}
	if len(genome) > 1 && w.in.Genetic.Decode(genome[:len(genome)/2], []agent.Slot{other}) == nil {
		return errors.New("it decoded half a genome without an error")
	}
	return nil
}

func (w *world) checkProbe() error {
	const held = 0.25
	s, _, err := w.pair()
	if err != nil {
		return err
	}
	units, err := w.in.Probe.Units(s)
	if err != nil || len(units) == 0 {
		return errors.Join(err, errors.New("an agent has no units"))
	}
	slots, unit := []agent.Slot{s}, len(units)/2
	if err := w.in.Probe.Clamp(slots, []sdk.Lesion{{{Unit: unit, Value: held}}}); err != nil {
		return err
	}
	for _, when := range []string{"at once", "after a step"} {
		activity := sdk.Rows{Data: make([]float32, len(units)), Width: len(units)}
		if err := w.in.Probe.Read(slots, activity); err != nil {
			return err
		}
		if x := activity.Data[unit]; !(math.Abs(float64(x)-held) < 1e-6) {
			return fmt.Errorf("the unit %q was clamped at %v, and %s reads %v", units[unit], held, when, x)
		}
		for stage := range w.stages {
			if err := w.runStage(stage); err != nil {
				return err
			}
		}
	}
	return nil
}
