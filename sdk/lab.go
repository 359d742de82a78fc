package sdk

import (
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/table"
)

// A Lab is the host's service to an analysis, for the length of one call.
type Lab interface {
	// Tick returns the step just ended, and the analysis's randomness for it.
	Tick() Tick
	// Final reports whether the run is over.
	Final() bool
	// Agents lists the living of the analysis's group, or of all groups, by id. There may be none.
	Agents() []agent.Slot
	// Column reads one of the environment's per-agent measures.
	Column(name string, slots []agent.Slot) ([]float64, error)
	// Export asks an agent's brain, and then the environment, for an export; see [Exporter].
	// With agent.None it asks the environment alone.
	Export(name string, s agent.Slot, in Rows) (Rows, error)
	// Earlier returns the results of the analyses before this one at this step, that study the same
	// group or all groups, oldest first. On a finished run they include those that it stored.
	Earlier() []NamedResult
	// History returns this analysis's values at earlier steps: a column "step", and one for each value.
	History() (table.Table, error)

	// Subjects copies agents for testing.
	Subjects(slots []agent.Slot) ([]Subject, error)
	// Load reads a saved agent or population.
	Load(path param.Path) ([]Subject, error)
	// Design describes an apparatus, as it is set up for a subject.
	Design(apparatus param.Plugin, s Subject) (Design, error)
	// Units names a subject's units. It is an error if its brain has no probe.
	Units(apparatus param.Plugin, s Subject) ([]string, error)
	// Run runs a block of trials on all workers.
	Run(b Block) (Outcomes, error)
}

// A NamedResult is the result of one of a scenario's analyses.
type NamedResult struct {
	Name   string `json:"name"`
	Plugin string `json:"plugin"`
	Group  string `json:"group,omitempty"`
	Result Result `json:"result"`
}

// A Subject is an agent apart from its world, as it is tested and as it is saved.
type Subject struct {
	ID     agent.ID     `json:"id"`
	Group  string       `json:"group"`
	Brain  param.Plugin `json:"brain"`
	Senses param.Value  `json:"senses"`           // the inherited settings of the environment that it lived in
	Genome Genome       `json:"genome,omitempty"` // empty if its brain has none; each trial then gets a newborn
}

// A Block is many trials on one apparatus. List a subject's trials together: they share its weights.
type Block struct {
	Apparatus  param.Plugin
	Subjects   []Subject
	Conditions Rows // a row a condition, a column a factor
	Lesions    []Lesion
	Trials     []Trial
	Record     Recording
}

// A Trial is one subject in one condition, by their indices in the block.
type Trial struct {
	Subject   int32
	Condition int32
	Lesion    int32   // or Intact
	Key       rng.Key // all of its randomness; give two trials one key to pair them
}

// Intact is the Lesion of a trial without one.
const Intact = -1

// Recording says what is kept of the units' activity in each trial.
type Recording uint8

// The kinds of recording. Any but RecordNothing needs a Probe.
const (
	RecordNothing Recording = iota
	RecordMean              // a number a unit: its mean over the trial's steps
	RecordTrace             // a number a unit after each step, step by step
)

// Outcomes has an entry for each of a block's trials, in the same order.
type Outcomes struct {
	Choices  []int32 // index into Design.Choices, or Undecided
	Steps    []int32 // the reaction time
	Activity [][]float32
}
