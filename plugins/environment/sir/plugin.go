// Package sir is the environment "sir": an epidemic on a graph, in continuous time.
package sir

import (
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/space"
	"github.com/biotope/biotope/sdk/table"
)

// Params are the settings of an epidemic.
type Params struct {
	Graph        string     `default:"random" choices:"random,small-world,scale-free" source:"ours" help:"Kind of graph to generate, with a node for each agent."`
	Degree       int        `default:"6" min:"0" max:"1000" source:"ours" help:"Mean number of neighbours in a generated graph."`
	Rewire       float64    `default:"0.1" min:"0" max:"1" source:"ours" help:"Share of a small world's edges that lead to a random node."`
	EdgeList     param.Path `help:"A CSV file with the columns source and target, to use in place of a generated graph."`
	Infected     int        `default:"10" min:"0" unit:"agents" source:"ours" help:"Agents infected at time 0."`
	Transmission float64    `default:"0.05" min:"0" max:"1e9" unit:"per day" source:"ours" help:"Rate of infection along one edge."`
	Recovery     float64    `default:"0.1" min:"0" max:"1e9" unit:"per day" source:"ours" help:"Rate at which an illness ends."`
	Fatality     float64    `default:"0" min:"0" max:"1" source:"ours" help:"Chance that an illness ends in death."`
	Span         float64    `default:"1" above:"0" max:"1e9" unit:"days" source:"ours" help:"Model time in one step."`
}

// Memory estimates the bytes needed, most of them while the graph is generated.
func (p Params) Memory(agents int) float64 { return float64(agents) * float64(80+32*p.Degree) }

// Plugin is the environment "sir".
var Plugin = sdk.NewEnvironment(sdk.About{
	Name:    "sir",
	Summary: "An infection spreads along the edges of a graph, by events in continuous time.",
}, New,
	sdk.Gauge("time", "days", "Model time.", func(e *Epidemic) float64 { return e.events.Now() }),
	sdk.Gauge("susceptible", "agents", "Living agents that were never infected.", func(e *Epidemic) float64 { return e.count(susceptible) }),
	sdk.Gauge("infected", "agents", "Agents that are ill now.", func(e *Epidemic) float64 { return e.count(infected) }),
	sdk.Gauge("recovered", "agents", "Agents that are immune.", func(e *Epidemic) float64 { return e.count(recovered) }),
	sdk.Counter("dead", "agents", "Agents that the illness has killed.", func(e *Epidemic) float64 { return float64(e.entered[dead]) }),
	sdk.Gauge("attack_rate", "", "Share of the founders that were ever infected.", func(e *Epidemic) float64 {
		return table.Ratio(float64(e.entered[infected]), float64(e.entered[susceptible]))
	}),
	sdk.Attribute("phase", "", "0 susceptible, 1 infected, 2 recovered.", func(e *Epidemic, s agent.Slot) float64 { return float64(*e.phase.At(s)) }),
	sdk.Attribute("node", "", "Number of the agent's node.", func(e *Epidemic, s agent.Slot) float64 { return float64(e.network.Where(s)) }),
	sdk.Attribute("degree", "", "Edges at the agent's node.", func(e *Epidemic, s agent.Slot) float64 {
		return float64(len(e.network.Neighbors(e.network.Where(s))))
	}),
)

// graph reads or generates a graph with a node for each agent.
func (p Params) graph(agents int, key rng.Key) (g *space.Graph, err error) {
	setting := "degree"
	switch {
	case p.EdgeList != "":
		setting = "edge_list"
		g, err = space.ReadGraph(string(p.EdgeList))
	case agents == 0:
		return space.RandomGraph(0, 0, key)
	case p.Graph == "small-world":
		g, err = space.SmallWorld(agents, p.Degree, p.Rewire, key)
	case p.Graph == "scale-free":
		g, err = space.ScaleFree(agents, p.Degree, key)
	default:
		g, err = space.RandomGraph(agents, p.Degree, key)
	}
	if err != nil {
		return nil, param.Invalid(setting, "%v", err)
	}
	if g.Nodes() != agents {
		return nil, param.Invalid(setting, "the graph has %d nodes, but there are %d agents; make the counts add up to %[1]d", g.Nodes(), agents)
	}
	return g, nil
}

func (e *Epidemic) count(p phase) float64 {
	n := 0
	for s := range e.roster.Living(agent.All) {
		if *e.phase.At(s) == p {
			n++
		}
	}
	return float64(n)
}

// Scene shows each agent on its node, coloured by its phase.
func (e *Epidemic) Scene() ([]figure.Panel, error) {
	return e.network.Scene(func(s agent.Slot) int { return int(*e.phase.At(s)) }, "susceptible", "infected", "recovered"), nil
}
