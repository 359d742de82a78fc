package foragetorus

import (
	"math"
	"math/bits"

	"github.com/biotope/biotope/plugins/environment/internal/forager"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/space"
	"github.com/biotope/biotope/sdk/state"
)

// A pasture is the food. What stands in its cells and what it owes add up to its total.
type pasture struct {
	cells       space.Layer[uint8]
	total, debt int64
}

// sow gives a share of the cells a bundle each.
func (p *pasture) sow(r rng.Stream, density float64) {
	for i := range p.cells {
		if r.Chance(density) {
			p.cells[i] = uint8(1 + r.IntN(forager.MaxFood))
			p.total += int64(p.cells[i])
		}
	}
}

// scatter adds food in random bundles to random cells, each cut to what is left and to what its cell
// can hold. There is always room, as the total is at most a full bundle a cell.
func (p *pasture) scatter(r rng.Stream, food int64) {
	for cells := p.cells; food > 0; {
		i, rest := bits.Mul64(r.Uint64(), uint64(len(cells)))
		size, _ := bits.Mul64(rest, forager.MaxFood)
		bundle := least(int64(size)+1, forager.MaxFood-int64(cells[i]))
		if food < forager.MaxFood { // which is rare, so that one bundle need not wait for the last
			bundle = least(bundle, food)
		}
		cells[i] += uint8(bundle)
		food -= bundle
	}
}

// least is min with no branch. The compiler keeps a branch for a min that feeds a later address.
func least(a, b int64) int64 { return b + (a-b)&((a-b)>>63) }

// regrow pays the debt.
func (p *pasture) regrow(r rng.Stream) {
	p.scatter(r, p.debt)
	p.debt = 0
}

// restock makes the total what sowing at a density gives on average. A loss falls on the debt and on
// the cells in proportion, and empties cells at random.
func (p *pasture) restock(r rng.Stream, density float64) {
	const meanBundle = (1 + forager.MaxFood) / 2
	total := int64(math.Round(density * meanBundle * float64(len(p.cells))))
	if total >= p.total {
		p.scatter(r, total-p.total)
		p.total = total
		return
	}
	debt := p.debt * total / p.total
	for excess := p.standing() - (total - debt); excess > 0; {
		cell := &p.cells[r.IntN(len(p.cells))]
		taken := min(excess, int64(*cell))
		*cell -= uint8(taken)
		excess -= taken
	}
	p.total, p.debt = total, debt
}

// standing counts the food in the cells.
func (p *pasture) standing() int64 {
	var food int64
	for _, n := range p.cells {
		food += int64(n)
	}
	return food
}

func (p *pasture) State(a *state.Archive) {
	a.Keep(p.cells)
	state.Value(a, &p.total)
	state.Value(a, &p.debt)
}
