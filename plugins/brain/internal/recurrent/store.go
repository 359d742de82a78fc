package recurrent

import "github.com/biotope/biotope/sdk/vec"

// An arena cuts blocks from ever larger slabs, so that a population lies close together.
type arena struct {
	rest  []float32
	total int
}

// cut returns n zeros. If it needs a new slab, it makes room for as many more blocks as are expected.
func (a *arena) cut(n, expected int) []float32 {
	if len(a.rest) < n {
		const largest = 16 * vec.HugePage
		size := max(n, min(max(n*expected, a.total/4), largest))
		if size > vec.HugePage/4 {
			size = (size + vec.HugePage - 1) / vec.HugePage * vec.HugePage
		}
		a.rest = vec.Make(size)
		a.total += size
	}
	block := a.rest[:n:n]
	a.rest = a.rest[n:]
	return block
}

// A bin keeps the unused memory of networks with one stride, so that a birth allocates nothing.
type bin struct {
	genomes []*genome
	states  [][]float32
}

func (n *Networks) bin(stride int) *bin {
	for len(n.bins) <= stride/vec.Block {
		n.bins = append(n.bins, bin{})
	}
	return &n.bins[stride/vec.Block]
}

// unwritten returns a genome with one user, the caller, whose genes may hold anything.
func (n *Networks) unwritten(units int) *genome {
	stride := vec.Pad(units)
	size := func(units int) int { return n.place(n.shape.fixedRows()+units) * stride }
	var g *genome
	if b := n.bin(stride); len(b.genomes) > 0 {
		g, b.genomes = b.genomes[len(b.genomes)-1], b.genomes[:len(b.genomes)-1]
	}
	if g == nil || cap(g.genes) < size(units) {
		// Where sizes vary, a block has room for any network of its bin. Otherwise blocks lie closer.
		room := size(stride)
		if p := &n.params; p.MinHidden == units && p.MaxHidden == units && p.ResizeChance == 0 {
			room = size(units)
		}
		g = &genome{genes: n.geneMemory.cut(room, n.expected), stride: stride}
	}
	g.genes, g.units, g.users = g.genes[:size(units)], units, 1
	return g
}

func (n *Networks) blank(units int) *genome {
	g := n.unwritten(units)
	clear(g.genes)
	return g
}

func (n *Networks) release(g *genome) {
	if g == nil {
		return
	}
	if g.users--; g.users == 0 {
		b := n.bin(g.stride)
		b.genomes = append(b.genomes, g)
	}
}

// tradeState trades the state of a network, which may be none, for one with the given stride that may hold anything.
func (n *Networks) tradeState(old Network, stride int) []float32 {
	if old.genome != nil {
		b := n.bin(old.genome.stride)
		b.states = append(b.states, old.state)
	}
	b := n.bin(stride)
	if len(b.states) == 0 {
		return n.stateMemory.cut(n.layout.StateSize(stride)+n.model.Variables*stride, n.expected)
	}
	state := b.states[len(b.states)-1]
	b.states = b.states[:len(b.states)-1]
	return state
}
