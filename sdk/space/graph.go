package space

import (
	"cmp"
	"slices"
	"strconv"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/sheet"
)

// A Graph is nodes, numbered from 0, joined by undirected edges, with no loop and no edge twice.
// It never changes.
type Graph struct {
	starts    []int // by node, and one more: where its neighbours begin
	neighbors []Cell
	names     []string
}

// newGraph drops loops and repeats from the edges.
func newGraph(nodes int, edges [][2]Cell) *Graph {
	arcs := make([]uint64, 0, 2*len(edges))
	for _, e := range edges {
		if u, v := uint64(e[0]), uint64(e[1]); u != v {
			arcs = append(arcs, u<<32|v, v<<32|u)
		}
	}
	slices.Sort(arcs)
	arcs = slices.Compact(arcs)
	g := &Graph{starts: make([]int, nodes+1), neighbors: make([]Cell, len(arcs))}
	for i, arc := range arcs {
		g.starts[arc>>32+1]++
		g.neighbors[i] = Cell(uint32(arc))
	}
	for node := range nodes {
		g.starts[node+1] += g.starts[node]
	}
	return g
}

// FromGonum copies a gonum graph, whose maps have no fixed order. The nodes are numbered in order of
// id and named by it; directions, loops and repeated edges are dropped.
func FromGonum(source graph.Graph) *Graph {
	var ids []int64
	for nodes := source.Nodes(); nodes.Next(); {
		ids = append(ids, nodes.Node().ID())
	}
	slices.Sort(ids)
	var edges [][2]Cell
	names := make([]string, len(ids))
	for u, id := range ids {
		names[u] = strconv.FormatInt(id, 10)
		for to := source.From(id); to.Next(); {
			v, _ := slices.BinarySearch(ids, to.Node().ID())
			edges = append(edges, [2]Cell{Cell(u), Cell(v)})
		}
	}
	g := newGraph(len(ids), edges)
	g.names = names
	return g
}

// Gonum returns a copy for gonum's algorithms, in which a node's id is its number.
func (g *Graph) Gonum() *simple.UndirectedGraph {
	copied := simple.NewUndirectedGraph()
	for u := range Cell(g.Nodes()) {
		copied.AddNode(simple.Node(u))
		for _, v := range g.Neighbors(u) {
			if v < u {
				copied.SetEdge(simple.Edge{F: simple.Node(u), T: simple.Node(v)})
			}
		}
	}
	return copied
}

// ReadGraph reads an edge list: a table with the columns source and target, or from and to. The nodes
// may have any names, and are numbered in their order, shorter names first, so the order of the rows
// does not matter. A row with one name twice adds that node and no edge.
func ReadGraph(path string) (*Graph, error) {
	s, err := sheet.Read(path, sheet.Names("source", "target", "from", "to"))
	if err != nil {
		return nil, err
	}
	from, fromErr := s.Column("source", "from")
	to, toErr := s.Column("target", "to")
	if err := cmp.Or(fromErr, toErr); err != nil {
		return nil, err
	}
	if len(s.Rows) == 0 {
		return nil, s.Errorf(s.Header, "no edge follows the header")
	}
	var names []string
	numbers := map[string]Cell{}
	for _, row := range s.Rows {
		for _, column := range [...]int{from, to} {
			name := norm.NFC.String(row.Cells[column]) // an accent may be stored with its letter or after it
			if row.Cells[column] = name; name == "" {
				return nil, s.Errorf(row, "%s is empty; an edge needs two nodes, and a lone node its name twice", s.Header.Cells[column])
			}
			if _, ok := numbers[name]; !ok {
				numbers[name], names = 0, append(names, name)
			}
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	for node, name := range names {
		numbers[name] = Cell(node)
	}
	edges := make([][2]Cell, len(s.Rows))
	for i, row := range s.Rows {
		edges[i] = [2]Cell{numbers[row.Cells[from]], numbers[row.Cells[to]]}
	}
	g := newGraph(len(names), edges)
	g.names = names
	return g, nil
}

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return len(g.starts) - 1 }

// Edges returns the number of edges.
func (g *Graph) Edges() int { return len(g.neighbors) / 2 }

// Neighbors returns the nodes joined to a node, in order. The list is the graph's own: do not change it.
func (g *Graph) Neighbors(node Cell) []Cell {
	return g.neighbors[g.starts[node]:g.starts[node+1]:g.starts[node+1]]
}

// Name returns what a node was called in the graph's source, or else its number.
func (g *Graph) Name(node Cell) string {
	if g.names == nil {
		return strconv.Itoa(int(node))
	}
	return g.names[node]
}

// A Network is a graph with any number of agents on a node.
type Network struct {
	*Graph
	Sites
	layout []Vec // for pictures, by node
}

// NewNetwork returns an empty network for a roster's agents.
func NewNetwork(roster *agent.Roster, g *Graph) *Network {
	n := &Network{Graph: g}
	n.bind(roster, g.Nodes())
	return n
}
