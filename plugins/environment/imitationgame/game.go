// Package imitationgame is a population whose vowels arise from games of imitation with feedback
// (de Boer 2000).
package imitationgame

import (
	"github.com/biotope/biotope/plugins/internal/imitation"
	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/table"
)

// Plugin is the environment imitation-game.
var Plugin = sdk.NewEnvironment(sdk.About{
	Name:         "imitation-game",
	Summary:      "Pairs of agents imitate each other's vowels, and adapt their repertoires to success and failure.",
	StateVersion: 1,
	Citations:    []string{"de Boer (2000). Self-organization in vowel systems. Journal of Phonetics 28."},
}, New,
	sdk.Gauge("success", "share", "Share of the last 1,000 games that succeeded.", (*Game).success),
	sdk.PerAgent("vowels", "vowels", "Size of an agent's repertoire.", func(g *Game, s agent.Slot) float64 { return float64(len(g.players[s])) }),
)

// A Game is the players. A step is one game between two of them.
type Game struct {
	rules    imitation.Rules
	roster   *agent.Roster
	players  []imitation.Repertoire // by slot
	played   int
	outcomes [1000]bool // of the last games, in a ring
	members  []agent.Slot
}

var (
	_ sdk.Picker                        = (*Game)(nil)
	_ sdk.Exporter                      = (*Game)(nil)
	_ sdk.Scener                        = (*Game)(nil)
	_ sdk.Reconfigurer[imitation.Rules] = (*Game)(nil)
	_ state.Keeper                      = (*Game)(nil)
)

// New returns a game with no players yet.
func New(s sdk.Setup, rules imitation.Rules) (*Game, error) {
	if s.Founders() < 2 {
		return nil, param.Invalid("", "the imitation game needs at least 2 agents, and there are %d", s.Founders())
	}
	return &Game{rules: rules, roster: s.Roster}, nil
}

// Stages implements sdk.Environment.
func (g *Game) Stages() []sdk.Stage {
	return []sdk.Stage{{Name: "play", Picked: true, Help: "A random agent says one of its vowels, and another imitates it."}}
}

// Enter gives each newcomer an empty repertoire.
func (g *Game) Enter(b sdk.Batch) error {
	g.grow()
	for _, s := range b.All() {
		g.players[s] = nil
	}
	return nil
}

func (g *Game) grow() {
	g.players = append(g.players, make([]imitation.Repertoire, g.roster.Slots()-len(g.players))...)
}

// Pick returns an initiator and an imitator.
func (g *Game) Pick(t sdk.Tick, _ int) ([]agent.Slot, error) {
	if g.members = g.roster.Adults(g.members[:0], agent.All); len(g.members) < 2 {
		return nil, nil
	}
	r := t.Key.Stream()
	i, j := imitation.Pair(len(g.members), &r)
	return append(g.members[:0], g.members[i], g.members[j]), nil
}

// Act plays the game.
func (g *Game) Act(b sdk.Batch, _ sdk.Rows) error {
	r := b.Key.Stream()
	g.outcomes[g.played%len(g.outcomes)] = g.rules.Play(&g.players[b.Slots[0]], &g.players[b.Slots[1]], &r)
	g.played++
	return nil
}

func (g *Game) success() float64 {
	n := 0.0
	for _, success := range g.outcomes {
		if success {
			n++
		}
	}
	return table.Ratio(n, float64(min(g.played, len(g.outcomes))))
}

// Export implements sdk.Exporter.
func (g *Game) Export(name string, s agent.Slot, _ sdk.Rows) (sdk.Rows, error) {
	switch {
	case name == speech.ExportSpace:
		return sdk.Rows{Data: []float32{1}, Width: 1}, nil
	case name == speech.ExportRepertoire && s != agent.None:
		return tract.Rows(g.players[s].System().Sounds(), 2), nil
	}
	return sdk.Rows{}, sdk.ErrNoExport
}

// Scene shows everyone's vowels on one chart.
func (g *Game) Scene() ([]figure.Panel, error) {
	chart, all := tract.Chart{Vowels: true}, figure.Series{Mark: figure.Points}
	for s := range g.roster.Living(agent.All) {
		for _, e := range g.players[s] {
			all.Add(chart.Place(e.Vowel.Sound()))
			all.IDs = append(all.IDs, uint64(g.roster.ID(s)))
		}
	}
	panel := chart.Panel("Everyone's vowels")
	panel.Series = []figure.Series{all}
	return []figure.Panel{panel}, nil
}

// Reconfigure implements sdk.Reconfigurer.
func (g *Game) Reconfigure(_ sdk.Tick, rules imitation.Rules) error {
	g.rules = rules
	return nil
}

// State implements state.Keeper.
func (g *Game) State(a *state.Archive) {
	g.grow()
	state.Value(a, &g.played)
	state.Value(a, &g.outcomes)
	for s := range g.players {
		state.Slice(a, (*[]imitation.Entry)(&g.players[s]))
	}
}
