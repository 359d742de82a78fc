package sdk

import "github.com/biotope/biotope/sdk/agent"

// An Evolution decides who breeds and who is replaced. The brain does the breeding.
type Evolution interface {
	// Select is called at the end of every step.
	Select(c Candidates) ([]Replacement, error)
}

// Candidates are the living members of an evolution's groups, in slot order. There may be none.
type Candidates struct {
	Batch
	// Fitness reads the per-agent measure that the evolution's first parameter of the type
	// param.Column names. It is nil if there is no such parameter.
	Fitness func(agent.Slot) float64
}

// A Replacement is one birth, one death, or both. All of a step's parents are read before any of
// its agents die. The child joins the group of its first parent, or else that of the replaced, and
// a second parent from another group passes nothing on.
type Replacement struct {
	Parents   agent.Parents // agent.Orphan for a naive newborn
	Replaced  agent.Slot    // or agent.None
	Childless bool          // the replaced dies, and nobody is born
}
