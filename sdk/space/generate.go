package space

import (
	"fmt"
	"slices"

	"github.com/biotope/biotope/sdk/rng"
)

// These generators take time in proportion to the edges and use no logarithm. Of gonum's, Gnp and
// SmallWorldsBB call math.Log, whose last bit varies by CPU, and PreferentialAttachment is quadratic.

func checkDegree(nodes, degree int) error {
	switch {
	case nodes < 0 || nodes > MaxCells:
		return fmt.Errorf("a graph cannot have %d nodes; the most is %d", nodes, MaxCells)
	case degree < 0 || degree >= max(nodes, 1):
		return fmt.Errorf("a graph of %d nodes cannot have a degree of %d; the most is %d", nodes, degree, max(nodes-1, 0))
	}
	return nil
}

func checkEvenDegree(nodes, degree int) error {
	if degree%2 != 0 {
		return fmt.Errorf("this kind of graph cannot have a degree of %d; it must be even", degree)
	}
	return checkDegree(nodes, degree)
}

// An edgeSet holds each edge with its lesser node first.
type edgeSet map[[2]Cell]struct{}

// add adds an edge, unless it is a loop or is there already, and reports whether it did.
func (set edgeSet) add(u, v Cell) bool {
	before := len(set)
	if u != v {
		set[[2]Cell{min(u, v), max(u, v)}] = struct{}{}
	}
	return len(set) > before
}

// RandomGraph returns Erdős and Rényi's graph G(n, m): nodes·degree/2 edges, all pairs being equally likely.
func RandomGraph(nodes, degree int, key rng.Key) (*Graph, error) {
	if err := checkDegree(nodes, degree); err != nil {
		return nil, err
	}
	r, edges := key.Stream(), make([][2]Cell, 0, nodes*degree/2)
	for set := make(edgeSet, cap(edges)); len(edges) < cap(edges); {
		if u, v := Cell(r.IntN(nodes)), Cell(r.IntN(nodes)); set.add(u, v) {
			edges = append(edges, [2]Cell{u, v})
		}
	}
	return newGraph(nodes, edges), nil
}

// SmallWorld returns Watts and Strogatz's graph: a ring on which each node is joined to its nearest, an
// even degree of them, and then each edge has a chance that its far end is moved to a random node.
func SmallWorld(nodes, degree int, rewire float64, key rng.Key) (*Graph, error) {
	if err := checkEvenDegree(nodes, degree); err != nil {
		return nil, err
	}
	r, edges := key.Stream(), make([][2]Cell, 0, nodes*degree/2)
	set, degrees := make(edgeSet, cap(edges)), slices.Repeat([]int{degree}, nodes)
	for hop := range degree / 2 {
		for u := range nodes {
			edges = append(edges, [2]Cell{Cell(u), Cell((u + hop + 1) % nodes)})
			set.add(Cell(u), Cell((u+hop+1)%nodes))
		}
	}
	for i, e := range edges {
		u, old := e[0], e[1]
		if !r.Chance(rewire) || degrees[u] == nodes-1 {
			continue
		}
		v := u
		for !set.add(u, v) {
			v = Cell(r.IntN(nodes))
		}
		delete(set, [2]Cell{min(u, old), max(u, old)})
		degrees[old]--
		degrees[v]++
		edges[i][1] = v
	}
	return newGraph(nodes, edges), nil
}

// ScaleFree returns Barabási and Albert's graph, with an even mean degree: from a clique of degree+1 nodes,
// each new node is joined to degree/2 others, which are chosen in proportion to their degrees.
func ScaleFree(nodes, degree int, key rng.Key) (*Graph, error) {
	if err := checkEvenDegree(nodes, degree); err != nil {
		return nil, err
	}
	r, edges := key.Stream(), make([][2]Cell, 0, nodes*degree/2)
	for u := range Cell(degree + 1) {
		for v := range u {
			edges = append(edges, [2]Cell{u, v})
		}
	}
	chosenBy := make([]Cell, nodes)
	for u := Cell(degree + 1); int(u) < nodes; u++ {
		for earlier := len(edges); len(edges) < earlier+degree/2; {
			if v := edges[r.IntN(earlier)][r.IntN(2)]; chosenBy[v] != u {
				chosenBy[v], edges = u, append(edges, [2]Cell{u, v})
			}
		}
	}
	return newGraph(nodes, edges), nil
}
