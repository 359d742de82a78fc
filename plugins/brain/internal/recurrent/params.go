package recurrent

import (
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/vec"
)

// Params say how networks start and how they mutate.
type Params struct {
	MinHidden    int     `default:"10" min:"1" max:"100000" unit:"units" source:"ours" help:"Fewest hidden units of a founder."`
	MaxHidden    int     `default:"30" min:"1" max:"100000" unit:"units" source:"ours" help:"Most hidden units of a founder."`
	HiddenCap    int     `default:"0" min:"0" max:"100000" unit:"units" source:"ours" help:"Most hidden units that mutation can lead to; 0 stands for 32, or max_hidden if that is more."`
	WeightRange  float64 `default:"3" min:"0" max:"1e6" source:"ours" help:"The genes of a founder or of an added unit are uniform within plus and minus this."`
	Mutation     string  `default:"step" choices:"step,gaussian" live:"true" source:"paper" help:"step moves one gene up or down by mutation_size; gaussian adds normal noise to a share of all genes."`
	MutationSize float64 `default:"0.01" min:"0" max:"1e6" live:"true" source:"paper" help:"Size of a step, or standard deviation of the noise."`
	MutationRate float64 `default:"0.1" min:"0" max:"1" live:"true" source:"ours" help:"Chance that a gaussian mutation changes each gene."`
	ResizeChance float64 `default:"0.01" min:"0" max:"1" live:"true" source:"ours" help:"Chance that a mutation instead adds or removes a hidden unit."`
}

const (
	gaussian   = "gaussian"
	defaultCap = 32
)

func (p Params) check() error {
	switch {
	case p.MinHidden > p.MaxHidden:
		return param.Invalid("min_hidden", "%d is more than max_hidden, %d; lower it, or raise max_hidden", p.MinHidden, p.MaxHidden)
	case p.MaxHidden > p.mostUnits():
		return param.Invalid("hidden_cap", "%d is less than max_hidden, %d; raise it, or lower max_hidden", p.HiddenCap, p.MaxHidden)
	}
	return nil
}

func (p Params) mostUnits() int {
	if p.HiddenCap == 0 {
		return max(defaultCap, p.MaxHidden)
	}
	return p.HiddenCap
}

// Memory estimates the bytes of that many founders before the ports are known, and so reckons with
// those of a small world.
func (p Params) Memory(agents int) float64 {
	const otherRows = 44 + stateRows
	return p.memory(agents, otherRows)
}

// stateRows is about what a layer's state comes to.
const stateRows = 3

// Memory estimates the bytes of that many founders, with the ports that the networks are wired to.
func (n *Networks) Memory(agents int) float64 {
	return n.params.memory(agents, n.place(n.shape.fixedRows())+stateRows+n.model.Variables)
}

// memory takes the number of a network's rows besides those from its hidden units. A network takes
// room for the units that it has, whatever the cap.
func (p Params) memory(agents, otherRows int) float64 {
	const bookkeeping = 200
	total := 0.0
	for units := p.MinHidden; units <= p.MaxHidden; units++ {
		total += float64(4*vec.Pad(units)*(vec.Pad(units)+otherRows) + bookkeeping)
	}
	return float64(agents) * total / float64(max(p.MaxHidden-p.MinHidden+1, 1))
}
