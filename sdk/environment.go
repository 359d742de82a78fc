package sdk

import "github.com/biotope/biotope/sdk/agent"

// An Environment owns space and bodies, what agents sense and what their actions do.
type Environment interface {
	// Stages lists the parts of a step, in order. The host asks once.
	Stages() []Stage
	// Enter gives bodies to agents that the host has added: the founders, in one or more batches, and
	// evolution's children, after those they replace have died. It is not called for an agent that the
	// environment spawned itself. The dead leave through [agent.Roster.OnDeath].
	Enter(b Batch) error
	// Act carries out the members' actions in order. In a stage without ports, actions is empty
	// and the batch is the whole of the stage's order.
	Act(b Batch, actions Rows) error
}

// A Stage is one part of a step. If it has ports, its members need brains.
type Stage struct {
	Name         string        `json:"name"`
	Help         string        `json:"help,omitempty"`   // one sentence, for the report's methods
	Groups       []agent.Group `json:"groups,omitempty"` // who takes part; empty for everyone
	Picked       bool          `json:"picked,omitempty"` // members come from Pick, as one batch
	Observations Ports         `json:"observations,omitempty"`
	Actions      Ports         `json:"actions,omitempty"`
	// Places, if not 0, says that the environment is a Footprinter for this stage: its world is that
	// many places, of which an agent reads at most Reads and writes at most Writes.
	Places int `json:"places,omitempty"`
	Reads  int `json:"reads,omitempty"`
	Writes int `json:"writes,omitempty"`
}

// HasPorts reports whether the stage's members think.
func (s Stage) HasPorts() bool { return len(s.Observations)+len(s.Actions) > 0 }

// An Observer is an environment with something to sense. Any stage with observations needs it.
type Observer interface {
	// Observe writes every number of each member's row. It must not change the world.
	Observe(b Batch, observations Rows) error
}

// An Advancer is an environment that changes by itself.
type Advancer interface {
	// Advance ends a step, after every stage. A model in continuous time drains its events here.
	Advance(t Tick) error
}

// A Picker is an environment that chooses who takes part in its Picked stages.
type Picker interface {
	// Pick returns distinct living agents, or none to skip the stage.
	Pick(t Tick, stage int) ([]agent.Slot, error)
}

// A Footprinter is an environment that lets agents who act one after another think in batches.
// The host cuts the order into waves in which nobody reads what an earlier member writes, and the
// result equals that of one agent at a time.
type Footprinter interface {
	// Footprints is called at the start of a stage. For each member it fills Stage.Reads entries of
	// reads with the places that Observe will look at, and Stage.Writes entries of writes with those
	// that Act may look at or change; repeat a place to fill the row. Agents who write one place act in
	// order, so if Act spawns, or adds to a float that all share, give everyone one more place to write.
	Footprints(b Batch, reads, writes []int32) error
}

// An Apparatus is an environment that runs trials. Each slot is a trial in a world of its own, and its
// id is the trial's key. The host calls Enter, then Begin, then steps the undecided trials; it reuses
// the slots for later trials, and never calls Advance.
type Apparatus interface {
	// Design says what a trial can be set to, and how it can end.
	Design() Design
	// Begin sets each trial's condition: a row with a level of each factor.
	Begin(b Batch, conditions Rows) error
	// Choices writes, after each step, each member's index into Design.Choices, or Undecided.
	Choices(b Batch, choices []int32) error
}

// Undecided is the choice of a trial that is not over, or that ran out of steps.
const Undecided = -1

// A Design describes an apparatus. In a comparison, choice i is the side whose quantity is factor i.
type Design struct {
	Factors  []Factor `json:"factors"`
	Choices  []string `json:"choices"`
	MaxSteps int      `json:"max_steps"`
}

// A Factor is one thing that differs between conditions.
type Factor struct {
	Name   string    `json:"name"`
	Levels []float32 `json:"levels"`
}
