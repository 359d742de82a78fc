package recurrent

import (
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/vec"
)

// Born makes a random network for an orphan, and otherwise a mutant of the parent or of both crossed.
func (n *Networks) Born(b sdk.Batch, parents []agent.Parents) error {
	for i, s := range b.Slots {
		var lineage [2]*genome
		known := lineage[:0]
		for _, parent := range parents[i] {
			if parent == agent.None {
				continue
			}
			w, err := n.network(parent)
			if err != nil {
				return err
			}
			known = append(known, w.genome)
		}
		r := b.Rand(s)
		n.expected = len(b.Slots) - i + 1
		var child *genome
		switch len(known) {
		case 0:
			child = n.found(&r)
		case 1:
			child = n.mutate(&r, n.clone(known[0]))
		default:
			child = n.mutate(&r, n.cross(&r, known[0], known[1]))
		}
		n.layout.Total(n.weights(child), child.units)
		n.install(s, child)
		n.release(child)
	}
	return nil
}

func (n *Networks) freshGene(r *rng.Stream) float32 {
	return float32(r.Uniform(-n.params.WeightRange, n.params.WeightRange))
}

func (n *Networks) found(r *rng.Stream) *genome {
	g := n.blank(n.params.MinHidden + r.IntN(n.params.MaxHidden-n.params.MinHidden+1))
	for i := range n.rows(g) {
		row := n.row(g, i)
		for u := range row {
			row[u] = n.freshGene(r)
		}
	}
	return g
}

func (n *Networks) clone(g *genome) *genome {
	child := n.unwritten(g.units)
	copy(child.genes, g.genes)
	return child
}

// cross gives a child the size of either parent, and each gene that both have from either.
func (n *Networks) cross(r *rng.Stream, first, second *genome) *genome {
	if r.Chance(0.5) {
		first, second = second, first
	}
	var child *genome
	if first.units == second.units {
		child = n.unwritten(first.units)
	} else {
		// Lay the second parent over the first, to get one that differs only where both have genes.
		child = n.clone(first)
		for i := range min(n.rows(first), n.rows(second)) {
			copy(n.row(child, i), n.row(second, i))
		}
		second = child
	}
	words := (len(child.genes) + 63) / 64
	n.coins = slices.Grow(n.coins[:0], words)[:words]
	for i := range n.coins {
		n.coins[i] = r.Uint64()
	}
	vec.Choose(child.genes, first.genes, second.genes, n.coins)
	return child
}

// mutate changes a genome that nobody shares, or trades it for one of another size.
func (n *Networks) mutate(r *rng.Stream, g *genome) *genome {
	switch p := &n.params; {
	case r.Chance(p.ResizeChance):
		if grow := r.Chance(0.5); grow && g.units < p.mostUnits() {
			return n.addUnit(r, g)
		} else if !grow && g.units > 1 {
			return n.removeUnit(g, r.IntN(g.units))
		}
	case p.Mutation == gaussian:
		for i := range n.rows(g) {
			row := n.row(g, i)
			for u := range row {
				if r.Chance(p.MutationRate) {
					row[u] += float32(p.MutationSize * r.Normal())
				}
			}
		}
	default:
		row, step := n.row(g, r.IntN(n.rows(g))), float32(p.MutationSize)
		if r.Chance(0.5) {
			step = -step
		}
		row[r.IntN(len(row))] += step
	}
	return g
}

func (n *Networks) addUnit(r *rng.Stream, old *genome) *genome {
	defer n.release(old)
	g := n.blank(old.units + 1)
	for i := range n.rows(g) {
		row, kept := n.row(g, i), 0
		if i < n.rows(old) {
			kept = copy(row, n.row(old, i))
		}
		for u := kept; u < len(row); u++ {
			row[u] = n.freshGene(r)
		}
	}
	return g
}

func (n *Networks) removeUnit(old *genome, unit int) *genome {
	defer n.release(old)
	g := n.blank(old.units - 1)
	for i := range n.rows(g) {
		from := n.row(old, i)
		if i >= n.shape.fixedRows()+unit {
			from = n.row(old, i+1)
		}
		row := n.row(g, i)
		copy(row, from[:unit])
		copy(row[unit:], from[unit+1:])
	}
	return g
}
