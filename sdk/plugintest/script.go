package plugintest

import (
	"fmt"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
)

// A script is what an environment showed its agents, to be shown to a brain again and again.
type script map[cue][]line

type cue struct {
	step  int64
	stage int
}

type line struct {
	slot         agent.Slot
	observations []float32
}

// writeScript plays a brain's environment, and takes the stages and the script from it.
func (s *subject) writeScript() error {
	s.script = script{}
	environment, err := newSubject(*s.Environment, Case{Params: s.EnvironmentParams, Groups: s.Groups, Steps: s.Steps, Closed: s.Closed})
	if err == nil {
		err = environment.within(manner{unwatched: true, record: s.script}, func(w *world) error {
			s.Stages = slices.Clone(w.stages)
			return nil
		})
	}
	if err != nil {
		return fmt.Errorf("its environment, %s: %w", s.Environment.Name, err)
	}
	for i, stage := range s.Stages {
		if len(stage.Groups) > 0 && !slices.Contains(stage.Groups, s.Group) {
			s.Stages[i].Observations, s.Stages[i].Actions = nil, nil
		}
	}
	return nil
}

// prompt returns a brain's batch for a stage. Those whom the environment itself spawned are left out.
func (w *world) prompt(stage int) (members []agent.Slot, observations sdk.Rows) {
	ports, adults := w.stages[stage].Observations, w.roster.Adults(nil, w.Group)
	if w.script == nil {
		noise := w.noise(stage, adults, ports)
		if w.Bits && w.step%2 == 0 {
			roundToBits(noise)
		}
		return adults, noise
	}
	observations.Width = ports.Width()
	for _, l := range w.script[cue{w.step, stage}] {
		if _, ok := slices.BinarySearch(adults, l.slot); ok {
			members, observations.Data = append(members, l.slot), append(observations.Data, l.observations...)
		}
	}
	return members, observations
}
