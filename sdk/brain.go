package sdk

import "github.com/biotope/biotope/sdk/agent"

// A Brain is the controllers of one group. Its constructor sees the ports in Setup.Stages, and
// refuses those that it cannot work with.
type Brain interface {
	// Think writes every number of each member's actions. What it does for one member must not
	// depend on who else is in the batch.
	Think(b Batch, observations, actions Rows) error
}

// A Nursery is a brain that keeps something for each agent.
type Nursery interface {
	// Born makes a controller for each slot, in order, replacing whatever the slot held. The parents are of
	// the same group, and their controllers are intact even if they have just died. With two parents cross
	// and mutate, with one copy and mutate, and with none start from scratch.
	Born(b Batch, parents []agent.Parents) error
}

// A Genome is a controller's heritable part, in a form that only its brain reads.
// Genomes are stored, so begin with a version, and keep reading old ones.
type Genome []byte

// A Genetic brain can hand out its genomes, to be saved or tested, and take them back.
type Genetic interface {
	// Encode returns the genome of each slot. The host keeps them.
	Encode(slots []agent.Slot) ([]Genome, error)
	// Decode takes the place of Born: it gives every slot the one genome, at rest and with no lesion.
	// The slots may share storage. A damaged genome is an error.
	Decode(g Genome, slots []agent.Slot) error
}

// A Probe is a brain whose units can be recorded and lesioned.
type Probe interface {
	// Units names an agent's units.
	Units(s agent.Slot) ([]string, error)
	// Read writes the present activity of each slot's units. The slots have equally many.
	Read(slots []agent.Slot, activity Rows) error
	// Clamp gives slot i lesion i, at once and after every update, until the slot's next Born or Decode.
	// The lesions stay unchanged for that long, so they may be kept.
	Clamp(slots []agent.Slot, lesions []Lesion) error
}

// A Lesion is a set of holds, applied in order. An empty one leaves the brain intact.
type Lesion []Hold

// A Hold fixes one component of the activity u at a value, and leaves the rest free:
//
//	u ← u + (Value − u·d)·d
//
// The direction d has length 1. Without one, d is the axis of Unit.
type Hold struct {
	Unit      int       `json:"unit"`
	Direction []float32 `json:"direction,omitempty"`
	Value     float32   `json:"value"`
}
