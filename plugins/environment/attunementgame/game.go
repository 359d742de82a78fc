// Package attunementgame is two agents whose gestures become discrete as they reward each chance
// agreement (after Browman and Goldstein).
package attunementgame

import (
	"fmt"
	"math"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/exact"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/table"
)

// Plugin is the environment attunement-game.
var Plugin = sdk.NewEnvironment(sdk.About{
	Name:         "attunement-game",
	Summary:      "Two agents draw gestures at random, and come to favour the values on which they happen to agree.",
	StateVersion: 1,
	Citations:    []string{"After Browman and Goldstein, as Oudeyer (2005) describes their model."},
}, New,
	sdk.PerAgent("discreteness", "probability", "Probability of a gesture's likeliest value, averaged over the two gestures.",
		func(g *Game, s agent.Slot) float64 {
			return (slices.Max(g.habit(s, 0)) + slices.Max(g.habit(s, 1))) / 2
		}),
	sdk.Gauge("sharing", "overlap", "Overlap of the two agents' distributions, averaged over the two gestures.", (*Game).sharing),
	sdk.PerAgent("contrast", "share", "One less the overlap of an agent's two gestures.",
		func(g *Game, s agent.Slot) float64 { return 1 - overlap(g.habit(s, 0), g.habit(s, 1)) }),
	sdk.PerAgent("flatness", "probability", "Probability of the values at which the quantal map is flatter than the linear one; about 0.5 by chance.", (*Game).flatness),
	sdk.PerAgent("first", "value", "The likeliest value of the first gesture.",
		func(g *Game, s agent.Slot) float64 {
			return float64(slices.Index(g.habit(s, 0), slices.Max(g.habit(s, 0))))
		}),
)

// Params are the settings of the game.
type Params struct {
	Values int     `default:"18" min:"2" max:"256" source:"ours" help:"Number of values on the line of a gesture."`
	Noise  float64 `default:"0.25" min:"0" max:"100" unit:"values" live:"true" source:"ours" help:"Standard deviation of the error in recovering the other's value."`
	Window float64 `default:"0.75" min:"0" max:"100" unit:"values" live:"true" source:"ours" help:"Two values match if their sounds are no further apart than this."`
	Rate   float64 `default:"0.03" min:"0" max:"1" live:"true" source:"ours" help:"A match multiplies the odds of a value by 1 + rate for its gesture, and divides them by that for the other."`
	Map    string  `default:"linear" choices:"linear,quantal" source:"paper" help:"The map from gesture to sound. The quantal one has flat zones."`
	Zones  int     `default:"3" min:"1" max:"64" source:"ours" help:"Number of flat zones in the quantal map."`
}

// habits has the probability of each value, for each of an agent's two gestures.
type habits [2][256]float64

// A Game is two players. A step is one exchange of both gestures.
type Game struct {
	Params
	roster  *agent.Roster
	habits  *agent.Column[habits]
	sounds  []float64 // of each value
	flat    []bool
	members []agent.Slot
}

var (
	_ sdk.Scener               = (*Game)(nil)
	_ sdk.Reconfigurer[Params] = (*Game)(nil)
	_ state.Keeper             = (*Game)(nil)
)

// New returns a game with no players yet. The quantal map is v + sin(ω·v)/ω.
func New(s sdk.Setup, p Params) (*Game, error) {
	if s.Founders() != 2 {
		return nil, param.Invalid("", "the attunement game needs exactly 2 agents, and there are %d", s.Founders())
	}
	g := &Game{Params: p, roster: s.Roster, habits: agent.NewColumn[habits](s.Roster)}
	omega := 2 * math.Pi * float64(p.Zones) / float64(p.Values)
	for v := range p.Values {
		// A quarter of a value keeps each clear of the edge of a zone.
		sound := float64(v) + 0.25
		sin, cos := exact.Sincos(omega * sound)
		if p.Map == "quantal" {
			sound += sin / omega
		}
		g.sounds, g.flat = append(g.sounds, sound), append(g.flat, cos < 0)
	}
	return g, nil
}

