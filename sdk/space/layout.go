package space

import (
	"math"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/exact"
	"github.com/biotope/biotope/sdk/figure"
)

// Scene pictures the network, with a series for each name; kind gives an agent's index among the names.
// The edges are drawn if there are at most 5,000.
func (n *Network) Scene(kind func(agent.Slot) int, names ...string) []figure.Panel {
	if n.layout == nil {
		n.layout = n.spiral()
	}
	edges := figure.Series{Mark: figure.Edges, Color: figure.Grey, Weight: figure.Faint}
	for u := Cell(0); int(u) < n.Nodes() && n.Edges() <= mostMarks; u++ {
		for _, v := range n.Neighbors(u) {
			if d := n.layout[v].Sub(n.layout[u]); v < u {
				edges.Add(n.layout[u].X, n.layout[u].Y)
				edges.DX, edges.DY = append(edges.DX, d.X), append(edges.DY, d.Y)
			}
		}
	}
	series := []figure.Series{edges}
	for i, name := range names {
		marks := Marks(n.roster, name, agent.All, func(s agent.Slot) (Vec, bool) {
			node := n.Where(s)
			if node == Nowhere || kind(s) != i {
				return Vec{}, false
			}
			return n.layout[node], true
		}, nil)
		marks.Color = figure.Color(i + 1)
		series = append(series, marks)
	}
	return []figure.Panel{mapPanel(Vec{-1.05, -1.05}, Vec{1.05, 1.05}, series)}
}

// spiral spreads the nodes evenly over the unit disc, like the seeds of a sunflower, in the order of a
// breadth-first search from node 0. So distance from the centre follows distance from that node.
func (g *Graph) spiral() []Vec {
	const goldenAngle = 2 * math.Pi / (math.Phi * math.Phi)
	layout, seen, order := make([]Vec, g.Nodes()), make([]bool, g.Nodes()), make([]Cell, 0, g.Nodes())
	visit := func(node Cell) {
		if !seen[node] {
			seen[node], order = true, append(order, node)
		}
	}
	for i, root := 0, Cell(0); i < len(layout); i++ {
		for ; i == len(order); root++ {
			visit(root)
		}
		for _, v := range g.Neighbors(order[i]) {
			visit(v)
		}
		angle := math.Mod(goldenAngle*float64(i), 2*math.Pi)
		layout[order[i]] = Vec{exact.Cos(angle), exact.Sin(angle)}.Scale(math.Sqrt(float64(i) / float64(len(layout))))
	}
	return layout
}