func (g *Game) habit(s agent.Slot, gesture int) []float64 { return g.habits.At(s)[gesture][:g.Values] }

// Stages implements sdk.Environment.
func (g *Game) Stages() []sdk.Stage {
	return []sdk.Stage{{Name: "play", Help: "Each agent makes two gestures, recovers those of the other, and favours the values that match its own."}}
}

// Enter makes every value equally likely for a newcomer.
func (g *Game) Enter(b sdk.Batch) error {
	for _, s := range b.All() {
		for v := range g.Values {
			g.habit(s, 0)[v], g.habit(s, 1)[v] = 1/float64(g.Values), 1/float64(g.Values)
		}
	}
	return nil
}

// Act plays one exchange.
func (g *Game) Act(b sdk.Batch, _ sdk.Rows) error {
	if len(b.Slots) != 2 {
		return nil
	}
	streams := [2]rng.Stream{b.Rand(b.Slots[0]), b.Rand(b.Slots[1])}
	var made [2][2]int
	for i, s := range b.Slots {
		made[i] = [2]int{draw(g.habit(s, 0), &streams[i]), draw(g.habit(s, 1), &streams[i])}
	}
	for i, s := range b.Slots {
		for gesture, own := range made[i] {
			recovered := made[1-i][gesture] + int(math.Round(g.Noise*streams[i].Normal()))
			if recovered >= 0 && recovered < g.Values && math.Abs(g.sounds[recovered]-g.sounds[own]) <= g.Window {
				weigh(g.habit(s, gesture), recovered, 1+g.Rate)
				weigh(g.habit(s, 1-gesture), recovered, 1/(1+g.Rate))
			}
		}
	}
	return nil
}

func draw(habit []float64, r *rng.Stream) int {
	u := r.Float64()
	for v, p := range habit {
		if u -= p; u < 0 {
			return v
		}
	}
	return len(habit) - 1
}

// weigh multiplies the odds of one value.
func weigh(habit []float64, v int, factor float64) {
	// No value becomes impossible, or so unlikely that arithmetic on it is slow.
	const least = 1e-12
	habit[v] = float64(habit[v] * factor)
	total := 0.0
	for _, p := range habit {
		total += p
	}
	for i, p := range habit {
		habit[i] = max(p/total, least)
	}
}

func overlap(p, q []float64) (sum float64) {
	for v := range p {
		sum += min(p[v], q[v])
	}
	return sum
}

func (g *Game) sharing() float64 {
	if g.members = slices.AppendSeq(g.members[:0], g.roster.Living(agent.All)); len(g.members) != 2 {
		return table.Missing
	}
	a, b := g.members[0], g.members[1]
	return (overlap(g.habit(a, 0), g.habit(b, 0)) + overlap(g.habit(a, 1), g.habit(b, 1))) / 2
}

func (g *Game) flatness(s agent.Slot) (sum float64) {
	for v, flat := range g.flat {
		if flat {
			sum += g.habit(s, 0)[v] + g.habit(s, 1)[v]
		}
	}
	return sum / 2
}

// Scene shows each agent's two distributions.
func (g *Game) Scene() (panels []figure.Panel, _ error) {
	for s := range g.roster.Living(agent.All) {
		panel := figure.Panel{Title: fmt.Sprint("Agent ", g.roster.ID(s)), X: figure.Axis{Label: "value"}, Y: figure.Axis{Label: "probability", Max: 1}}
		for gesture, name := range []string{"first gesture", "second gesture"} {
			bars := figure.Series{Mark: figure.Bars, Name: name}
			for v, p := range g.habit(s, gesture) {
				bars.Add(float64(v), p)
			}
			panel.Series = append(panel.Series, bars)
		}
		panels = append(panels, panel)
	}
	return panels, nil
}

// Reconfigure implements sdk.Reconfigurer.
func (g *Game) Reconfigure(_ sdk.Tick, p Params) error {
	g.Params = p
	return nil
}

// State implements state.Keeper.
func (g *Game) State(a *state.Archive) { a.Keep(g.habits) }
